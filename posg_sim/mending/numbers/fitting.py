"""Fit a game's written numbers to the reference, changing as few as can be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from posg_sim.base.arrays import Flags, Floats, Indices
from posg_sim.base.tolerance import same
from posg_sim.extensive.walk import outcomes_and_start
from posg_sim.game.model import Game
from posg_sim.mending.labels import share_names
from posg_sim.mending.numbers.matching import Matching, matchings, return_gaps
from posg_sim.mending.numbers.outlines import outline_of
from posg_sim.mending.numbers.plays import plays_of
from posg_sim.mending.numbers.sparse import reward_changes
from posg_sim.mending.payoff_mistakes import preference_text
from posg_sim.mending.payoff_targets import units
from posg_sim.mending.task import Task

LEAST_COST = 0.9
"""Of a fit that changes one number or distribution, from one that the reference lacks to one that it has."""

_NEWTON_STEPS = 12
_MATCHINGS_FITTED = 3
_FITS_PROVED = 3
_FEW_CHANGES = 3
_DISCOUNTS = np.arange(100, 0, -1) / 100


@dataclass
class Written:
    """Where the numbers of a game's outcomes are written. Outcomes are those of `outcomes_and_start`."""

    game: Game
    # A reward is paid to one agent, at some outcomes. One that is `unwritten` would need a rule of its own.
    rewards: list[tuple[int, list[int]]] = field(default_factory=list)
    unwritten: set[int] = field(default_factory=set)
    free: set[int] = field(default_factory=set)  # rewards that a mend has made, which blame nobody
    familiar: Sequence[Sequence[float]] = ()  # what the reference pays, if its own rewards do not show it
    familiar_draws: Sequence[Sequence[float]] = ()  # the reference's distributions
    distributions: list[Sequence[float]] = field(default_factory=list)
    draws: list[tuple[int, int, int]] = field(default_factory=list)  # outcome, distribution, its entry


@dataclass(frozen=True)
class Fit:
    distributions: dict[int, list[float]]
    rewards: dict[int, float]  # by how much each changes
    preferences: dict[int, str]  # that a reward breaks
    discount: float | None
    cost: float

    @property
    def empties_a_branch(self) -> bool:
        return any(min(own) < 1e-9 for own in self.distributions.values())


def fits(written: Written, task: Task) -> Iterator[Fit]:
    """For a game of the reference's shape: ways to make its numbers right, from the likeliest."""
    fitter, found = _Fitter(written, task), []
    for batch in matchings(fitter.ours, fitter.theirs, task):
        complete = [matching for matching in batch if (matching.terminals >= 0).all()]
        found += [fit for matching in complete[:_MATCHINGS_FITTED] for fit in fitter.fits(matching)]
        if any(fit.cost < 1.5 for fit in found):
            break
    return iter(sorted(found, key=lambda fit: round(fit.cost, 6))[:_FITS_PROVED])


def shortfalls(game: Game, task: Task) -> Iterator[tuple[tuple[int, ...], tuple[float, ...] | None]]:
    """Each play's outcomes, and what any returns there lack. Nothing, unless only returns are wrong."""
    ours, theirs = outline_of(game), outline_of(task.reference)
    batch = [] if ours.distance(theirs) else next(iter(matchings(ours, theirs, task)), [])
    for matching in batch[:1]:
        ends = matching.terminals
        if (ends >= 0).all() and same(ours.chance, theirs.chance[ends], task.tolerance).all():
            gaps = return_gaps(ours, theirs, matching, task)
            lacks = [tuple(float(f"{gap:.6g}") for gap in own) if any(own) else None for own in gaps.tolist()]
            plays = plays_of(ours, task.budget)
            for outcomes, terminal in zip(plays.outcomes, plays.terminal.tolist(), strict=True):
                yield tuple(outcomes[outcomes >= 0].tolist()), lacks[terminal]


