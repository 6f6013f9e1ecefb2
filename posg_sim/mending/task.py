"""What every way of mending is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from posg_sim.base.limits import Limit
from posg_sim.comparison.equivalence.by_tables import is_long
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.comparison.records import Payoffs
from posg_sim.extensive.wording import joined, listed, number
from posg_sim.game.model import Game
from posg_sim.mending.labels import paired_labels
from posg_sim.mending.records import Kind, Mistake
from posg_solvers.budget import Budget

WORK = Limit("DIAGNOSIS_WORK", 4_000_000, "units of work in each search for a mend")
"""A unit takes about a microsecond."""

MOST_MISTAKES = 20
"""A longer list is the whole file rewritten, and no diagnosis."""

_ENTRIES_SHOWN = 6
_WORK_OF_A_PROOF = 5_000
_LONG = 50  # how much more a proof costs from the tables
_SHARE_IF_WRONG, _SHARE_IF_UNDECIDED = 0.025, 0.25


@dataclass(frozen=True)
class Task:
    candidate: Game
    reference: Game
    payoffs: Payoffs
    tolerance: float
    names: Mapping[str, Sequence[str]] | None
    is_built: bool = False  # by a program, so that one formula may stand behind many rows
    budget: Budget = field(default_factory=lambda: Budget(WORK.value))

    @property
    def numbers_are_free(self) -> bool:
        """Whether the reference's payoffs are only an example, which no text may name."""
        return self.payoffs == "ordinal" or bool(self.reference.parameters)

    @property
    def units_are_fixed(self) -> bool:
        return self.payoffs == "exact" or bool(self.reference.parameters)

    @cached_property
    def is_blind(self) -> bool:
        """With no action's name in both games, several mistakes may only undo a wrong pairing."""
        ours, theirs = (
            tuple(dict.fromkeys(label for own in game.tables.action_labels for label in own))
            for game in (self.candidate, self.reference)
        )
        return not paired_labels(ours, theirs)

    def accepts(self, game: Game) -> bool:
        """The only proof that there is."""
        long = is_long(game, self.reference)
        self.budget.spend(_WORK_OF_A_PROOF * (_LONG if long else 1) + 20 * len(game.tables.outcomes))
        right = self.judged(game, quick=True)
        if not right:  # the search behind a refusal may be long, and that behind no answer always is
            self.budget.left -= WORK.value * (_SHARE_IF_UNDECIDED if right is None else _SHARE_IF_WRONG)
        return bool(right)

    def judged(self, game: Game, quick: bool = False) -> bool | None:
        return is_right(
            game,
            self.reference,
            payoffs=self.payoffs,
            tolerance=self.tolerance,
            names=self.names,
            quick=quick,
        )


@dataclass(frozen=True)
class Mend:
    """A game that the task accepted. `text` is the candidate's game text with the mend, if it can be had."""

    mistakes: list[Mistake]
    game: Game
    text: str | None
    by_likeness: bool  # names did not settle what corresponds to what
    notes: tuple[str, ...] = ()
    draws_are_named: bool = False  # shared labels paired every chance branch
    fits_any_pairing: bool = False  # its way of mending can copy any payoff of the reference


def mistake(kind: Kind, agents: Iterable[str], lines: Iterable[int | None], text: str) -> Mistake:
    return Mistake(
        kind,
        tuple(dict.fromkeys(agents)),
        tuple(sorted(set(filter(None, lines)))),
        text[0].upper() + text[1:],
    )


def by_cause(mistakes: Iterable[tuple[Hashable, Mistake]]) -> list[Mistake]:
    """Those that share a cause, other than None, as one."""
    groups: defaultdict[Hashable, list[Mistake]] = defaultdict(list)
    for cause, own in mistakes:
        groups[object() if cause is None else (own.kind, cause)].append(own)
    return [
        mistake(
            group[0].kind,
            (agent for each in group for agent in each.agents),
            (line for each in group for line in each.lines),
            group[0].text + likewise(len(group) - 1),
        )
        for group in groups.values()
    ]


def chances_text(labels: Sequence[str], old: Sequence[float], new: Sequence[float]) -> str:
    """The entries of a distribution that change: by their labels if those tell them apart."""
    wrong = [n for n, p in enumerate(old) if abs(p - new[n]) > 1e-9 * p]
    shown = wrong[:_ENTRIES_SHOWN]
    names = f"entries {joined(str(n + 1) for n in shown)}"
    if all(labels) and len(set(labels)) == len(labels):
        names = listed((labels[n] for n in shown), " and ")
    more = f" Another {len(wrong) - len(shown)} differ too." * (len(wrong) > len(shown))
    was, should = (joined(number(own[n], 6) for n in shown) for own in (old, new))
    return f"the chances of {names} are {was}. They should be {should}.{more}"


def likewise(others: int) -> str:
    return f" Likewise in {others} more place{'s' * (others > 1)}." if others else ""
