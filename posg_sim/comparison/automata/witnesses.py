"""A shortest play on which two games differ, in words.

Forward, words are summed with random weights until some event has another chance. Backward, each step takes
the letter in which the sums differ most. All terms are positive, so a remote play is not lost.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

import numpy as np

from posg_envs.tables import NOTHING, Tables
from posg_sim.base.arrays import Floats, Hashes, hashed
from posg_sim.base.tolerance import same, same_classes
from posg_sim.comparison.automata.naming import Naming
from posg_sim.comparison.automata.pair import Letter, Pair
from posg_sim.extensive.wording import action_word, agent_word, clause, joined, listed, number, play_text
from posg_solvers.budget import Budget

_Turn: TypeAlias = tuple[list[int], list[int]]


@dataclass(frozen=True)
class _Found:
    time: int
    side: int  # in which the event is likelier
    outcome: int  # one of that side's that is the event
    play: str
    chances: tuple[float, float]  # of the event, given the play


class Witnesses:
    def __init__(self, pair: Pair, naming: Naming, colours: Hashes, tolerance: float, budget: Budget) -> None:
        self._pair, self._naming, self._colours, self._budget = pair, naming, colours, budget
        self._tolerance = max(10 * tolerance, 1e-9)
        self._words: dict[int, list[tuple[Hashes, Hashes]]] = {}

    def of_chances(self, most_steps: int | None = None) -> str | None:
        pair, keys = self._pair, {key: at for at, key in enumerate(sorted(set(self._naming.keys)))}
        named = np.array([keys[key] for key in self._naming.keys])

        def events(phase: int, side: int) -> list[Hashes]:
            signals = pair.phases[phase][side].signals
            return [*(hashed(named[own]) for own in signals.T), self._hashes(phase)[side][1]]

        for kind, found in self._first(events, most_steps=most_steps):
            own = pair.phases[pair.phase_at[found.time]][found.side]
            told = [pair.letters[at] for at in own.signals[found.outcome]]
            if kind < pair.places:
                event = self._seen(told[kind]) or f"`{self.agent(told[kind])}` sees nothing"
            else:
                choices = [f"`{self.agent(one)}` can choose {self.options(one)}" for one in told if one.legal]
                event = joined([*filter(None, map(self._seen, told)), *(choices or ["no one chooses next"])])
            return f"{found.play}, {event} {_with_chances(found)}."
        return None

    def of_rewards(self, place: int) -> str | None:
        """None if the games' rewards have too little in common for one of them to be the difference."""
        pair = self._pair
        paid = [
            np.unique(
                np.concatenate([own[side].step.reward[:, pair.agents[side][place]] for own in pair.phases])
            )
            for side in (0, 1)
        ]
        scale, shift, shared = _likeliest_map(paid[0], paid[1], self._tolerance)
        if 2 * shared < max(map(len, paid)):
            return None
        classes = same_classes(np.append(paid[0], scale * paid[1] + shift), self._tolerance, 1e3 * abs(shift))

        def rewards(phase: int, side: int) -> Floats:
            return pair.phases[phase][side].step.reward[:, pair.agents[side][place]]

        def events(phase: int, side: int) -> list[Hashes]:
            return [hashed(classes[side * len(paid[0]) + np.searchsorted(paid[side], rewards(phase, side))])]

        for _, found in self._first(events, side=0):
            amount = rewards(pair.phase_at[found.time], 0)[found.outcome]
            agent = agent_word(pair.tables[0], pair.agents[0][place])
            text = f"{found.play}, `{agent}` is paid {number(amount, 6)}"
            if (scale, shift) != (1, 0):
                text += f" (on the reference's scale, {number((amount - shift) / scale, 6)})"
            return f"{text} {_with_chances(found)}."
        return None

    def _first(
        self,
        events: Callable[[int, int], list[Hashes]],
        side: int | None = None,
        most_steps: int | None = None,
    ) -> Iterator[tuple[int, _Found]]:
        """The kind of event that first differs. With `side`, it must be the likelier there."""
        pair, masses = self._pair, [[np.ones(1), np.ones(1)]]
        known: dict[int, list[list[np.ndarray]]] = {}
        for time, phase in enumerate(pair.phase_at[:most_steps]):
            steps, words = [own.step for own in pair.phases[phase]], self._hashes(phase)
            self._budget.spend(2 * sum(step.cost for step in steps))
            flows = [
                mass[step.source] * step.probability for mass, step in zip(masses[-1], steps, strict=True)
            ]
            if phase not in known:
                kinds = zip(events(phase, 0), events(phase, 1), strict=True)
                known[phase] = [_numbered([hashed(words[at][0], own[at]) for at in (0, 1)]) for own in kinds]
            for kind, numbers in enumerate(known[phase]):
                event, gap = _widest(numbers, flows, side)
                if abs(gap) > self._tolerance * (time + 1):
                    yield kind, self._traced(masses, [own == event for own in numbers], int(gap < 0))
                    return
            weights = (0.1 + hashed(own[1], np.array([time])) / 2.0**64 for own in words)
            later = [
                np.bincount(step.arrival, flow * next(weights))
                for step, flow in zip(steps, flows, strict=True)
            ]
            masses.append([own / max(map(np.max, later)) for own in later])

    def _traced(self, masses: list[list[Floats]], event: Sequence[np.ndarray], side: int) -> _Found:
        pair, time = self._pair, len(masses) - 1
        steps, outcome = [own[time] for own in pair.steps], int(event[side].argmax())
        done = self._hashes(pair.phase_at[time])
        # By state: the chance of the rest of the play with the event, and with any outcome.
        ahead = [
            np.array(
                [
                    np.bincount(step.source, step.probability * part)
                    for part in (own, word[0] == done[side][0][outcome])
                ]
            )
            for step, own, word in zip(steps, event, done, strict=True)
        ]
        turns = self._turns(time, side, outcome, False)
        for earlier in reversed(range(time)):
            steps = [own[earlier] for own in pair.steps]
            numbers = _numbered([own[1] for own in self._hashes(pair.phase_at[earlier])])
            onward = [step.probability * own[:, step.arrival] for step, own in zip(steps, ahead, strict=True)]
            flows = [masses[earlier][at][steps[at].source] * onward[at][0] for at in (0, 1)]
            letter = _widest(numbers, flows, side)[0]
            turns[:0] = self._turns(earlier, side, int((numbers[side] == letter).argmax()), True)
            ahead = [
                np.array(
                    [np.bincount(steps[at].source, part * (numbers[at] == letter)) for part in onward[at]]
                )
                for at in (0, 1)
            ]
            largest = max(own.max() for own in ahead)
            ahead = [own / largest for own in ahead]
        ours, theirs = (float(own[0, 0] / own[1, 0]) if own[1, 0] else 0.0 for own in ahead)
        play = (
            f"After {time} round{'s' * (time > 1)} ({play_text(pair.tables[side], turns)})"
            if time
            else "At the start"
        )
        return _Found(time, side, outcome, play, (ours, theirs))

    def _hashes(self, phase: int) -> list[tuple[Hashes, Hashes]]:
        """By side and outcome: the joint action, and the whole letter."""
        if phase not in self._words:
            self._words[phase] = [
                (
                    hashed(*self._colours[own.actions].T)[own.step.outcome_row],
                    hashed(*self._colours[own.signals].T),
                )
                for own in self._pair.phases[phase]
            ]
        return self._words[phase]

    def _turns(self, time: int, side: int, outcome: int, with_signals: bool) -> list[_Turn]:
        step = self._pair.steps[side][time]
        seen = [own.observations[own.number[outcome]] for own in step.signal] if with_signals else []
        told: Iterator[_Turn] = (([], list(own)) for own in zip_longest(*seen, fillvalue=NOTHING))
        return [(step.action[step.outcome_row[outcome]].tolist(), []), *told]

    def _seen(self, letter: Letter) -> str:
        return clause(self.agent(letter), True, *labels) if (labels := self._naming.labels(letter)) else ""

    def _owner(self, letter: Letter) -> tuple[Tables, int]:
        return self._pair.tables[letter.side], self._pair.agents[letter.side][letter.place]

    def agent(self, letter: Letter) -> str:
        return agent_word(*self._owner(letter))

    def options(self, letter: Letter) -> str:
        tables, agent = self._owner(letter)
        return listed(
            (action_word(tables, agent, at) for at in tables.legal_sets[agent][letter.legal]), " or "
        )


