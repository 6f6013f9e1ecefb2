"""Build a game from Python functions over structured states, by exploring what play can reach."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from posg_sim.base import limits
from posg_sim.base.documents import Place, as_mapping, path_text
from posg_sim.base.errors import Finding, GameError, Severity, finding_at
from posg_sim.base.validation import suggestion
from posg_sim.game.audit.auditing import game_from
from posg_sim.game.documents import GameDocument
from posg_sim.game.explorer import Explorer, call_of_step
from posg_sim.game.model import Game

LIMITS = {
    limit.name: limit for limit in (limits.AGENTS, limits.STATES, limits.JOINT_ACTIONS, limits.OUTCOMES)
}


def build(
    agents: Mapping[str, Iterable[Hashable]],
    start: Any,
    step: Callable[[Any, dict[str, Any]], Any],
    horizon: float,
    *,
    moves: Callable[[Any], Iterable[str] | Mapping[str, Iterable[Hashable]]] | None = None,
    terminal: Callable[[Any], bool] | None = None,
    sees: Mapping[str, Iterable[str]] | None = None,
    discount: float = 1,
    name: str = "",
    description: str = "",
) -> Game:
    """A game whose states, actions and observations are any hashable values. Raises `GameError`.

    `agents` maps each agent to all its actions. `step(state, actions)` gets the movers' actions by agent,
    and returns the next state, or an outcome, or a list of either. An outcome is a dict with any of `p`,
    `next`, `observe` and `reward`, as in a game file. If no entry of a list has `p`, all are equally
    likely. `start` is likewise a state, a dict of `p`, `state` and `observe`, or a list of either.

    `moves(state)` gives the agents who move, or maps each to its legal actions; by default all move.
    `terminal(state)` ends play. `sees` maps an agent to those whose actions it is shown.

    >>> def step(pile, actions):
    ...     return {"next": pile + actions["saver"], "reward": {"saver": pile}}
    >>> build({"saver": [0, 1]}, 0, step, horizon=2).states
    ('0', '1', '2')
    """
    check_horizon(horizon)
    explorer = Explorer({name: limit.value for name, limit in LIMITS.items()})
    given = {"agents": agents, "start": start, "step": step, "moves": moves, "terminal": terminal}
    try:
        data = explorer.explore(given | {"sees": sees}, horizon)
    except Exception as error:
        if explorer.fault:
            raise GameError([explorer_finding(explorer.where, LIMITS, **explorer.fault)]) from None
        error.add_note(f"posg_sim.build was calling {explorer.where}")  # the error is the user's own
        raise
    frame = {"name": name, "description": description, "horizon": horizon, "discount": discount}
    return game_from(Explored(frame | data), "game")


def check_horizon(horizon: Any) -> None:
    if isinstance(horizon, Integral) and int(horizon) >= 1:
        limits.HORIZON.check(int(horizon))
    elif horizon != math.inf:
        message = f"This must be a whole number from 1, or math.inf, not {horizon!r:.60}."
        raise GameError([Finding("out_of_range", "error", "horizon", message)])


def explorer_finding(
    where: str,
    held_to: Mapping[str, limits.Limit],
    code: str,
    message: str,
    guess: tuple[str, list[str]] | None,
) -> Finding:
    """An explorer's `fault` in words."""
    if code == "too_large" and message in held_to:
        return finding_at(None, code, f"The game has {held_to[message].explain()}.")
    return Finding(code, "error", where, f"{message} {suggestion(*guess)}" if guess else message)


@dataclass(frozen=True)
class Explored(GameDocument):
    """Places a finding at the call that gave the rule."""

    def finding(self, place: Place, code: str, message: str, severity: Severity = "error") -> Finding:
        found = super().finding(place, code, message, severity)
        if place[:1] == ("rules",) and len(place) > 1:
            rule = as_mapping(self.data["rules"][place[1]])
            parts = [call_of_step(rule.get("state"), rule.get("actions")), path_text(place[2:])]
            return replace(found, where=", ".join(filter(None, parts)))
        return found
