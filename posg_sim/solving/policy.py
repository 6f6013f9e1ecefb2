"""What every agent does, given what it knows: the interface, over a table or over controllers."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np

from posg_envs.tables import WAIT, Tables
from posg_sim.base.display import without_controls
from posg_sim.base.errors import InputError
from posg_sim.extensive.infosets import InformationSets, NamedInfosets, Turn
from posg_sim.solving import controller_files, packed_files, policy_files
from posg_sim.solving.controllers import controller_lines, unanswered
from posg_sim.solving.games import AnyGame, OpenSpiel, check_max_steps, infosets_of, rules_of, truncated
from posg_sim.solving.minds import ControllerMind, HistoryMind, Mind
from posg_sim.solving.policy_tables import Table, tables_for_policy
from posg_solvers.dynamic.controller import Controller
from posg_solvers.dynamic.model import horizon_of
from posg_solvers.sequence_form.form import Profile, Vector

AnyPolicyJson: TypeAlias = (
    policy_files.PolicyJson | controller_files.ControllersJson | packed_files.PackedJson
)

ROWS_SHOWN = 20


class Policy(ABC):
    """A distribution over the legal actions for everything that an agent can come to know.

    It comes from `solve`, `equilibria`, `best_response` or `Policy.load`, and fits any game with the same
    names and histories.
    """

    # An implementation gives the first two. The rest then works by unrolling, unless it knows a better way.

    @abstractmethod
    def distribution(self, agent: int, history: Sequence[Turn]) -> dict[int, float]:
        """Probabilities by action number, after a history of (observation, legal set, action) numbers."""

    @abstractmethod
    def _tables(self) -> Tables:
        """The game in whose numbers `distribution` speaks."""

    def _tabular(self) -> "TabularPolicy":
        infosets = infosets_of(self._tables())
        return TabularPolicy(infosets, tuple(map(self._asked_at, infosets)))

    def _asked_at(self, own: NamedInfosets) -> Vector:
        assert isinstance(own, InformationSets)
        shares = [1.0]
        for infoset in range(own.tree.infosets):
            answer = self.distribution(own.agent, own.history(infoset))
            shares += [answer.get(action, 0.0) for action in own.legal(infoset)]
        return np.array(shares)

    def _behaviour(self, own: NamedInfosets) -> Vector:
        """One agent's part, on any game's infosets. Raises `InputError` where it has no answer."""
        return self._tabular()._behaviour(own)

    def _for_game(self, tables: Tables) -> "Policy":
        """The same play, in the numbers of a game that may list the same names in another order."""
        infosets = infosets_of(tables)
        return TabularPolicy(infosets, profile_of(self, infosets))

    def _mind(self, agent: int) -> Mind:
        return HistoryMind(self._tables(), agent, self.distribution)

    def _minds_for(self, tables: Tables) -> list[Mind]:
        return list(map(self._for_game(tables)._mind, range(len(tables.agents))))

    def actor(self, env: Any, seed: int | None = None) -> Callable[[str], Any]:
        """A function from an agent's name to the action that it draws now in `env`; in a batch, an array.

        `env` is from `parallel_env`, `aec_env` or `batch_env`. In a batch, ask for the agent in every step.
        """
        from posg_sim.solving.acting import Actor

        return Actor(env, self._minds_for, seed)

    @classmethod
    def load(cls, path: str | os.PathLike[str], game: AnyGame) -> "Policy":
        """Read what `save` wrote. Raises `InputError` if the file is bad or does not cover the game."""
        rules = rules_of(game)
        with policy_files.opened(Path(path)) as document:
            if controller_files.holds_controllers(document):
                tables = tables_for_policy(rules)
                return ControllerPolicy(tables, *controller_files.controllers_from(document, tables))
            table = Table.from_json(document, rules)
            return TabularPolicy(table.infosets, table.profile)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `to_json`, gzipped if the name ends in .gz."""
        document = self.to_json()
        if "controllers" in document:
            controller_files.write_document(Path(path), cast(controller_files.ControllersJson, document))
        elif "packed" in document:
            packed_files.write_document(Path(path), cast(packed_files.PackedJson, document))
        else:
            policy_files.write_document(Path(path), document)

    def to_json(self) -> AnyPolicyJson:
        return self._tabular()._table.to_json()

    def to_openspiel(self, max_steps: int | None = None) -> OpenSpiel:
        """An `open_spiel.python.policy.Policy`. Its `game` is the OpenSpiel game that it plays.

        That game ends after `max_steps`, which is needed if play has no last step.
        """
        if max_steps is not None:
            check_max_steps(max_steps)
            return self._for_game(truncated(self._tables(), int(max_steps)))._in_openspiel()
        return self._in_openspiel()

    def _in_openspiel(self) -> OpenSpiel:
        from posg_sim.solving.openspiel_bridge import for_openspiel

        if self._tables().endless:
            raise InputError(
                f"Play in {self._tables().name} has no last step, and OpenSpiel needs one. Give max_steps."
            )
        return for_openspiel(self._tables(), self.distribution, self)

    def _lines(self, most: int | None) -> Iterator[str]:
        return self._tabular()._table.lines(most)

    def __str__(self) -> str:
        return "\n".join(map(without_controls, self._lines(ROWS_SHOWN)))


