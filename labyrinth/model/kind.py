"""What a kind of puzzle tells the rest of the package, which knows no kind by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from labyrinth.base.files import Content
from labyrinth.base.options import Choices, Option, Size, offered
from labyrinth.base.rules import rules_of
from labyrinth.model.body import Body, Solution
from labyrinth.model.design import Design
from labyrinth.model.format import Format
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.model.drawing import Frame

Made = TypeVar("Made", Body, Design)


class Grain(NamedTuple):
    """What decides how many tiles a site holds. Frame explains the first two."""

    spacing: float = 1
    overhang: float = -0.5
    step: int = 1  # Columns and rows come in multiples of this.
    stroke: float = 2.5  # how many tiles thick a figure's parts must be, to be recognised
    has_two_ends: bool = False  # so that two gates of a field serve it
    outlined: bool = False  # The puzzle draws a figure's own outline.
    crayon: float = 0  # mm; the least pitch of a figure on a page, where a child is to draw in it
    in_bays: bool = False  # It can fill a wall that falls into separate parts.
    rows: float = 0  # how many tiles high a level wants the part of a wall that is within reach

    def flowing(self) -> "Grain":
        """Flowing paths come closer than tiled ones, so a field gives them larger tiles."""
        return self._replace(spacing=0.8 * self.spacing)


class Terrain(NamedTuple):
    """The field round a puzzle that people walk."""

    pitch: float  # millimetres to a grid unit
    plan: tuple[float, float, float, float]  # its left, top, width and height, in grid units
    edge: Any  # shapely lines in grid units: where a path may leave it
    exit_within: float | None  # the longest walk out, in millimetres


@dataclass(frozen=True, eq=False)
class Plot:
    """The ground that a puzzle is to fill."""

    inside: "Array"  # rows x cols, true where a tile or cell may lie
    walked: bool = False  # People enter it, so its entrances must lie well apart.
    # Whether discs of a radius about points lie on the ground, for cells that are not square.
    holds: "Callable[[Array, float], Array] | None" = None  # None: wherever `inside` reaches
    room: Any = None  # of a shaped site: the shapely region in which centre lines may lie
    may_end: "Callable[[Array], Array] | None" = None  # whether an end may stand at each point
    gates: tuple[tuple[float, float], ...] = ()  # points near which ends are wanted
    terrain: "Callable[[Frame], Terrain | None]" = lambda _: None  # for a puzzle of this frame
    strict: bool = False  # No tile may be added to `inside`.
    outline: Any = None  # of the figure, as a shapely region, if the Grain asks for it
    figure: Callable[[], Any] | None = None  # gives a mask's true region, whatever the Grain
    box: tuple[float, float, float, float] | None = None  # the edges of that figure's picture
    site: "Plot | None" = None  # the same ground without its mask, over which bridges may run
    is_wall: bool = False  # It is wall-sized, so a level gives several puzzles side by side.
    reach: float | None = None  # the y of the highest point that a hand can follow a line to
    covers: float = 1  # the share of the site that has tiles near it


class Draft(NamedTuple, Generic[Made]):
    """A puzzle that is planned and checked, but not yet made."""

    blank: Made  # a stand-in with the puzzle's size and ends, to refuse and to plan by
    finish: Callable[[str], Made]  # the work itself, for a seed


@dataclass(frozen=True)
class Solved:
    """What `solve` tells of one puzzle."""

    design: Design
    solution: Solution
    lines: Sequence[str] = ()  # for a person, in place of the answer and its figures
    report: Mapping[str, object] = field(default_factory=dict)  # the same, ready for JSON
    hint: Solution | None = None  # the part of the solution to draw, if not all
    # The file for a suffix, or None to draw a key in that format.
    content: Callable[[str], Content | None] = lambda _: None
    worth_writing: Callable[[str], bool] = lambda _: True


@dataclass(frozen=True)
class Genre:
    """One way in which a book offers a kind."""

    name: str
    rules: str
    flags: Mapping[str, object] = field(default_factory=dict)
    example: Mapping[str, object] = field(default_factory=dict)  # flags of the worked example
    least_answer_pitch: float = 1.7  # mm


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of puzzle: its options and their rules, and how to make, read and solve one."""

    name: str
    command: str
    summary: str
    options: type
    draft: Callable[[Choices, Plot], Draft[Body]]
    read: Callable[[dict[str, Any]], Body]  # from the fields of a design file
    # For a difficulty and an aspect. None for a kind with its own shape, which fills no plot.
    size_for: Callable[[float, float], Size] | None
    grain: Callable[[Choices, str], Grain] = lambda _, __: Grain()  # in a style
    # A grid that no flag gave, made large enough; the flag says whether its proportions must stay.
    sized: Callable[[Choices, Size, bool], Size] = lambda _, size, __: size
    examples: tuple[str, ...] = ()
    stem: str = "labyrinth"  # of files that were given no name
    formats: tuple[Format, ...] = ()  # those that no other kind has
    genres: tuple[Genre, ...] = ()
    solving: tuple[type, ...] = ()  # the options of `solve`
    solved_suffixes: tuple[str, ...] = ()  # what `solve` writes beside pictures
    # These two take a design; for a kind that has `open`, also someone's own file or array.
    solve: Callable[[Any, Choices], Solved] = lambda design, _: Solved(design, design.solve())
    open: Callable[[Any, Choices], Design] | None = None

    def takes(self, *parts: type) -> dict[str, Option]:
        """The options that make one, and those of these parts, less any that it cannot have."""
        rules = rules_of(self.options)
        unfit = {rule.term for rule in rules if rule.verb == "unfit" and not rule.other}
        options = offered(GridOptions, self.options, *parts)
        return {name: option for name, option in options.items() if name not in unfit}
