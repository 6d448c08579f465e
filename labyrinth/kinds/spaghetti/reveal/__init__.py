"""Hidden pictures: a few lines that, once coloured in, draw a figure."""
