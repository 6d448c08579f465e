"""What the browser pages share: pan, zoom, undo and storage, and the means to inline them."""
