"""Where a job's files go, and the one rule for replacing what is there.

A file is replaced or deleted only if labyrinth wrote it, for this same puzzle and in this same
role, and nobody has edited it since. Anything else needs `--force`. An input is never touched.
"""

import glob
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from labyrinth.base import notes, stamps
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, as_bytes, check_writable, write_files
from labyrinth.base.stamps import Stamp

KEY_TEXT = ".key.txt"
KEY, PRIZE, SOLVERS_PAGE, FIELD = "key", "locked prize", "page for solvers", "field"
WEB_PAGES = (".html", ".htm")

_SIDE_ENDING = re.compile(r"\.(key|stakes|map|plan|cover|aerial)$", re.IGNORECASE)
_UNSTAMPED = (".txt", ".csv", ".zip")  # the formats that have no room for a comment
_ANOTHERS = "belongs to another puzzle or book"
_UNKNOWN = "is not a file that labyrinth wrote for this puzzle, or has been edited since"


class Output(NamedTuple):
    """A file that is about to be written."""

    content: Content
    role: str  # what it is, in a few plain words; a file replaces only one of its own role
    secret: bool = False
    subject: str | None = None  # its puzzle's ID, if that is not the whole job's subject
    # Its stamp lists the job's unstamped files. Never a public file's, where a digest of the
    # key would let anyone test guesses quickly.
    vouches: bool = False
    is_verbatim: bool = False  # It must be written byte for byte, with no stamp.


