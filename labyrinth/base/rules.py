"""Rules between options, and how layers of settings are settled by them.

Each part lists its rules as `RULES`, beside its options. A rule speaks of options in terms:

    weave            the option is on: it is set, and not to its default
    cells=hex|polar  it has one of these values
    panels|roll      either option is on
    -mask            the opposite of any of these

Terms that are parted by spaces must all hold.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from labyrinth.base.options import Option, flag_name, parsed

# Changes to the flags: a new value for each, or None to leave it out.
Remedy = Mapping[str, object]

NONE = "none"  # As a value, it takes back what a lower layer set.


class Rule(NamedTuple):
    verb: Literal["excludes", "needs", "replaces", "idle", "unfit", "fixed"]
    term: str  # on the option that the rule is about
    other: str = ""
    why: str = ""
    remedy: Remedy | None = None  # a way out, beside leaving the option out


def excludes(term: str, others: str, why: str = "") -> list[Rule]:
    """It goes with none of the others. The higher layer wins; in one layer they are refused."""
    return [Rule("excludes", term, other, why) for other in others.split()]


def needs(term: str, other: str, remedy: Remedy | None = None) -> list[Rule]:
    """It is refused without the other, unless a higher layer took that away."""
    return [Rule("needs", term, other, remedy=remedy)]


def replaces(term: str, others: str) -> list[Rule]:
    """It says the same in another way, so the others go if a lower layer set them."""
    return [Rule("replaces", term, other) for other in others.split()]


def idle(terms: str, when: str, why: str) -> list[Rule]:
    """Each does nothing under this condition, which draws a warning if it was typed."""
    return [Rule("idle", term, when, why) for term in terms.split()]


def unfit(terms: str, why: str, remedy: Remedy | None = None, when: str = "") -> list[Rule]:
    """Each cannot apply to this job. A flag is refused, and any other value is passed over."""
    return [Rule("unfit", term, when, why, remedy) for term in terms.split()]


def fixed(terms: str, why: str) -> list[Rule]:
    """Each stays as a saved design has it. Any other value is refused."""
    return [Rule("fixed", term, "", why) for term in terms.split()]


def rules_of(*parts: type) -> list[Rule]:
    return [rule for part in parts for rule in getattr(part, "RULES", ())]


class Layer(NamedTuple):
    """The settings from one source. Higher layers override lower ones."""

    source: str  # such as "the preset kids"; empty for flags
    values: Mapping[str, Any]
    is_firm: bool = False  # Its values hold as flags do: they are never adjusted to fit.
    is_settled: bool = False  # Its values are known to go together, as a design's do.

    def only(self, names: Container[str]) -> "Layer":
        return self._replace(values={k: v for k, v in self.values.items() if k in names})

    def without(self, names: Iterable[str]) -> "Layer":
        return self.only(self.values.keys() - names)


class Conflict(NamedTuple):
    cause: str
    remedies: list[Remedy]  # Any one of them removes this conflict.


class Settings:
    """Layers of values, of which the rules leave those that hold."""

    def __init__(self, layers: Sequence[Layer], options: Mapping[str, Option]) -> None:
        self._layers, self._options = layers, options
        self._height = {name: n for n, layer in enumerate(layers) for name in layer.values}
        said = {name: layers[height].values[name] for name, height in self._height.items()}
        self.values = {
            name: value
            for name, value in said.items()
            if name in options and not is_none(options[name], value)
        }
        self.conflicts: list[Conflict] = []
        self.idle: dict[str, str] = {}

    def layer(self, name: str) -> Layer:
        return self._layers[self._height[name]]

    @property
    def sources(self) -> dict[str, str]:
        """Of the values that are not firm."""
        return {it: self.layer(it).source for it in self.values if not self.layer(it).is_firm}

    def holds(self, terms: str) -> bool:
        return all(self._is(term.lstrip("-")) != term.startswith("-") for term in terms.split())

    def apply(self, rules: Iterable[Rule]) -> None:
        """Drop what gives way, from the highest layer down, and then note what still clashes."""
        live = [rule for rule in rules if _name(rule.term) in self.values]
        live.sort(key=lambda rule: (rule.verb != "unfit", rule.verb == "needs", -self._top(rule)))
        for rule in live:
            if self._is_broken(rule) and (loser := self._loser(rule)):
                self.values.pop(loser, None)
        for rule in filter(self._is_broken, live):
            if rule.verb == "idle":
                self.idle.setdefault(_name(rule.term), rule.why)
            elif rule.verb != "replaces" and not self.layer(_name(rule.term)).is_settled:
                self.conflicts.append(self._conflict(rule))

    def _is(self, term: str) -> bool:
        name, _, wanted = term.partition("=")
        if not (option := self._options.get(name)):
            return "|" in name and any(map(self._is, name.split("|")))
        is_set, is_switch = name in self.values, not option.metadata["metavar"]
        if not (wanted or is_switch) and option.default in (None, ()):
            return is_set  # Such a value may be a file, which is not worth reading to learn this.
        value = option.default
        if is_set:
            value = parsed(option, self.values[name], self.layer(name).source or None)
        if wanted:
            return any(value == parsed(option, one) for one in wanted.split("|"))
        return bool(value) if is_switch else bool(value != option.default)

    def _is_broken(self, rule: Rule) -> bool:
        if _name(rule.term) not in self.values or not self.holds(rule.term):
            return False
        if rule.verb == "replaces":
            return rule.other in self.values
        return self.holds(rule.other) != (rule.verb == "needs")

    def _top(self, rule: Rule) -> int:
        return max(self._height.get(_name(term), -1) for term in (rule.term, rule.other))

    def _loser(self, rule: Rule) -> str | None:
        """The option that gives way, if one does."""
        name, other = _name(rule.term), _name(rule.other)
        lead = self._height[name] - self._height.get(other, -1)
        if rule.verb == "unfit":
            return None if self.layer(name).is_firm else name
        if rule.verb in ("excludes", "replaces") and lead > 0:
            return other
        return name if rule.verb in ("excludes", "needs") and lead < 0 else None

    def _conflict(self, rule: Rule) -> Conflict:
        name, other, why = _name(rule.term), _name(rule.other), rule.why and f": {rule.why}"
        shown = self._shown(rule.term)
        remedies = [self._off(name), *filter(None, [rule.remedy])]
        if rule.verb == "excludes":
            cause = f"{shown} and {self._shown(rule.other)} do not go together{why}"
            remedies.insert(0, self._off(other))
        elif rule.verb == "needs":
            cause = f"{shown} needs {' or '.join(map(flag_name, other.split('|')))}"
            remedies.reverse()
        else:
            cause = f"{shown} {rule.why}"
        source = self.layer(name).source
        return Conflict(f"In {source}, {cause}" if source else cause, remedies)

    def _shown(self, term: str) -> str:
        """As a flag, with its value where that is one of a few words."""
        name = _name(term)
        if self.values[name] is False:
            return flag_name(f"no_{name}")
        is_word = "=" in term or isinstance(self._options[name].default, str)
        return f"{flag_name(name)} {self.values[name]}" if is_word else flag_name(name)

    def _off(self, name: str) -> Remedy:
        if not self.layer(name).source:
            return {name: None}
        return {name: NONE if self._options[name].metadata["metavar"] else False}


def is_none(option: Option, value: object) -> bool:
    """Whether the value takes the option back. As text or as a colour, "none" is itself."""
    is_word = isinstance(value, str) and value.strip().lower() == NONE
    return value is None or (is_word and option.metadata["metavar"] not in ("TEXT", "COLOUR"))


def _name(term: str) -> str:
    return term.lstrip("-").partition("=")[0]