def only_needed(fit: Fit, written: Written, works: Callable[[Fit], bool], task: Task) -> Fit:
    """The fit without the changes that the proof can do without."""
    # Where names do not settle the pairing, a distribution may change only to suit a wrong one.
    if 1 < len(fit.distributions) + len(fit.rewards) <= _FEW_CHANGES and not share_names(
        written.game, task.reference
    ):
        for index in list(fit.distributions):
            others = {n: own for n, own in fit.distributions.items() if n != index}
            if (others or fit.rewards) and works(fewer := replace(fit, distributions=others)):
                fit = fewer
    # A fit aims at the example values of the reference's parameters. Its constraints may ask for less.
    if task.reference.parameters:
        agents = range(len(written.game.agents))
        by_agent = ([n for n in fit.rewards if written.rewards[n][0] == agent] for agent in agents)
        for dropped in [*by_agent, *([n] for n in [*fit.rewards, *reversed(fit.rewards)])]:
            kept = {n: amount for n, amount in fit.rewards.items() if n not in dropped}
            if len(kept) < len(fit.rewards) and works(fewer := replace(fit, rewards=kept)):
                fit = fewer
    return fit


def simplest(number: float, size: float = 0) -> float:
    """A simple fraction, if the number is one but for the error of a fit among numbers of this size."""
    fraction = float(Fraction(number).limit_denominator(10_000))
    return fraction if abs(fraction - number) <= 1e-9 * max(abs(number), size) else float(f"{number:.13g}")