@dataclass(frozen=True)
class Destination:
    """The file that was named, and its family: the side files that share its stem."""

    path: Path
    inputs: tuple[Path, ...] = ()
    force: bool = False
    working_folder: Path = Path()

    def beside(self, ending: str) -> Path:
        same = self.path.suffix.lower() == ending
        return self.path if same else self.path.with_name(self.path.stem + ending)

    def for_secrets(self, stem: str) -> "Destination":
        """This destination, or else `stem` in the working folder, if this one is for the web."""
        here, folder = self.working_folder.resolve(), self.path.resolve().parent
        above = (it for it in (folder, *folder.parents) if not here.is_relative_to(it))
        is_in_site = any((it / f"index{page}").is_file() for it in above for page in WEB_PAGES)
        is_page = self.path.suffix.lower() in WEB_PAGES and folder != here
        if not (is_in_site or is_page):
            return self
        return replace(self, path=self.working_folder / (stem + self.path.suffix))

    def family(self) -> list[Path]:
        stem = _SIDE_ENDING.sub("", self.path.stem)
        found = sorted(self.path.parent.glob(f"{glob.escape(stem)}.*"))
        ours = (it for it in found if stamps.can_hold(it) or it.suffix.lower() in _UNSTAMPED)
        return [it for it in ours if it.is_file() and _SIDE_ENDING.sub("", it.stem) == stem]

    def refuse_early(self, paths: Iterable[Path], subject: str | None) -> None:
        """Refuse before the work what is sure to be refused after it.

        The subject is None while it is not known which puzzle the files will show.
        """
        if self.path.name.lower().endswith((f".key{self.path.suffix.lower()}", ".stakes.csv")):
            raise LabyrinthError(
                f"Names like {self.path.name} are for keys and stakes. Choose another."
            )
        check_writable(self.path)
        for path in filter(_holds_something, paths):
            stamp = stamps.read(path)
            if path.suffix.lower() == ".json" and not stamp:
                continue  # It may be this very design, as an earlier release saved it.
            self._spare_input(path)
            if stamps.can_hold(path) and not stamp:
                self._refuse(path, _UNKNOWN)
            elif stamp and subject and stamp.subject != stamps.digest(subject):
                self._refuse(path, _ANOTHERS)

    def write(
        self,
        subject: str,
        outputs: Mapping[Path, Output],
        *,
        family: Callable[[], Iterable[Path]] | None = None,
        earlier: str | None = None,
        superseded: Collection[Path] = (),
        loses_nothing: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        """Write every file or none.

        `family` lists the files that must agree with the new ones. Those that do not are in the
        way, and `--force` deletes them. `earlier` is a subject that this one wholly contains.
        The `superseded` files are deleted, since the new ones hold all that they do. And
        `loses_nothing` may know that a file can be replaced, although its stamp does not say so.
        """
        plain = {
            path: as_bytes(it.content)
            for path, it in outputs.items()
            if it.is_verbatim or not stamps.can_hold(path)
        }
        digests = tuple(map(stamps.digest, plain.values()))
        new = {path: _stamp(subject, output, digests) for path, output in outputs.items()}
        contents: dict[Path, Content] = {
            path: plain[path] if path in plain else partial(_stamped, it.content, new[path], path)
            for path, it in outputs.items()
        }
        subjects = {stamp.subject for stamp in new.values()}

        def clear() -> list[Path]:
            others = [it for it in (family() if family else ()) if it not in outputs]
            found = _Found([*others, *filter(_holds_something, outputs)], subjects, earlier)
            for path in filter(_holds_something, outputs):
                self._spare_input(path)
                is_same = path in plain and path.read_bytes() == plain[path]
                if (loss := found.loss(path, new[path].role)) and not is_same:
                    self._refuse(path, None if loses_nothing(path) else loss)
            roles = {stamp.role for stamp in new.values()}
            return self._leaving(others, found, roles, superseded)

        is_lone_side_file = family is None and _SIDE_ENDING.search(self.path.stem)
        if is_lone_side_file and _Found(self.family(), subjects).has_other_subjects:
            self._refuse(self.path, "has the name of another puzzle's side file", "write")
        write_files(contents, clear)

    def is_input(self, path: Path) -> bool:
        return path.exists() and any(it.exists() and path.samefile(it) for it in self.inputs)

    def _leaving(
        self, others: list[Path], found: "_Found", roles: set[str], superseded: Collection[Path]
    ) -> list[Path]:
        """The files that are not written again, and cannot stay."""
        others = [path for path in others if not self.is_input(path)]
        stale: dict[Path, str | None] = {
            path: cause for path in others if (cause := found.disagreement(path, roles))
        }
        stale |= {path: found.loss(path, None) for path in others if path in superseded}
        for path, cause in stale.items():
            self._refuse(path, cause, "delete")
        leaving = [it for it in stale if it in superseded or found.is_unedited(it)]
        for path in others if found.has_other_subjects else ():
            if path not in leaving and (path in stale or not stamps.read(path)):
                notes.warn(f"{path} is left as it is, and may show the earlier puzzle.")
        return leaving

    def _refuse(self, path: Path, cause: str | None, verb: str = "replace") -> None:
        if cause and not self.force:
            raise LabyrinthError(
                f"{path} {cause}. Choose another name, or add --force to {verb} it."
            )

    def _spare_input(self, path: Path) -> None:
        if self.is_input(path):
            raise LabyrinthError(
                f"{path} is also an input, and must not be lost. Choose another name."
            )


class _Found:
    """The files that are already there, with what their stamps say of them."""

    def __init__(
        self, paths: Collection[Path], subjects: set[str], earlier: str | None = None
    ) -> None:
        self._subjects, self._earlier = subjects, earlier and stamps.digest(earlier)
        own = {path: stamp for path in paths if (stamp := stamps.read(path))}
        vouched = {digest: stamp for stamp in own.values() for digest in stamp.companions}
        self._stamps = own | {
            path: stamp._replace(role="")
            for path in paths
            if any(vouched) and not stamps.can_hold(path)
            if (stamp := vouched.get(stamps.digest(path.read_bytes())))
        }
        self.has_other_subjects = bool(
            {it.subject for it in own.values()} - {*subjects, self._earlier}
        )
        self._sites = {it.role for it in own.values() if it.role.startswith(FIELD)}

    def is_unedited(self, path: Path) -> bool:
        return path in self._stamps and (not stamps.can_hold(path) or stamps.is_unedited(path))

    def loss(self, path: Path, role: str | None) -> str | None:
        """What would be lost if a file of this role took its place."""
        if not (stamp := self._stamps.get(path)):
            return _UNKNOWN
        if stamp.subject not in (*self._subjects, self._earlier):
            return "holds another puzzle's prize" if stamp.role == PRIZE else _ANOTHERS
        if not self.is_unedited(path):
            return "has been edited since labyrinth wrote it"
        if role and stamp.role not in ("", role) and (stamp.role, role) != (SOLVERS_PAGE, PRIZE):
            return _other_role(stamp.role, role)
        return None

    def disagreement(self, path: Path, roles: Collection[str]) -> str | None:
        """Why it could not stay beside new files of these roles. A prize always stays."""
        stamp = self._stamps.get(path)
        if not stamp or stamp.role == PRIZE:
            return None
        if stamp.subject not in self._subjects:
            return (
                "was made for the book as it was" if stamp.subject == self._earlier else _ANOTHERS
            )
        site = next((role for role in roles if role.startswith(FIELD)), None)
        return _other_role(FIELD, FIELD) if site and stamp.role in self._sites - {site} else None


def stamped_bytes(subject: str, output: Output, suffix: str) -> bytes:
    """The file as `Destination.write` would write it alone."""
    if not stamps.can_hold(path := Path(f"stream{suffix}")):
        return as_bytes(output.content)
    return as_bytes(partial(_stamped, output.content, _stamp(subject, output, ()), path))


def _stamp(subject: str, output: Output, digests: tuple[str, ...]) -> Stamp:
    return Stamp(stamps.digest(output.subject or subject), output.role, digests * output.vouches)


def _stamped(content: Content, stamp: Stamp, path: Path, file: BinaryIO) -> None:
    if isinstance(content, bytes):
        file.write(content)
    else:
        content(file)
    stamps.add(stamp, path.suffix, file)


def _holds_something(path: Path) -> bool:
    """An empty file is nobody's."""
    return path.is_file() and path.stat().st_size > 0


def _other_role(was: str, becomes: str) -> str:
    if was.startswith(FIELD) and becomes.startswith(FIELD):
        return "was drawn for another site"
    was, becomes = (FIELD if it.startswith(FIELD) else it for it in (was, becomes))
    return f"is this puzzle's {was}, and would become its {becomes}"