class TabularPolicy(Policy):
    def __init__(self, infosets: Sequence[NamedInfosets], profile: Profile) -> None:
        self._infosets, self._profile, self._table = infosets, profile, Table(infosets, profile)

    def distribution(self, agent: int, history: Sequence[Turn]) -> dict[int, float]:
        return self._table.distribution(agent, history)

    def _tables(self) -> Tables:
        return self._table.ours(0).tables

    def _tabular(self) -> "TabularPolicy":
        return self

    def _in_openspiel(self) -> OpenSpiel:
        from posg_sim.solving.openspiel_bridge import table_for_openspiel

        return table_for_openspiel(self._infosets, self._profile, self)

    def _behaviour(self, own: NamedInfosets) -> Vector:
        return self._table.behaviour(own)

    def __repr__(self) -> str:
        agents = tuple(own.name for own in self._infosets)
        count = sum(own.tree.infosets for own in self._infosets)
        return f"Policy({self._infosets[0].game_name!r}, agents={agents}, information_sets={count})"


class ControllerPolicy(Policy):
    """A finite memory for each agent, whose size need not grow with the horizon.

    `names` gives, for each agent, words for when it is in each node. `horizon` is the most steps that the
    policy is meant for.
    """

    def __init__(
        self,
        tables: Tables,
        controllers: Sequence[Controller],
        names: Sequence[controller_files.NodeNames] | None = None,
        horizon: float = math.inf,
    ) -> None:
        self._rules, self._controllers, self._horizon = tables, tuple(controllers), horizon
        self._names = names or [None] * len(controllers)

    def distribution(self, agent: int, history: Sequence[Turn]) -> dict[int, float]:
        own, node, action = self._controllers[agent], 0, WAIT
        for observation, legal_set, taken in history:
            node, action = own.next_node(node, action, observation, legal_set), taken
        return self._in_node(agent, len(history) - 1, node, history[-1][1])

    def _in_node(self, agent: int, step: int, node: int, legal_set: int) -> dict[int, float]:
        legal = self._rules.legal_sets[agent][legal_set]
        if len(legal) < 2:
            return dict.fromkeys(legal, 1.0)
        if (shares := self._controllers[agent].probabilities(step, node, legal_set)) is None:
            raise unanswered(self._rules, agent, self._controllers[agent], f"at step {step + 1}")
        return dict(zip(legal, shares.tolist(), strict=True))

    def _tables(self) -> Tables:
        return self._rules

    def _mind(self, agent: int) -> ControllerMind:
        return ControllerMind(self._rules, agent, self._controllers[agent])

    def _behaviour(self, own: NamedInfosets) -> Vector:
        if not isinstance(own, InformationSets):
            return super()._behaviour(own)
        return self._for_game(own.tables)._mind(own.agent).behaviour(own)

    def _for_game(self, tables: Tables) -> "ControllerPolicy":
        if tables is self._rules:
            return self
        numbering = attrgetter("agents", "actions", "observations", "legal_sets")
        if numbering(tables) == numbering(self._rules) and horizon_of(tables) <= self._horizon:
            return ControllerPolicy(tables, self._controllers, self._names, self._horizon)
        return ControllerPolicy(tables, *controller_files.controllers_from(self.to_json(), tables))

    def to_json(self) -> controller_files.ControllersJson:
        return controller_files.document_of(self._rules, self._controllers, self._names, self._horizon)

    def _lines(self, most: int | None) -> Iterator[str]:
        for agent, (own, names) in enumerate(zip(self._controllers, self._names, strict=True)):
            yield from controller_lines(self._rules, agent, own, names, most)

    def __repr__(self) -> str:
        nodes = sum(own.nodes for own in self._controllers)
        return f"Policy({self._rules.name!r}, agents={self._rules.agents}, nodes={nodes})"


def profile_of(policy: Policy, infosets: Sequence[NamedInfosets]) -> Profile:
    """The policy on a game's infosets, matched by name. Raises `InputError` where it has no answer."""
    return tuple(map(policy._behaviour, infosets))
