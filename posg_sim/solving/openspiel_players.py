"""One of OpenSpiel's policies in a long game: it is asked as play goes, and nothing is unrolled."""

from collections.abc import Sequence

from posg_envs.openspiel import KnownState, openspiel_game
from posg_envs.tables import Tables
from posg_sim.extensive.infosets import NamedInfosets, Turn
from posg_sim.solving.games import OpenSpiel
from posg_sim.solving.openspiel_bridge import check_game, shares_in
from posg_sim.solving.policy import Policy
from posg_solvers.sequence_form.form import Vector


class AskedPolicy(Policy):
    def __init__(self, tables: Tables, theirs: OpenSpiel) -> None:
        self._rules, self._theirs, self._game = tables, theirs, openspiel_game(tables)
        check_game(theirs, self._game)

    def distribution(self, agent: int, history: Sequence[Turn]) -> dict[int, float]:
        legal = self._rules.legal_sets[agent][history[-1][1]]
        if len(legal) < 2:
            return dict.fromkeys(legal, 1.0)
        place = f"OpenSpiel's policy for {self._rules.agents[agent]!r}, at step {len(history)}"
        shares = shares_in(self._theirs, KnownState(self._game, agent, history), place)
        return dict(zip(legal, shares, strict=True))

    def _tables(self) -> Tables:
        return self._rules

    def _behaviour(self, own: NamedInfosets) -> Vector:
        return self._asked_at(own)  # it may have no answers for the other agents

    def _for_game(self, tables: Tables) -> Policy:
        return self if tables is self._rules else AskedPolicy(tables, self._theirs)
