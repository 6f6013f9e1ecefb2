"""Where equilibria cannot all be listed, look for one more that does not carry over.

An equilibrium stays one while play off its path changes, until some deviation starts to pay. If two games
differ off the path, that edge lies at different places in them. So the threats are first led through a
terminal history at which the games differ, and then moved to the edge: along a line, or by a linear program.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

import numpy as np

from posg_sim.base.arrays import Indices
from posg_sim.base.tolerance import same_classes
from posg_sim.comparison.counterfactuals import balanced, conditionals, sum_below, terminal_probabilities
from posg_sim.comparison.links import Alignment, Link
from posg_sim.comparison.transfer.carrying import carry, sequence_chances
from posg_sim.comparison.transfer.off_path_lp import best_threats
from posg_sim.comparison.transfer.precision import grain, return_terms
from posg_sim.extensive.form import ExtensiveForm, once_per_form
from posg_solvers.equilibria.nash.plans import Mask
from posg_solvers.sequence_form.form import Profile, Treeplex, Vector
from posg_solvers.sequence_form.responses import (
    behaviour_of,
    best_response,
    best_values,
    gains,
    gradient,
    plans_of,
)

_MOST_PROBES = 48
_MOST_TRIES = 120
_ENTRIES_OVER_ALL_PROBES = 200_000
_HALVINGS = 30
_TREMBLE = 1e-6
_EXACT = 1e-11  # of an agent's grain


def edge_equilibria(alignment: Alignment, known: Sequence[Profile]) -> Iterator[Profile]:
    """Equilibria of the source, each checked by best responses. All profiles are in the source's terms."""
    game, rng = alignment.games[0], np.random.default_rng(0)
    terminals = _terminals_in_order(game)
    suspicion = _suspicion(alignment, rng)[terminals]
    for _ in range(min(_MOST_PROBES, _ENTRIES_OVER_ALL_PROBES // game.form.entries) if known else 0):
        terminal = rng.choice(terminals, p=suspicion / suspicion.sum())
        start = max(rng.choice(len(known), 4), key=lambda index: _nearness(game, known[index], terminal))
        profile = known[start]
        on_path = _on_path(game, profile)
        if all(own.all() for own in on_path) or not _is_equilibrium(game, profile):
            continue
        for aim in (terminal, _tempting_terminal(game, rng)):
            threats = tuple(
                np.where(kept, behaviour, _aimed(tree, _path(tree, int(sequence)), behaviour))
                for kept, behaviour, tree, sequence in zip(
                    on_path, profile, game.form.trees, game.form.sequences[:, aim], strict=True
                )
            )
            share = _farthest(game, profile, threats)
            if share > 0:
                yield _blend(game, profile, threats, share)
            profile = _blend(game, profile, threats, share * 0.9)


def tempting_equilibria(alignment: Alignment, known: Sequence[Profile]) -> Iterator[Profile]:
    """Equilibria of the source, with threats that make a deviation in the target pay as much as it can."""
    source, rng = alignment.games[0], np.random.default_rng(0)
    terminals = _terminals_in_order(alignment.games[1])
    suspicion = _suspicion(alignment.flipped(), rng)[terminals].round(9)
    paths = {terminal_probabilities(source, profile).round(9).tobytes(): profile for profile in known}
    starts = [(profile, _on_path(source, profile)) for profile in paths.values()]
    starts = [(profile, on_path) for profile, on_path in starts if not all(own.all() for own in on_path)]
    every_try = (
        (profile, int(terminal), links)
        for terminal in terminals[np.argsort(-suspicion, kind="stable")]
        for profile, on_path in starts
        for links in permutations(alignment.links, 2)
        if not on_path[links[1].agents[0]].all()
    )
    tries = list(islice(every_try, min(_MOST_TRIES, _ENTRIES_OVER_ALL_PROBES // source.form.entries)))
    for abetted in (False, True) if len(alignment.links) > 2 else (False,):
        for profile, terminal, (deviator, threatener) in tries:
            start = _abetting(source, profile, deviator, threatener) if abetted else profile
            found = _most_tempting(alignment, start, terminal, deviator, threatener)
            if found and _is_equilibrium(source, found):
                yield found


def _abetting(game: ExtensiveForm, profile: Profile, deviator: Link, threatener: Link) -> Profile:
    """Off the path all the others do what suits the deviator, so that the threatener alone deters it."""
    form, tempted, on_path = game.form, deviator.agents[0], _on_path(game, profile)
    plans, changed = plans_of(form, form.uniform()), list(profile)
    for agent in set(game.choosers) - {tempted, threatener.agents[0]}:
        tree = form.trees[agent]
        chosen = best_values(tree, gradient(form, plans, agent, game.unit_payoffs[tempted]).round(12))[1]
        kindest = _aimed(tree, np.isin(np.arange(tree.sequences), chosen), profile[agent])
        changed[agent] = np.where(on_path[agent], profile[agent], kindest)
    return tuple(changed)


def _most_tempting(
    alignment: Alignment, profile: Profile, terminal: int, deviator: Link, threatener: Link
) -> Profile | None:
    """All head for the target's terminal history, and one deters the deviator no more than it must."""
    source, target = alignment.games
    on_path, aimed = _on_path(source, profile), list(profile)
    aims = target.form.sequences[:, terminal]
    if not on_path[deviator.agents[0]][1:].any():
        return None
    for link in alignment.links:
        agent, other = link.agents
        if link is not deviator:
            wanted = link.sequences[_path(target.form.trees[other], aims[other])[link.sequences[:, 1]], 0]
            path = np.isin(np.arange(len(profile[agent])), wanted)
            heading = _aimed(source.form.trees[agent], path, profile[agent])
            aimed[agent] = np.where(on_path[agent], profile[agent], heading)
    carried, tempted = list(carry(alignment, tuple(aimed)).profile), deviator.agents[1]
    tree = target.form.trees[tempted]
    # The threat is yet to be chosen, so the deviator needs a good answer to each.
    trembling = _blend(target, tuple(carried), target.form.uniform(), _TREMBLE)
    answer = best_response(target.form, trembling, tempted)[1]
    carried[tempted] = _aimed(tree, _path(tree, aims[tempted]), answer)
    agent, other = threatener.agents
    worth = gradient(target.form, plans_of(target.form, tuple(carried)), other, target.unit_payoffs[tempted])
    objective = np.bincount(
        threatener.sequences[:, 0], worth[threatener.sequences[:, 1]], len(profile[agent])
    )
    return best_threats(source, tuple(aimed), agent, on_path[agent], objective.astype(np.float64))


def _on_path(game: ExtensiveForm, profile: Profile) -> list[Mask]:
    """[agent] (sequences,) those of the infosets that play reaches."""
    return [
        np.append(True, np.bincount(tree.infoset_of[1:], chances[1:])[tree.infoset_of[1:]] > 0)
        for tree, chances in zip(game.form.trees, sequence_chances(game, profile), strict=True)
    ]


def _suspicion(alignment: Alignment, rng: np.random.Generator) -> Vector:
    """(terminals,) high where what agents face on the way differs most between the games."""
    source, target = alignment.games
    mixed = {agent: rng.random(source.form.trees[agent].sequences) for agent in source.choosers}
    profile = tuple(
        balanced(tree, mixed.get(agent, np.ones(1))) for agent, tree in enumerate(source.form.trees)
    )
    ours, theirs = conditionals(source, profile), conditionals(target, carry(alignment, profile).profile)
    paid = np.array([link.agents for link in alignment.links]).T
    suspicion = np.zeros(source.form.entries)
    for link in alignment.links:
        (agent, other), (sequences, other_sequences) = link.agents, link.sequences.T
        one = ours.advantage[agent][sequences][:, paid[0]]
        two = theirs.advantage[other][other_sequences][:, paid[1]]
        ratio = [
            np.median(a[b != 0] / b[b != 0]) if b.any() else 1.0
            for a, b in zip(one.T, two.round(12).T, strict=True)
        ]
        infosets = link.infosets[link.pair_of]
        reach_gap = np.log(
            ours.reach[agent][infosets[:, 0]] / theirs.reach[other][infosets[:, 1]].clip(1e-300)
        )
        gaps = np.ones(source.form.trees[agent].sequences)
        gaps[0], gaps[sequences] = 0, np.abs(one - two * ratio).max(axis=1) + np.abs(reach_gap).clip(0, 1)
        suspicion += gaps[source.form.sequences[agent]]
    return np.asarray((suspicion / max(suspicion.max(), 1e-6)) ** 8 + 1e-9)


def _nearness(game: ExtensiveForm, profile: Profile, terminal: int) -> int:
    """How many of the choices that lead to the terminal history are played."""
    chances = sequence_chances(game, profile)
    return sum(
        int(np.count_nonzero(_path(tree, int(sequence)) & (own > 0)))
        for tree, sequence, own in zip(
            game.form.trees, game.form.sequences[:, terminal], chances, strict=True
        )
    )


def _tempting_terminal(game: ExtensiveForm, rng: np.random.Generator) -> int:
    returns = game.returns[rng.choice(game.choosers)]
    return int(max(rng.choice(_terminals_in_order(game), 4), key=lambda own: float(f"{returns[own]:.9g}")))


@once_per_form
def _terminals_in_order(game: ExtensiveForm) -> Indices:
    agents = game.choosers
    ranks = [same_classes(game.returns[agent], terms=return_terms(game)[agent]) for agent in agents]
    return np.lexsort([*ranks, *game.form.sequences[agents]])


def _path(tree: Treeplex, sequence: int) -> np.ndarray:
    return sum_below(tree, np.arange(tree.sequences) == sequence) > 0


def _aimed(tree: Treeplex, path: Mask, behaviour: Vector) -> Vector:
    """The behaviour, changed to play these sequences for certain."""
    return behaviour_of(tree, np.where(np.isin(tree.infoset_of, tree.infoset_of[path]), path, behaviour))


def _blend(game: ExtensiveForm, start: Profile, end: Profile, share: float) -> Profile:
    plans = zip(game.form.trees, plans_of(game.form, start), plans_of(game.form, end), strict=True)
    return tuple(behaviour_of(tree, one + share * (other - one)) for tree, one, other in plans)


def _is_equilibrium(game: ExtensiveForm, profile: Profile) -> bool:
    return bool((gains(game.form, profile) <= _EXACT * grain(game) + game.rounding).all())


def _farthest(game: ExtensiveForm, start: Profile, end: Profile) -> float:
    """How far towards `end` the blend is still an equilibrium, when a little further it is not."""
    low, high = 0.0, 1.0
    if _is_equilibrium(game, end):
        return high
    if not _is_equilibrium(game, _blend(game, start, end, 1e-4)):
        return low
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if _is_equilibrium(game, _blend(game, start, end, middle)):
            low = middle
        else:
            high = middle
    return low
