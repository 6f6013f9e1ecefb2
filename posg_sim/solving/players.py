"""Whatever a user may give as an agent's policy, checked and fitted to a game."""

import sys
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.errors import InputError
from posg_sim.extensive.infosets import InformationSets, NamedInfosets
from posg_sim.formats.openspiel.reading import origin_of
from posg_sim.solving.controllers import unrolls_cheaply
from posg_sim.solving.games import Rules, agent_number, infosets_of
from posg_sim.solving.learned import FunctionMind, Learned, Observed
from posg_sim.solving.policy import Policy, TabularPolicy
from posg_solvers.sequence_form.form import Profile, Vector

Player: TypeAlias = "Learned | Policy | Literal['uniform']"
Lottery: TypeAlias = "list[tuple[float, Player]]"
Players: TypeAlias = "Player | Mapping[str, Player | Lottery]"
"""One player for all agents, or one for each by name."""

_SUM_TOLERANCE = 1e-6


def profile_of_players(
    infosets: Sequence[NamedInfosets], players: Mapping[int, Player], observed: Observed | None = None
) -> Profile:
    profile = [own.tree.uniform() for own in infosets]
    for agent, player in players.items():
        own = infosets[agent]
        if isinstance(player, Policy):
            profile[agent] = player._behaviour(own)
        elif callable(player):
            if observed is None or not isinstance(own, InformationSets):
                raise InputError(
                    "An OpenSpiel game takes a posg_sim.Policy, one of OpenSpiel's or 'uniform', not a "
                    f"{type(player).__name__}. posg_sim.load gives the game that environments play."
                )
            profile[agent] = FunctionMind(player, observed, agent).behaviour(own)
    return tuple(profile)


def players_by_agent(
    rules: Rules, players: Players, needed: Collection[int], observed: Observed | None = None
) -> dict[int, Player]:
    """The player of each agent in `needed`. A policy comes back as a `Policy` in this game's numbers."""
    by_name = players if isinstance(players, Mapping) else dict.fromkeys(rules.agents, players)
    for name, given in by_name.items():
        agent_number(rules, name)
        if isinstance(given, list) and by_name is players:
            _check_lottery(name, given)
        else:
            _check_player(name, given)
    if missing := [rules.agents[agent] for agent in needed if rules.agents[agent] not in by_name]:
        raise InputError(f"There is no policy for {', '.join(map(repr, missing))}.")
    fitted = cache(lambda policy: policy._for_game(rules) if isinstance(rules, Tables) else policy)

    def taken(player: "Player | Lottery", agent: int) -> Player:
        if isinstance(player, list):
            return _mixed([(chance, taken(one, agent)) for chance, one in player], rules, agent, observed)
        if _is_openspiels(player):
            player = _from_openspiel(player, rules, agent)
        return fitted(player) if isinstance(player, Policy) else player

    return {agent: taken(by_name[rules.agents[agent]], agent) for agent in needed}


def _check_player(name: str, player: object) -> None:
    if not (callable(player) or is_uniform(player) or isinstance(player, Policy) or _is_openspiels(player)):
        given = repr(player) if isinstance(player, str) else f"of type {type(player).__name__}"
        raise InputError(
            f"The policy for agent {name!r} is {given}. Give a Policy (such as solve(game).policy), "
            "a function from observation and mask to action probabilities, or 'uniform'."
        )


def _check_lottery(name: str, lottery: list[Any]) -> None:
    is_pairs = all(isinstance(one, tuple | list) and len(one) == 2 for one in lottery)
    chances = [float(one[0]) for one in lottery if is_pairs and isinstance(one[0], Real)]
    if (
        len(chances) < len(lottery)
        or not abs(sum(chances) - 1) <= _SUM_TOLERANCE
        or min(chances) < -_SUM_TOLERANCE
    ):
        raise InputError(
            f"The policy for agent {name!r} is of type list. A lottery for agent {name!r} is a list of "
            "(probability, policy) pairs, whose probabilities sum to 1."
        )
    for _, player in lottery:
        _check_player(name, player)


def _mixed(lottery: Lottery, rules: Rules, agent: int, observed: Observed | None) -> Policy:
    """Plays as one draw for the whole episode would (Kuhn's theorem)."""
    from posg_solvers.sequence_form.responses import behaviour_of, realization

    infosets = infosets_of(rules)
    tree = infosets[agent].tree
    plans = [
        chance * realization(tree, profile_of_players(infosets, {agent: player}, observed)[agent])
        for chance, player in lottery
    ]
    return _for_one_agent(infosets, agent, behaviour_of(tree, np.sum(plans, axis=0)))


def _for_one_agent(infosets: Sequence[NamedInfosets], agent: int, behaviour: Vector) -> Policy:
    profile = [behaviour if one == agent else own.tree.uniform() for one, own in enumerate(infosets)]
    return TabularPolicy(infosets, tuple(profile))


def _is_openspiels(player: object) -> bool:
    """Whoever holds one has imported its module. Some are callable, but not as a learner's function is."""
    modules = sys.modules.get("pyspiel"), sys.modules.get("open_spiel.python.policy")
    return any(module is not None and isinstance(player, module.Policy) for module in modules)


def _from_openspiel(player: Any, rules: Rules, agent: int) -> Policy:
    from posg_sim.solving.openspiel_bridge import PolicyForOpenSpiel, behaviour_of_openspiel
    from posg_sim.solving.openspiel_players import AskedPolicy

    if isinstance(player, PolicyForOpenSpiel) and isinstance(player.source, Policy):
        return player.source
    if isinstance(rules, Tables) and origin_of(rules) is None and not unrolls_cheaply(rules):
        return AskedPolicy(rules, player)
    infosets = infosets_of(rules)
    return _for_one_agent(infosets, agent, behaviour_of_openspiel(player, infosets, agent))


def is_uniform(player: object) -> bool:
    return isinstance(player, str) and player == "uniform"
