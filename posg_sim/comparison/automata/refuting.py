"""Sound arguments that no equivalence pairs the agents in this way and keeps the shared names."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product, zip_longest

import numpy as np

from posg_sim.base.arrays import Hashes, hashed
from posg_sim.comparison.automata.arithmetic import Numbers
from posg_sim.comparison.automata.coalescing import UniformPlans
from posg_sim.comparison.automata.moments import is_regular, moments
from posg_sim.comparison.automata.naming import Naming
from posg_sim.comparison.automata.pair import Pair
from posg_sim.comparison.automata.probing import OPENING, REACH, first_misfit, probed
from posg_sim.comparison.automata.proportions import Proportion
from posg_sim.comparison.automata.sides import Sides
from posg_sim.comparison.automata.steps import Step
from posg_sim.comparison.automata.values import Values
from posg_sim.comparison.automata.views import Extra, Unforced, follow_views
from posg_sim.comparison.automata.witnesses import Witnesses
from posg_sim.comparison.witness import About
from posg_sim.extensive.wording import agent_word, listed
from posg_solvers.budget import Budget, GaveUp

_SHARE = 0.25  # of the work that is left, for one argument
_PROFILES = 4
_BEFORE_REWARDS = 150  # steps searched for a wrong chance to show, where returns differ
_SIDES = "candidate", "reference"


@dataclass(frozen=True)
class Refutation:
    text: str
    about: About
    needs_names: bool


class Refuter:
    """`paid` lists the places whose returns must agree, up to a positive affine transformation."""

    def __init__(self, sides: Sides, pair: Pair, naming: Naming, paid: Sequence[int]) -> None:
        self._sides, self._pair, self._naming, self._paid = sides, pair, naming, paid
        self._colours: Hashes = naming.colours(True)
        self._witnesses = Witnesses(pair, naming, self._colours, sides.tolerance, sides.budget)

    def refutation(self, squares: float) -> Refutation | None:
        for place, (one, other) in enumerate(zip(*self._pair.agents, strict=True)):
            if (chooses := one in self._sides.choosers[0]) != (other in self._sides.choosers[1]):
                return Refutation(
                    f"`{self._agent(place)}` has a choice only in the {_SIDES[not chooses]}.", "agents", False
                )
        arguments = (self._by_names, math.inf), (self._by_moments, squares), (self._by_blind_play, math.inf)
        for argument, most in (own for own in arguments if own[1]):
            budget = Budget(given := min(most, self._sides.budget.left * _SHARE))
            with suppress(GaveUp, Unforced):
                if found := argument(budget):
                    return found
            self._sides.budget.spend(given - max(budget.left, 0))
        return None

    def is_forced(self) -> bool:
        """Whether the names leave just one correspondence."""
        try:
            self._follow_views(self._sides.budget)
        except (Extra, Unforced):
            return False
        return True

    def _follow_views(self, budget: Budget) -> None:
        for place in probed(self._pair):
            follow_views(self._pair, self._naming, self._colours, place, budget)

    def _by_names(self, budget: Budget) -> Refutation | None:
        pair = self._pair
        try:
            self._follow_views(budget)
        except Extra as extra:
            return self._of_extra(extra)
        lengths = [OPENING] * (len(pair.phase_at) > 4 * OPENING) + [len(pair.phase_at)]
        for length, values in ((length, own) for length in lengths for own in self._sides.readings()):
            with suppress(GaveUp):
                found = first_misfit(pair, self._colours, values, self._paid, length, Budget(budget.left / 2))
                if found is not None:
                    return self._of_reach(None) if found == REACH else self._of_returns(found, True)
        return None

    def _of_extra(self, extra: Extra) -> Refutation:
        letter, words = self._pair.letters[extra.letter], self._witnesses
        agent, (one, other) = words.agent(letter), _SIDES[:: 1 - 2 * letter.side]
        if extra.rival is None:
            seen = f", such as by seeing {listed(labels)}" if (labels := self._naming.labels(letter)) else ""
            when = f"After round {extra.time} of some history" if extra.time else "At the start"
            ways = f"{extra.fewer} way{'s' * (extra.fewer != 1)}"
            text = (
                f"{when}, `{agent}` can come to its next choice in {ways} in the "
                f"{other}, and in more in the {one}{seen}."
            )
            if not extra.fewer:
                text = f"{when}, `{agent}` can have another choice in the {one}, and not in the {other}."
            return Refutation(text, "knowledge" if extra.fewer else "decision", True)
        rival = self._pair.letters[extra.rival]
        steps, owner = self._pair.steps[rival.side], self._pair.agents[rival.side][rival.place]
        if (
            self._sides.coalescing
            and len({own for step in set(steps) for own in step.legal[:, owner]} - {0}) > 1
        ):
            raise Unforced  # the rest of the choice may come next
        text = (
            f"In round {extra.time + 1}, `{agent}` can choose {words.options(letter)} in the {one}, "
            f"and after the same history {words.options(rival)} in the {other}."
        )
        return Refutation(text, "action", True)

    def _by_moments(self, budget: Budget) -> Refutation | None:
        sides, pair = self._sides, self._pair
        if sides.coalescing and pair.endless:
            return None
        plans = sides.uniform_plans if sides.coalescing else (None, None)
        for uniform in sides.readings():
            values, exact = list(map(_with_plans, uniform, plans, [budget] * 2)), uniform[0].arithmetic.exact
            reach, fits = Proportion(exact, 1, 0), {place: Proportion(exact) for place in self._paid}
            for opening, place in product((True, False)[pair.endless :], probed(pair)):
                agents = [own[place] for own in pair.agents]
                regular = not (opening or sides.coalescing) and all(map(is_regular, sides.steps, agents))
                if pair.endless and not regular:
                    continue
                both = (
                    moments(values[side], agents[side], regular, plans[side], budget, opening)
                    for side in (0, 1)
                )
                for ours, theirs in zip_longest(*both):
                    if not (ours and theirs) and (pair.endless or opening):
                        break
                    if not (ours and theirs and reach.admits(ours.reach, theirs.reach)):
                        return self._of_reach(place)
                    for paid, fit in fits.items():
                        if not fit.admits(
                            ours.gain_of(pair.agents[0][paid]), theirs.gain_of(pair.agents[1][paid])
                        ):
                            return self._of_returns(paid, False)
        return None

    def _by_blind_play(self, budget: Budget) -> Refutation | None:
        """By profiles that look only at the names of the legal actions."""
        sides, pair = self._sides, self._pair
        if pair.endless or not (named := self._named_sets()):
            return None
        for values in sides.readings():
            arithmetic, returns = values[0].arithmetic, []
            for side, own in enumerate(values):
                played = (
                    Values(own.tables, own.steps, arithmetic, sides.tolerance, budget, shares).at(0)
                    for shares in (partial(self._shares, own, side, named, seed) for seed in range(_PROFILES))
                )
                value, error = np.array(list(played))[:, :, 0, pair.agents[side]].transpose(1, 2, 0)
                returns.append((arithmetic.reduced(value[:, 1:] - value[:, :1]), error[:, 1:] + error[:, :1]))
            for place in self._paid:
                ours, theirs = ((value[place], error[place]) for value, error in returns)
                if not Proportion(arithmetic.exact).admits(ours, theirs):
                    return self._of_returns(place, True)
        return None

    def _named_sets(self) -> set[tuple[int, int]]:
        """Places and sizes for which the agent's legal sets all have the same names, in both games."""
        sets: defaultdict[tuple[int, int], set[tuple[int, object]]] = defaultdict(set)
        for side, place, legal in {
            (own.side, own.place, own.legal) for own in self._pair.letters if own.legal
        }:
            names = self._naming.options(side, place, legal)
            sets[place, len(names)].add((side, names if len(set(names)) == len(names) else side))
        named = {key for key, own in sets.items() if len(own) == 2 and len({names for _, names in own}) == 1}
        if self._sides.coalescing and not len(named) == len(sets) == len({place for place, _ in sets}):
            return set()
        return named

    def _shares(
        self, values: Values, side: int, named: set[tuple[int, int]], seed: int, step: Step, share: Numbers
    ) -> Numbers:
        arithmetic = values.arithmetic
        for place, agent in enumerate(self._pair.agents[side]):
            keys, legal = self._naming.actions[place][side], step.legal[step.row_state, agent]
            for own in np.unique(legal).tolist():
                actions = values.tables.legal_sets[agent][own]
                if (place, len(actions)) in named:
                    drawn = arithmetic.random(hashed(np.arange(len(actions)), np.array([seed * 64 + place])))
                    weights = np.zeros(len(keys), drawn.dtype)
                    total = arithmetic.reduced(drawn.sum(keepdims=True))
                    weights[sorted(actions, key=keys.__getitem__)] = arithmetic.times(
                        drawn, arithmetic.inverse(total)
                    )
                    share[legal == own, agent] = weights[step.action[legal == own, agent]]
        return share

    def _of_reach(self, place: int | None) -> Refutation:
        text = "Paired by name, the information sets are not reached alike."
        if place is not None:
            text = f"No pairing of the information sets of `{self._agent(place)}` has them reached alike."
        return Refutation(self._shown(self._witnesses.of_chances) + text, "reach", place is None)

    def _of_returns(self, place: int, needs_names: bool) -> Refutation:
        text = (
            f"{'With actions paired by name' if needs_names else 'However actions are paired'}, no positive "
            f"affine transformation makes the expected returns of `{self._agent(place)}` agree."
        )
        play = self._shown(partial(self._witnesses.of_chances, _BEFORE_REWARDS)) or self._shown(
            partial(self._witnesses.of_rewards, place)
        )
        return Refutation(play + text, "payoff", needs_names)

    def _shown(self, play: Callable[[], str | None]) -> str:
        """A play and a space, if the names pair the actions well enough to find one."""
        letters, keys = self._pair.letters, self._naming.keys
        if all(key for own, key in zip(letters, keys, strict=True) if own.after < 0 and own.legal):
            with suppress(GaveUp):
                if found := play():
                    return f"{found} "
        return ""

    def _agent(self, place: int) -> str:
        return agent_word(self._pair.tables[0], self._pair.agents[0][place])


def _with_plans(values: Values, plans: UniformPlans | None, budget: Budget) -> Values:
    if not plans:
        return values
    shares = partial(plans.shares, values.arithmetic)
    return Values(values.tables, plans.steps, values.arithmetic, values.tolerance, budget, shares)
