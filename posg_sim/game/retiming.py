"""Give a game that is already loaded another horizon, another discount or other values of its parameters."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from posg_sim.base.errors import GameError, InputError
from posg_sim.game.audit.auditing import game_from
from posg_sim.game.documents import GameDocument, Labels
from posg_sim.game.expressions import undeclared
from posg_sim.game.model import Game


def retimed(
    game: Game, horizon: float | None, discount: float | None, parameters: Mapping[str, float] | None = None
) -> Game:
    """Audited again, since a longer horizon may reach states that no rule covers.

    Parameters that the game does not have are passed over, so that one setting can serve several games.
    """
    own = game.parameters
    changed = {name: value for name, value in (parameters or {}).items() if own.get(name, value) != value}
    if horizon in (None, game.horizon) and discount in (None, game.discount) and not changed:
        return game
    if game._run_again:  # it was explored no further than its horizon, and may compute with its parameters
        again = game._run_again(horizon or game.horizon, discount or game.discount, own | changed)
        return replace(again, _source=game._source)
    document = GameDocument(spec_data(game), labels=labels_of(game))
    return replace(game_from(document, game.name, horizon, discount, changed), _document=game._document)


def explored_to(game: Game, horizon: float) -> Game:
    """The same game. If it is a program, it also has the rules that this horizon would reach, if it can."""
    if game._run_again and game.horizon < horizon < math.inf:
        with suppress(GameError):
            longer = replace(retimed(game, horizon, None), _run_again=None)
            return replace(retimed(longer, game.horizon, None), _source=game._source)
    return game


def spec_data(game: Game) -> dict[str, Any]:
    """Data that reads back as the game."""
    data = game.spec.model_dump()
    data["moves"] = {
        state: {agent: actions or game.spec.agents[agent].actions for agent, actions in movers.items()}
        for state, movers in game.spec.moves.items()
    }
    return data


def check_declared(parameters: Iterable[str], games: Iterable[Game]) -> None:
    """Raises `InputError` for a parameter that none of the games has."""
    declared = [name for game in games for name in game.parameters]
    for name in parameters:
        if name not in declared:
            raise InputError(undeclared(name, declared))


def labels_of(game: Game) -> Labels:
    tables = game.tables
    actions, observations = {}, {}
    for index, (agent, declared) in enumerate(game.spec.agents.items()):
        for name, label in zip(declared.actions, tables.action_labels[index], strict=True):
            actions[agent, name] = label
        for name, parts in zip(declared.observations, tables.observation_labels[index], strict=False):
            observations[agent, name] = "".join(parts)
    return Labels(dict(zip(tables.agents, tables.agent_labels, strict=True)), actions, observations)