class _Fitter:
    def __init__(self, written: Written, task: Task) -> None:
        self._written, self._task = written, task
        self.ours, self.theirs = outline_of(written.game), outline_of(task.reference)
        self._plays = plays = plays_of(self.ours, task.budget)
        self._outcomes = outcomes_and_start(written.game.tables)
        self._passing, self._paying = plays.passing(), plays.passing(written.game.discount)
        self._weight = np.exp(self._passing @ np.log(self._outcomes.probability))
        self._returns = self._paying @ self._outcomes.reward
        self._ends = _ones(
            plays.terminal, np.arange(len(plays.terminal)), len(self.ours.chance), len(plays.terminal)
        )
        self._first = np.cumsum([0, *map(len, written.distributions)])
        self._chances = np.array([p / sum(own) for own in written.distributions for p in own])
        outcome, distribution, entry = np.array(written.draws, np.int64).reshape(-1, 3).T
        drawn = _ones(outcome, self._first[distribution] + entry, plays.count, len(self._chances))
        self._draws = (self._passing @ drawn).tocsc()
        familiar = np.array(written.familiar or outcomes_and_start(task.reference.tables).reward)
        self._their_rewards = list(map(set, familiar.T.round(9).tolist()))
        self._their_vectors = set(map(_unordered, np.unique(familiar, axis=0).tolist()))
        self._their_draws = set(map(_unordered, written.familiar_draws))

    def fits(self, matching: Matching) -> Iterator[Fit]:
        chance, returns = self.theirs.chance[matching.terminals], self.theirs.returns[matching.terminals]
        paid = matching.agents if self._task.payoffs != "ignored" else {}
        wanted = {agent: returns[:, other] for agent, other in paid.items()}
        unlikely = ~same(self.ours.chance, chance, self._task.tolerance)
        unpaid = return_gaps(self.ours, self.theirs, matching, self._task).any(axis=1)

        def fit(changed: dict[int, list[float]], weight: Floats) -> Iterator[Fit]:
            if (found := self._repaid(weight, wanted, paid)) is not None:
                cost = found[2] + sum(self._doubt_of_draw(*each) for each in changed.items())
                yield Fit(changed, found[0], found[1], None, cost)

        if not unlikely.any():
            yield from (plain := list(fit({}, self._weight)))
            if not unpaid.any() or (plain and plain[0].cost <= LEAST_COST + 1e-6):
                return
            if discount := self._discount(wanted):
                yield Fit({}, {}, {}, discount, 0.95)
        touched = [self._touched(n) for n in range(len(self._written.distributions))]
        suspects = [n for n, own in enumerate(touched) if own[unlikely if unlikely.any() else unpaid].any()]
        singles = [n for n in suspects if touched[n][unlikely].all()]
        # Returns show what chances alone cannot, such as how a hidden state goes with a signal.
        for targets in self._views(wanted, bool(unlikely.any())):
            solved = [found for n in singles if (found := self._redrawn([n], chance, *targets))]
            if not solved and unlikely.any() and len(suspects) > 1:
                solved = self._fewest(suspects, touched, unlikely, chance, targets)
            for each in solved:
                yield from fit(*each)
            if solved:
                return

    def _doubt_of_draw(self, distribution: int, new: list[float]) -> float:
        """An outcome with no chance is more likely one that leads to the wrong place."""
        if _unordered(new) in self._their_draws:
            old = self._chances[slice(*self._first[distribution : distribution + 2])]
            return LEAST_COST + 0.12 * (_unordered(old.tolist()) in self._their_draws)
        return 1.05 + 0.2 * any(map(_is_awkward, new)) + 0.2 * (min(new) < 1e-9)

    def _views(
        self, wanted: dict[int, Floats], chances_differ: bool
    ) -> Iterator[tuple[dict[int, Floats], bool]]:
        """The returns to aim at, and whether their units are free."""
        yield wanted, False
        if wanted and not self._task.units_are_fixed:
            maps = {
                agent: units(self.ours.returns[:, agent], own, self._task)[0] for agent, own in wanted.items()
            }
            if set(maps.values()) != {(1, 0)}:
                yield {agent: maps[agent][0] * own + maps[agent][1] for agent, own in wanted.items()}, False
            yield wanted, True
        if wanted and chances_differ:
            yield {}, False

    def _fewest(
        self,
        suspects: list[int],
        touched: list[Flags],
        wrong: Flags,
        chance: Floats,
        targets: tuple[dict[int, Floats], bool],
    ) -> list[tuple[dict[int, list[float]], Floats]]:
        """Change all that may be at fault, and then leave out each that is not needed."""
        kept = sorted(suspects, key=lambda n: wrong[touched[n]].mean())
        if not (found := self._redrawn(kept, chance, *targets)):
            return []
        for suspect in list(kept):
            others = [n for n in kept if n != suspect]
            if suspect not in found[0]:
                kept = others
            elif others and (fewer := self._redrawn(others, chance, *targets)):
                kept, found = others, fewer
        return [found]

    def _touched(self, distribution: int) -> Flags:
        first, end = self._draws.indptr[self._first[distribution : distribution + 2]]
        plays = self._draws.indices[first:end]
        return np.bincount(self._plays.terminal[plays], minlength=len(self.ours.chance)) > 0

    def _redrawn(
        self, distributions: list[int], chance: Floats, wanted: dict[int, Floats], any_units: bool
    ) -> tuple[dict[int, list[float]], Floats] | None:
        """Newton's method on these distributions. One step does, if none is drawn twice in a play."""
        spans = [np.arange(*self._first[n : n + 2]) for n in distributions]
        entries = np.concatenate(spans)
        self._task.budget.spend(150 + len(self._weight) * len(entries) / 50)
        draws, old = self._draws[:, entries].toarray(), self._chances[entries]
        sums = np.repeat(np.eye(len(spans)), list(map(len, spans)), axis=1)
        sizes = {agent: float(np.ptp(self._returns[:, agent])) or 1.0 for agent in wanted}
        amounts = [np.ones(len(draws)), *(self._returns[:, agent] / sizes[agent] for agent in wanted)]
        targets = [np.ones(len(chance)), *(theirs / sizes[agent] for agent, theirs in wanted.items())]
        bases = [
            np.linalg.qr(np.column_stack([targets[0], own]))[0]
            if any_units and n
            else np.zeros((len(own), 0))
            for n, own in enumerate(targets)
        ]
        new, error = old.copy(), np.inf
        for _ in range(_NEWTON_STEPS):
            self._task.budget.spend(
                150 + len(amounts) * (draws.size + len(chance) * len(entries) ** 2 / 20) / 100
            )
            weight = self._weight * np.exp(draws @ np.log(np.maximum(new, 1e-300) / np.where(old, old, 1)))
            rows = [np.column_stack([sums, 1 - sums @ new])]
            for amount, target, basis in zip(amounts, targets, bases, strict=True):
                terms = (weight * amount)[:, None] * np.column_stack(
                    [draws / np.maximum(new, 1e-300), -amounts[0]]
                )
                block = (self._ends @ terms) / chance[:, None]
                block[:, -1] += target
                rows.append(block - basis @ (basis.T @ block))
            system = np.vstack(rows)
            if (left := np.abs(system[:, -1]).max()) < 1e-11 or (left > 0.9 * error and left < 1e-7):
                break
            if left > 0.9 * error and _ > 1:
                return None
            step = np.linalg.lstsq(system[:, :-1], system[:, -1], rcond=1e-10)[0]
            if (draws.sum(axis=1) <= 1).all() and np.abs(system[:, :-1] @ step - system[:, -1]).max() > 1e-7:
                return None
            new, error = np.where(old > 0, np.maximum(new + step, 1e-13), 0), left
        else:
            return None
        changed = {
            n: [simplest(p, 1) for p in own.tolist()]
            for n, span, own in zip(
                distributions, spans, np.split(new, np.cumsum(list(map(len, spans)))), strict=False
            )
            if not same(own, self._chances[span], self._task.tolerance).all()
        }
        return (changed, weight) if changed else None

    def _discount(self, wanted: dict[int, Floats]) -> float | None:
        """The discount, in hundredths, under which every return is right."""
        outcomes, fitting = self._plays.outcomes[:, 1:], np.ones(len(_DISCOUNTS), np.bool_)
        powers = _DISCOUNTS ** np.arange(outcomes.shape[1])[:, None]
        for agent, theirs in wanted.items():
            paid = self._outcomes.reward[outcomes, agent] * (outcomes >= 0) * self._weight[:, None]
            returns = (self._ends @ paid) / self.ours.chance[:, None] @ powers
            basis = np.column_stack([theirs, np.ones(len(theirs))])
            left = returns - basis @ np.linalg.lstsq(basis, returns)[0]
            fitting &= np.abs(left).max(axis=0) <= 1e-9 * np.abs(returns).max(axis=0)
        return float(_DISCOUNTS[fitting][0]) if fitting.sum() == 1 else None

    @cached_property
    def _paid_at(self) -> csr_array:
        """(plays, rewards) how often each is paid, discounted."""
        rewards = self._written.rewards
        outcome = np.array([outcome for _, own in rewards for outcome in own], np.int64)
        reward = np.arange(len(rewards)).repeat([len(own) for _, own in rewards])
        return self._paying @ _ones(outcome, reward, self._plays.count, len(rewards))

    def _repaid(
        self, weight: Floats, wanted: dict[int, Floats], agents: dict[int, int]
    ) -> tuple[dict[int, float], dict[int, str], float] | None:
        written, task = self._written, self._task
        shares = self._ends.multiply(weight / (self._ends @ weight)[self._plays.terminal]).tocsr()
        task.budget.spend(300 + len(self.ours.chance) * len(written.rewards) / 20 + self._paid_at.nnz / 20)
        returns, effects = shares @ self._returns, (shares @ self._paid_at).toarray()
        changes, preferences, cost = {}, {}, 0.0
        for agent, theirs in wanted.items():
            own = [n for n, (paid, _) in enumerate(written.rewards) if paid == agent]

            def doubt(column: int, amount: float, own: list[int] = own, agent: int = agent) -> float:
                """Of rewards that do as well, replace a number that the reference lacks by one it has."""
                if own[column] in written.free:
                    return 0.01
                vector = self._outcomes.reward[written.rewards[own[column]][1][0]].tolist()
                old = vector[agent]
                known = [round(each, 9) in self._their_rewards[agents[agent]] for each in (old, old + amount)]
                hints = known[0], not known[1], _is_awkward(old + amount), not old
                vectors = vector, [*vector[:agent], old + amount, *vector[agent + 1 :]]
                was, will_be = (_unordered(each) in self._their_vectors for each in vectors)
                unwritten = own[column] in written.unwritten
                return LEAST_COST + 0.05 * sum(hints) + 0.02 * (was + (not will_be)) + 0.3 * unwritten

            made_up = np.array([n in written.free for n in own], np.bool_)
            found = reward_changes(effects[:, own], made_up, returns[:, agent], theirs, doubt, task)
            if found is None:
                return None
            for column, amount in found.items():
                changes[own[column]] = amount
                cost += doubt(column, amount)
                at, name = int(effects[:, own[column]].argmax()), written.game.agents[agent]
                preferences[own[column]] = preference_text(
                    returns[:, agent], theirs, at, name, self.ours.where, task
                )
        return changes, preferences, cost


def _ones(rows: Indices, columns: Indices, *shape: int) -> csr_array:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape)


def _unordered(numbers: Sequence[float]) -> tuple[float, ...]:
    return tuple(sorted(round(number, 9) for number in numbers))


def _is_awkward(number: float) -> bool:
    return abs(number * 600 - round(number * 600)) > 1e-6
