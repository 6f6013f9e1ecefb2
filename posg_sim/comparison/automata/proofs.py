"""Prove that two games are equivalent under some renaming."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from posg_sim.base.arrays import Hashes, hashed
from posg_sim.base.tolerance import same
from posg_sim.comparison.automata.arithmetic import Floating
from posg_sim.comparison.automata.bisimulation import AffineMap, bisimilar, with_shift
from posg_sim.comparison.automata.naming import Naming
from posg_sim.comparison.automata.pair import Pair
from posg_sim.comparison.automata.probing import MOST_PROBED, OPENING, Agreement, first_misfit, probed, probes
from posg_sim.comparison.automata.proportions import Proportion
from posg_sim.comparison.automata.renaming import Renamer
from posg_sim.comparison.automata.sides import Sides
from posg_sim.comparison.automata.values import Values
from posg_sim.comparison.automata.views import Extra, Unforced, follow_views
from posg_solvers.budget import Budget, GaveUp

_MOST_RENAMINGS = 6


def equivalences(
    sides: Sides, pair: Pair, naming: Naming, with_names: bool, paid: bool
) -> Iterator[tuple[Hashes, AffineMap]]:
    """Renamings that are proved, as the letters' colours. Unless `paid`, payoffs are ignored."""
    for renaming in islice(_renamings(sides, pair, naming, with_names, paid), _MOST_RENAMINGS):
        if not paid:
            found = bisimilar(pair, renaming, sides.floating, "ignored", sides.tolerance, sides.budget)
        else:
            found = _pays_alike(sides, pair, renaming)
        if found:
            yield renaming, found


def _renamings(sides: Sides, pair: Pair, naming: Naming, with_names: bool, paid: bool) -> Iterator[Hashes]:
    colours = naming.colours(with_names)
    yield from Renamer(pair, sides.floating, paid, sides.budget).renamings(colours)
    # Signals may share a colour if they are never alternatives: what parts them is then nothing new.
    if with_names and len(set(zip(colours.tolist(), (own.side for own in pair.letters), strict=True))) < len(
        colours
    ):
        try:
            for place in probed(pair):
                follow_views(pair, naming, colours, place, Budget(sides.budget.left / 16), by_name=False)
        except (Extra, Unforced, GaveUp):
            return
        yield colours


def _pays_alike(sides: Sides, pair: Pair, colours: Hashes) -> AffineMap | None:
    if found := bisimilar(pair, colours, sides.floating, "drawn", sides.tolerance, sides.budget):
        return found
    # Means are enough only for an agent whose expected return varies, or whose return never does.
    if (fits := _proportions(sides, pair, colours)) is None:
        return None
    for rewards in ("means", "surprises"):
        if found := bisimilar(pair, colours, sides.floating, rewards, sides.tolerance, sides.budget):
            return found
    if not sides.provable or len(probed(pair)) > MOST_PROBED:
        return None
    agreement = Agreement(True, range(pair.places))
    exact = agreement.fits.values()
    # One pass may give a single figure, which some scale always fits.
    weights = (hashed(colours, np.array([salt])) for salt in (0, 1))
    steps = chain(*(probes(pair, own, sides.provable, sides.budget) for own in weights))
    if any(agreement.misfit(figures) is not None for figures in steps):
        return None
    if any(own.varies != fit.varies for own, fit in zip(exact, fits, strict=True)):
        return None
    scale = np.array([fit.estimate for fit in fits])
    # The residue says nothing of size or sign, which floating point gave. But it does say if the scale is 1.
    units = [own.unit[agents] for own, agents in zip(sides.provable, pair.agents, strict=True)]
    for place, own in enumerate(exact):
        if own.varies and (ratio := own.as_fraction(scale[place] * units[1][place] / units[0][place])):
            scale[place] = ratio * units[0][place] / units[1][place]
    # From the numbers that were proved alike, so that the rounding of others does not pass for a shift.
    proved = [
        Values(own.tables, own.steps, Floating(), sides.tolerance, sides.budget) for own in sides.provable
    ]
    shift = with_shift(pair, proved, scale).shift
    return AffineMap(np.where(same(scale, 1.0, sides.tolerance), 1.0, scale), shift)


def _proportions(sides: Sides, pair: Pair, colours: Hashes) -> list[Proportion] | None:
    """As far as it takes to see each agent's expected return vary. None if the games differ by then."""
    constant = np.all(
        [
            ~game.outcomes.reward[:, agents].any(axis=0)
            for game, agents in zip(pair.tables, pair.agents, strict=True)
        ],
        axis=0,
    )
    agreement = Agreement(False, places := range(pair.places))
    fits = list(agreement.fits.values())
    for time, figures in enumerate(probes(pair, colours, sides.floating, sides.budget)):
        if agreement.misfit(figures, pair.drift[time]) is not None:
            return None
        if (constant | [fit.varies for fit in fits]).all():
            return fits
        if (
            time == OPENING
            and sides.exact
            and first_misfit(pair, colours, sides.exact, places, OPENING, sides.budget) is not None
        ):
            return None
    for game, agents in zip(pair.tables, pair.agents, strict=True):
        low, high = (bound[agents] for bound in game.return_bounds)
        if not (same(low, high, 0) | [fit.varies for fit in fits]).all():
            return None
    return fits