def _with_chances(found: _Found) -> str:
    ours, theirs = (number(chance, 6) for chance in found.chances)
    return f"with chance {ours} in the candidate and {theirs} in the reference"


def _numbered(events: Sequence[Hashes]) -> list[np.ndarray]:
    return np.split(np.unique(np.concatenate(events), return_inverse=True)[1], [len(events[0])])


def _widest(numbers: Sequence[np.ndarray], flows: Sequence[Floats], side: int | None) -> tuple[int, float]:
    """The event whose totals differ by the largest share, and that share: positive if ours is larger."""
    count = max(own.max() for own in numbers) + 1
    ours, theirs = (np.bincount(own, flow, count) for own, flow in zip(numbers, flows, strict=True))
    gap = (ours - theirs) / np.maximum(ours + theirs, 1e-300)
    wanted = np.abs(gap) if side is None else np.maximum(gap * (1 - 2 * side), 0)
    event = int((wanted >= wanted.max() * (1 - 1e-9)).argmax())
    return event, float(gap[event] * (wanted[event] > 0))


def _likeliest_map(ours: Floats, theirs: Floats, tolerance: float) -> tuple[float, float, int]:
    """The scale and shift that take most of their distinct rewards to ours, and how many."""
    maps = [(1.0, 0.0)]
    for one, other in ((0, -1), (0, 1), (-2, -1)) if min(len(ours), len(theirs)) > 1 else ():
        scale = (ours[other] - ours[one]) / (theirs[other] - theirs[one])
        shift = 0.0 if same(ours[one], scale * theirs[one], tolerance) else ours[one] - scale * theirs[one]
        maps.append((float(scale), float(shift)))
    counts = [
        len(ours)
        + len(theirs)
        - 1
        - int(same_classes(np.append(ours, a * theirs + b), tolerance, 1e3 * abs(b)).max())
        for a, b in maps
    ]
    return *maps[int(np.argmax(counts))], max(counts)
