"""Players with a finite memory as controllers, and their exact returns."""

from collections.abc import Iterator, Mapping

import numpy as np

from posg_envs.tables import WAIT, Tables
from posg_sim.base.arrays import Flags, Floats, Indices, grouped, spans
from posg_sim.base.errors import LimitError
from posg_sim.extensive.walk import outcomes_and_start
from posg_sim.solving.controllers import CONTROLLER_SIZE, controller_returns
from posg_sim.solving.learned import FunctionMind, Observed
from posg_sim.solving.minds import ControllerMind, Mind, Told
from posg_sim.solving.players import Player, is_uniform
from posg_sim.solving.policy import ControllerPolicy, Policy, TabularPolicy
from posg_solvers.dynamic.controller import ANY, Controller
from posg_solvers.dynamic.model import offsets


class Cast:
    """The player of each agent in one game. An agent who is left out never has a choice."""

    def __init__(self, observed: Observed, players: Mapping[int, Player]) -> None:
        self.tables, self.observed = observed.tables, observed
        self.players = [players.get(agent, "uniform") for agent in range(len(self.tables.agents))]
        self._controllers: dict[int, Controller] = {}

    def is_finite(self, agent: int) -> bool:
        player = self.players[agent]
        if isinstance(player, Policy):
            return isinstance(player, ControllerPolicy)
        return is_uniform(player) or not self.observed.encoding.remembers

    @property
    def all_finite(self) -> bool:
        return all(map(self.is_finite, range(len(self.players))))

    @property
    def has_table(self) -> bool:
        """Then the game has been unrolled already."""
        return any(isinstance(one, TabularPolicy) for one in self.players)

    def controller(self, agent: int) -> Controller:
        """For an agent whose memory `is_finite`."""
        if agent not in self._controllers:
            if isinstance(player := self.players[agent], ControllerPolicy):
                self._controllers[agent] = player._controllers[agent]
            elif callable(player):
                self._controllers[agent] = _tabulated(FunctionMind(player, self.observed, agent))
            else:
                self._controllers[agent] = Controller.uniform(self.tables, agent)
        return self._controllers[agent]

    def controllers(self) -> list[Controller]:
        return list(map(self.controller, range(len(self.players))))

    def minds(self) -> list[Mind]:
        return list(map(self._mind, range(len(self.players))))

    def _mind(self, agent: int) -> Mind:
        if isinstance(player := self.players[agent], Policy):
            return player._mind(agent)
        if self.is_finite(agent):
            return ControllerMind(self.tables, agent, self.controller(agent))
        assert callable(player)
        return FunctionMind(player, self.observed, agent)

    def returns(self) -> Floats:
        """Exact, if `all_finite`."""
        if self.tables.endless or any(isinstance(player, Policy) for player in self.players):
            return controller_returns(self.tables, self.controllers())
        return _reactive_returns(self.tables, self.controllers())


def signals_of(tables: Tables, agent: int) -> Indices:
    """For each of `outcomes_and_start`: the agent's last action, observation and next legal set."""
    draws = outcomes_and_start(tables)
    action = np.append(tables.row_actions[tables.outcome_row, agent], np.full(len(tables.start), WAIT))
    return np.column_stack([action, draws.observation[:, agent], tables.legal_set[draws.state, agent]])


def _possible(tables: Tables, signal: Indices) -> Iterator[Flags]:
    """By step, the signals that some play gives. Without a horizon the clock stands still: all at once."""
    state, origin = outcomes_and_start(tables).state, tables.dynamics.origin
    drawn = np.arange(len(signal)) >= len(origin)
    if tables.endless:
        drawn[:] = True
    before = flags = None
    for _ in range(tables.most_steps or 1):
        if before is not drawn:
            flags, before = np.bincount(signal, drawn) > 0, drawn
            reached = np.bincount(state, drawn, len(tables.states)) > 0
            later = np.append(reached[origin], np.zeros(len(tables.start), np.bool_))
            drawn = drawn if np.array_equal(later, drawn) else later
        assert flags is not None
        yield flags


