from labyrinth.kinds.spaghetti.entrances import Entrances
from labyrinth.model.kind import Plot


def spread(inside, paths):
    """The boundary of these tiles, with endpoints where the product would put them."""
    return Entrances(Plot(inside)).spread(paths)
