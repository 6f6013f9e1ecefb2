"""The two kinds of game that can be solved: ours, and OpenSpiel's as they are.

The environments use this module and must load neither numba nor OpenSpiel, so those are imported on use.
"""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

from posg_envs.tables import Tables
from posg_sim.base.errors import InputError
from posg_sim.base.validation import suggestion
from posg_sim.formats.openspiel.reading import is_openspiel, load_openspiel
from posg_sim.game.model import Game
from posg_solvers.dynamic.model import horizon_of

if TYPE_CHECKING:
    from posg_sim.extensive.factoring import FactoredForm
    from posg_sim.extensive.form import ExtensiveForm
    from posg_sim.extensive.infosets import NamedInfosets
    from posg_sim.formats.openspiel.sequence_form import OpenSpielForm

OpenSpiel: TypeAlias = Any  # one of pyspiel's untyped objects
AnyGame: TypeAlias = "Game | OpenSpiel"
Rules: TypeAlias = "Tables | OpenSpielForm"
Unrolled: TypeAlias = "ExtensiveForm | OpenSpielForm"


def rules_of(game: AnyGame) -> Rules:
    """Our games are not yet unrolled. An OpenSpiel game has no tables, so its tree is walked."""
    if isinstance(game, Game):
        return game.tables
    if is_openspiel(game):
        from posg_sim.formats.openspiel.sequence_form import walk

        return walk(load_openspiel(game) if isinstance(game, str) else game)
    raise InputError(f"Expected a game from posg_sim.load or pyspiel.load_game, not a {type(game).__name__}.")


def agent_number(rules: Rules, name: str) -> int:
    if name not in rules.agents:
        raise InputError(f"The game has no agent {name!r}. {suggestion(str(name), rules.agents)}")
    return rules.agents.index(name)


def choosers(tables: Tables) -> list[int]:
    """The agents who have a choice in some state."""
    return [agent for agent, legal_sets in enumerate(tables.legal_sets) if max(map(len, legal_sets)) > 1]


def check_max_steps(max_steps: int | None) -> None:
    if max_steps is not None and (not isinstance(max_steps, Integral) or max_steps < 1):
        raise InputError(f"max_steps must be a whole number of at least 1, not {max_steps!r}.")


def truncated(tables: Tables, max_steps: int | None) -> Tables:
    """As far as an environment with this option plays it."""
    return replace(tables, most_steps=max_steps) if max_steps and max_steps < horizon_of(tables) else tables


def unrolled(rules: Rules) -> Unrolled:
    from posg_sim.extensive.form import extensive_form

    return extensive_form(rules) if isinstance(rules, Tables) else rules


def factored(rules: Rules) -> "FactoredForm | None":
    """Where that is cheaper than unrolling. Raises `LimitError` if it is the better way, and too large."""
    from posg_sim.extensive.factoring import factored_if_cheaper

    return factored_if_cheaper(rules) if isinstance(rules, Tables) else None


def infosets_of(rules: Rules) -> "Sequence[NamedInfosets]":
    """By agent, from the cheaper form."""
    return (factored(rules) or unrolled(rules)).infosets
