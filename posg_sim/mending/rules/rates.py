"""How a candidate's rewards stand to the reference's, as most of its outcomes have it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from posg_sim.mending.rules.counterparts import Entry
from posg_sim.mending.rules.rounds import START, Joint, Play, Rounds
from posg_sim.mending.task import Task

_NOISE = 1e-12


@dataclass(frozen=True)
class Row:
    """A play in both games."""

    state: str
    joint: Joint
    ours: Play
    theirs: Play
    gaps: list[list[int]]  # by our entry and theirs: the differences in next state and observations

    def alike(self) -> Iterator[tuple[Entry, Entry]]:
        for one, gaps in zip(self.ours.entries, self.gaps, strict=True):
            yield from ((one, other) for other, gap in zip(self.theirs.entries, gaps, strict=True) if not gap)


class Rates:
    """An outcome pays the reference's reward at a scale, plus what its state owes, less what the next does.

    Only where each state belongs to one round can they owe different amounts, or have the discount built in.
    """

    def __init__(
        self, rows: Sequence[Row], ours: Rounds, theirs: Rounds, agents: Mapping[str, str], task: Task
    ) -> None:
        self._ours, self._agents, self._tolerance = ours, agents, max(task.tolerance, 1e-9)
        self._drift = theirs.discount / ours.discount if ours.is_layered else 1.0
        self._scale = {
            agent: 1.0 if task.units_are_fixed else self._scale_of(rows, agent) for agent in agents
        }
        self._owed: defaultdict[tuple[str, str], float] = defaultdict(float)
        by_state = defaultdict(list)
        for row in rows:
            by_state[row.state].append(row)
        tables, groups = ours.game.tables, [[state] for state in reversed(by_state)]
        if not ours.is_layered:
            # Where play may end sooner or later, a fee for each round is no mere shift.
            may_shift = not (task.units_are_fixed or tables.terminal[tables.outcomes.state].any())
            groups = [list(by_state)] * may_shift
        for states in groups:
            pairs = [(row, *pair) for state in states for row in by_state[state] for pair in row.alike()]
            for agent in agents:
                found = (self._excess(*pair, agent) for pair in pairs)
                amount = _commonest([excess * (abs(excess) > _NOISE * size) for excess, size in found], 0.0)
                self._owed.update({(state, agent): amount for state in states})

    def repaid(self, row: Row, one: Entry, other: Entry) -> dict[str, float]:
        """The rewards to write in our entry, where they differ."""
        found = {}
        for agent in self._agents if row.state != START else ():
            (excess, size), owed = self._excess(row, one, other, agent), self._owed[row.state, agent]
            if abs(excess - owed) > self._tolerance * (size + abs(owed)):
                amount = one.reward.get(agent, 0.0) + (owed - excess) / row.ours.weight
                found[agent] = float(f"{amount:.14g}") if abs(amount) > _NOISE * size else 0.0
        return found

    def _due(self, row: Row, other: Entry, agent: str) -> float:
        return float(
            row.theirs.reward(other, self._agents[agent]) * self._drift ** self._ours.round[row.state]
        )

    def _excess(self, row: Row, one: Entry, other: Entry, agent: str) -> tuple[float, float]:
        """What our entry takes its state to owe, and the size of the terms."""
        paid, due = row.ours.reward(one, agent), self._scale[agent] * self._due(row, other, agent)
        later = self._ours.discount * self._owed[one.next, agent] if self._ours.is_layered else 0.0
        return paid - due + later, abs(paid) + abs(due) + abs(later)

    def _scale_of(self, rows: Sequence[Row], agent: str) -> float:
        """From rewards, and from their differences between the same two states."""
        ratios: list[float] = []
        earlier: dict[tuple[str, str], tuple[float, float]] = {}
        for row in rows:
            for one, other in row.alike():
                paid, due = row.ours.reward(one, agent), self._due(row, other, agent)
                first = earlier.setdefault((row.state, one.next), (paid, due))
                ratios += [a / b for a, b in ((paid, due), (paid - first[0], due - first[1])) if a * b > 0]
        return _commonest(ratios, 1.0)


def _commonest(values: Sequence[float], usual: float) -> float:
    """To nine digits. `usual` wins a tie."""
    count: Counter[float] = Counter()
    exact = {}
    for value, times in Counter(values).items():
        count[rounded := float(f"{value:.9g}")] += times
        exact[rounded] = value
    best = max([usual, *count], key=count.__getitem__)
    return usual if best == usual else exact[best]