def _tabulated(mind: FunctionMind) -> Controller:
    """A function of the latest step, asked once about each thing that it can be shown."""
    tables, every = mind.tables, signals_of(mind.tables, mind.agent)
    example, signal = grouped(*every.T)
    signals, steps = every[example], tables.most_steps or 1
    if steps * len(signals) * mind.legal.shape[1] > CONTROLLER_SIZE.value:
        raise LimitError(f"The policy's answers would be {CONTROLLER_SIZE.explain()}.")
    asked = np.array(list(_possible(tables, signal))) & (mind.options[signals[:, 2]] > 1)
    if not (used := asked.any(axis=0)).any():
        return Controller.uniform(tables, mind.agent)
    signals, asked = signals[used], asked[:, used]
    chances, (step, which) = np.zeros((*asked.shape, mind.legal.shape[1])), asked.nonzero()
    for begin in range(0, len(step), mind.most_at_once):
        part = slice(begin, begin + mind.most_at_once)
        told = Told(step[part], *signals[which[part]].T)
        chances[step[part], which[part]] = mind.chances(mind.after(mind.blank(len(told.step)), told), told)
    # Where a signal cannot come, repeating a neighbouring answer lets steps and signals merge.
    latest = np.maximum.accumulate(np.where(asked, np.arange(steps)[:, None], asked.argmax(axis=0)), axis=0)
    chances = chances[latest, np.arange(len(signals))]
    nodes: dict[tuple[int, bytes], int] = {}
    node = np.array(
        [
            nodes.setdefault((legal_set, chances[:, one].tobytes()), len(nodes))
            for one, legal_set in enumerate(signals[:, 2].tolist())
        ]
    )
    kept = grouped(node)[0]
    edges = np.column_stack([np.full(len(signals), ANY), signals])
    return controller_of(mind, edges, node, signals[kept, 2], chances[:, kept], np.arange(steps))


def controller_of(
    mind: Mind, edges: Indices, target: Indices, legal_set: Indices, chances: Floats, first_step: Indices
) -> Controller:
    """Each node has one legal set, and `chances` is (stages, nodes, actions). Equal stages become one."""
    choosing = np.flatnonzero(mind.options[legal_set] > 1)
    play = chances[:, choosing][:, mind.legal[legal_set[choosing]]]
    new = np.append(True, (play[1:] != play[:-1]).any(axis=1))
    choices, first = (
        np.column_stack([choosing, legal_set[choosing]]),
        offsets(mind.options[legal_set[choosing]]),
    )
    return Controller(edges, target, choices, first, play[new], first_step[new])


def _reactive_returns(tables: Tables, controllers: list[Controller]) -> Floats:
    """For controllers whose edges ignore the node, and who have an answer wherever play can lead.

    Their nodes are forgotten once they have moved, so chance is followed once for a row and not once for each
    combination of nodes, as in a chain.
    """
    draws, agents = outcomes_and_start(tables), range(len(controllers))
    nodes = [
        own.next_nodes(np.column_stack([np.zeros(len(draws), np.int64), signals_of(tables, agent)]))
        for agent, own in enumerate(controllers)
    ]
    example, arrival = grouped(draws.state, *nodes)
    state = draws.state[example].astype(np.int64)
    sizes = np.diff(tables.first_row)[state]
    if sizes.sum() * (2 + len(controllers)) > CONTROLLER_SIZE.value:
        raise LimitError(f"Following the agents' memories needs {CONTROLLER_SIZE.explain()}.")
    row, owner = spans(tables.first_row, state), np.arange(len(state)).repeat(sizes)
    slots = []
    for agent, own in enumerate(controllers):
        legal_set = tables.legal_set[state, agent]
        choice = own.choices_at(np.column_stack([nodes[agent][example], legal_set]))[owner]
        place = ControllerMind(tables, agent, own).legal.cumsum(axis=1) - 1
        slot = own.first[choice] + place[legal_set[owner], tables.row_actions[row, agent]]
        slots.append(np.where(choice < 0, -1, slot))
    count, visits = len(tables.outcomes), np.zeros(len(tables.row_state))
    mass = np.bincount(arrival[count:], tables.start.probability, len(state))
    stages, weight = None, np.ones(len(row))
    for step in range(tables.horizon):
        if stages != (stages := [own.stage(step) for own in controllers]):
            shares = [np.append(controllers[one].play[stages[one]], 1.0)[slots[one]] for one in agents]
            weight = np.prod(shares, axis=0)
        played = np.bincount(row, mass[owner] * weight, len(visits))
        if not played.any():
            break
        visits += played
        onward = tables.discount * played[tables.outcome_row] * tables.outcomes.probability
        mass = np.bincount(arrival[:count], onward, len(state))
    returns: Floats = (visits[tables.outcome_row] * tables.outcomes.probability) @ tables.outcomes.reward
    return returns
