"""A family of scenarios: facts that are drawn, prose that states them, and rules that use them."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from posg_sim.comparison.records import Payoffs

LEVELS = (1, 2, 3)
_RULES = Path(__file__).parent / "rules"
_TIMETABLE = "from posg_sim.suite.hard.rules.timetable import timetabled\n"


def ground_rules(discounting: str = "nothing is discounted") -> str:
    """What every description must settle, if it is to have one right answer."""
    return f"""All of them know these rules, and remember all that they have seen and done. During play they
        learn only what the rules say that they learn, and that a choice is being put to them, with its
        options. They see no payoff before the end unless the rules say so, and nobody can tell from the
        length of a wait whether or how often others have been choosing. Every option that the rules give is
        open, even where it is pointless or does the same as another. Chance events are independent unless the
        rules link them, and {discounting}."""


GROUND_RULES = ground_rules()
RECKONING = """Some rules use reckoned chances or expected values. They are worked out exactly, with no
    rounding, as if everyone made every choice at random, with equal chances for the options then open. To
    reckon on what someone knew at a choice is to condition on all that they had learnt and done until then,
    and on the fact that the choice was put to them. Reckonings are made afterwards, and nobody is told of
    them during play."""

_Value = TypeVar("_Value")


class Fact(Generic[_Value]):
    """Its options at each level. The last list holds for the levels above, and a lone option is no draw.

    Facts are drawn independently, so each must change the game whatever the others are.
    """

    def __init__(self, *levels: Sequence[_Value]) -> None:
        self._levels = levels

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, family: "Family", owner: type) -> _Value:
        value: _Value = family.facts[self._name]
        return value

    def options(self, level: int) -> Sequence[_Value]:
        return self._levels[min(level, len(self._levels)) - 1]


@dataclass(frozen=True)
class Family(ABC):
    """A subclass lists its `Fact`s and writes the prose. An instance is one draw.

    The reference is rules/NAME.py: a game as it stands, in which each fact is a constant in capitals.
    """

    level: int
    facts: Mapping[str, Any]

    @abstractmethod
    def paragraphs(self) -> Iterator[str]:
        """The description. Runs of white space count as one space, and empty paragraphs are dropped."""

    @property
    def payoffs(self) -> Payoffs:
        return "affine"

    @classmethod
    def name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def options(cls, level: int) -> dict[str, Sequence[Any]]:
        return {name: fact.options(level) for name, fact in vars(cls).items() if isinstance(fact, Fact)}

    @classmethod
    def draw(cls, level: int, key: str) -> Self:
        """By hashes, which no platform or version of Python changes."""
        facts = {}
        for name, options in cls.options(level).items():
            digest = hashlib.sha256(f"{key} {name}".encode()).hexdigest()
            facts[name] = options[int(digest, 16) % len(options)]
        return cls(level, facts)

    def changes(self) -> Iterator[tuple[str, Self]]:
        """Each draw that differs from this one in a single fact, with that fact's name."""
        for name, options in self.options(self.level).items():
            for other in options:
                if other != self.facts[name]:
                    yield name, type(self)(self.level, {**self.facts, name: other})

    def description(self) -> str:
        return "\n\n".join(filter(None, (" ".join(text.split()) for text in self.paragraphs())))

    def program(self) -> str:
        text = (_RULES / f"{self.name()}.py").read_text(encoding="utf-8")
        for name, value in self.facts.items():
            line = f"{name.upper()} = {value!r}".replace("'", '"')
            text, found = re.subn(rf"^{name.upper()} = .*?(?=  #|$)", line, text, flags=re.MULTILINE)
            if found != 1:
                raise ValueError(f"rules/{self.name()}.py must set {name.upper()} once, on one line.")
        return text.replace(_TIMETABLE, _timetable())


def _timetable() -> str:
    """A reference is one file, so the code stands in for its import. Its docstring becomes a comment."""
    _, about, code = (_RULES / "timetable.py").read_text(encoding="utf-8").split('"""', 2)
    return (
        "".join(f"# {line}".rstrip() + "\n" for line in about.splitlines()) + code.removeprefix("\n") + "\n"
    )


def when(condition: object, text: str, otherwise: str = "") -> str:
    return text if condition else otherwise


def counted(number: float, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
