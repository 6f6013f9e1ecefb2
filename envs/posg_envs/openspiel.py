"""The OpenSpiel view: a sequential game, which is the kind that most of OpenSpiel's algorithms need.

A chance node deals the start. In each step the agents who move do so in order, none seeing another's
move, and a chance node then draws the outcome. OpenSpiel has no discount, so rewards come discounted.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NoReturn

import numpy as np
import pyspiel

from posg_envs.encoding import Encoding, History
from posg_envs.rendering import frame
from posg_envs.sampling import START, Arrival, Sampler, history_of
from posg_envs.tables import NOTHING, WAIT, Outcomes, Shared, Tables

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)
_registered: dict[str, type["OpenSpielGame"]] = {}


def openspiel_game(tables: Tables) -> "OpenSpielGame":
    """The game, registered with OpenSpiel under a name that follows from its content."""
    name = f"posg_{re.sub('[^a-z0-9]+', '_', tables.name.lower()).strip('_')}_{_digest(tables)}"
    if name not in _registered:
        game_type, game_info = _description(tables, name)
        # OpenSpiel keeps its factories until Python has shut down, which only a class survives.
        attributes = {"game_type": game_type, "game_info": game_info, "sampler": Sampler(Encoding(tables))}
        _registered[name] = type(name, (OpenSpielGame,), attributes)
        pyspiel.register_game(game_type, _registered[name])
    return _registered[name]()


class OpenSpielGame(pyspiel.Game):  # type: ignore[misc]
    game_type: Any
    game_info: Any
    sampler: Sampler

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        super().__init__(self.game_type, self.game_info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling registers the game, so it works in another process too."""
        return openspiel_game, (self.sampler.tables,)

    def new_initial_state(self) -> "OpenSpielState":
        return OpenSpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.sampler.tables.horizon + 1

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer | None":
        if params:
            raise ValueError(f"This game's observers take no parameters, but got {params}.")
        if isinstance(iig_obs_type, dict):  # OpenSpiel's C++ passes the parameters first when it has no type
            iig_obs_type = None
        if iig_obs_type and iig_obs_type.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None  # a POSG has no public information: an observer sees for a single player
        remembers = iig_obs_type is not None and iig_obs_type.perfect_recall
        return _Observer(Encoding(self.sampler.tables, "history" if remembers else "latest", pad=True))


@dataclass(frozen=True, slots=True)
class _Node(Shared):
    """A state's whole content. It never changes, so a clone copies one reference."""

    player: int
    row: int  # with the moves of this step so far
    trail: tuple[Arrival, ...]
    rewards: tuple[float, ...]  # since a player last moved
    returns: tuple[float, ...]


class OpenSpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: OpenSpielGame) -> None:
        super().__init__(game)
        nothing = (0.0,) * game.num_players()
        self.node = _Node(_CHANCE, START, (), nothing, nothing)

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.get_game(), self.history())

    @property
    def _sampler(self) -> Sampler:
        sampler: Sampler = self.get_game().sampler
        return sampler

    def current_player(self) -> int:
        return self.node.player

    def is_terminal(self) -> bool:
        return self.node.player == _TERMINAL

    def rewards(self) -> list[float]:
        return list(self.node.rewards)

    def returns(self) -> list[float]:
        return list(self.node.returns)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(enumerate(self._sampler.probabilities(self.node.row)))

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.node.trail[-1].offsets[player][1])

    def _apply_action(self, action: int) -> None:
        node = self.node
        if node.player == _CHANCE:
            self.node = _after_chance(self._sampler, node, action)
            return
        if node.player == _TERMINAL or action not in node.trail[-1].offsets[node.player][1]:
            raise ValueError(f"Action {action} is not legal in this state.")
        now = node.trail[-1]
        row = node.row + now.offsets[node.player][1][action]
        nothing = (0.0,) * len(node.rewards)
        self.node = _Node(_next_player(now, node.player + 1), row, node.trail, nothing, node.returns)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"outcome {action}"
        names = self._sampler.tables.actions[player]
        return names[action] if action < len(names) else f"unused {action}"

    def __str__(self) -> str:
        frames = (frame(self._sampler.tables, step, now) for step, now in enumerate(self.node.trail))
        return "\n".join([*frames, f"history: {self.history()}"])


class KnownState(OpenSpielState):
    """Where the player must choose after a history. Asking for what it does not know raises `LookupError`."""

    def __init__(self, game: OpenSpielGame, player: int, history: History) -> None:
        super().__init__(game)
        blank, trail, action = game.sampler.idle_ending(0), [], WAIT
        for observation, legal_set, taken in history:
            offsets = "", dict.fromkeys(game.sampler.tables.legal_sets[player][legal_set], 0)
            known = {
                "actions": action,
                "observations": observation,
                "legal_sets": legal_set,
                "offsets": offsets,
            }
            own: dict[str, Any] = {name: {player: value} for name, value in known.items()}
            trail.append(replace(blank, **own))
            action = taken
        self.node = replace(self.node, player=player, trail=tuple(trail))

    def _hidden(self, *_: object) -> NoReturn:
        raise LookupError("in a long game, a state holds only what its player knows")

    history = history_str = full_history = move_number = serialize = _hidden
    rewards = returns = child = clone = apply_action = __str__ = __reduce__ = _hidden


def _replayed(game: OpenSpielGame, history: Sequence[int]) -> OpenSpielState:
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


def _next_player(now: Arrival, first: int) -> int:
    return next((agent for agent in range(first, len(now.legal_sets)) if now.legal_sets[agent]), _CHANCE)


def _after_chance(sampler: Sampler, node: _Node, place: int) -> _Node:
    tables, step = sampler.tables, len(node.trail)
    if not 0 <= place < len(tables.start if node.row == START else tables.outcomes_of(node.row)):
        raise ValueError(f"Outcome {place} is not possible in this state.")
    now = sampler.arrival(node.row, place, step == tables.horizon)
    weight = tables.discount ** max(step - 1, 0)
    paid = [weight * reward for reward in now.rewards.values()]
    rewards = tuple(map(sum, zip(node.rewards, paid, strict=True)))
    returns = tuple(map(sum, zip(node.returns, paid, strict=True)))
    if not now.over:
        return _Node(_next_player(now, 0), now.first_row, (*node.trail, now), rewards, returns)
    # Summing in another order may put a return one rounding past the bounds that the game declares.
    worst, best = tables.return_bounds
    returns = tuple(map(min, map(max, returns, worst.tolist()), best.tolist()))
    return _Node(_TERMINAL, node.row, (*node.trail, now), rewards, returns)


class _Observer:
    """Tensors are the padded environments' observations; strings hold the same facts by name."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self.tensor = np.zeros(encoding.sizes[0], np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: OpenSpielState, player: int) -> None:
        self.tensor[:] = self._encoding.features(player, history_of(state.node.trail, player))

    def string_from(self, state: OpenSpielState, player: int) -> str:
        tables, trail = self._encoding.tables, state.node.trail
        actions, observations = tables.actions[player], tables.observations[player]
        words = [_quoted(tables.agents[player])]
        for step in range(len(trail))[0 if self._encoding.remembers else -1 :]:
            now = trail[step]
            if now.actions[player] != WAIT:
                words.append(f"played {_quoted(actions[now.actions[player]])}")
            words.append(f"| {step}:")
            if now.observations[player] != NOTHING:
                words.append(f"saw {_quoted(observations[now.observations[player]])}")
            if legal := tables.legal_sets[player][now.legal_sets[player]]:
                words.append(f"may {','.join(_quoted(actions[action]) for action in legal)}")
        return " ".join(words)


def _quoted(name: str) -> str:
    """In quotes unless it is one word, so that no two histories read alike."""
    return name if name.isidentifier() else json.dumps(name)


def _description(tables: Tables, name: str) -> tuple[Any, Any]:
    agents = len(tables.agents)
    utility, utility_sum = _utility(tables)
    game_type = pyspiel.GameType(
        short_name=name,
        long_name=_quoted(tables.name),
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=utility,
        reward_model=pyspiel.GameType.RewardModel.REWARDS,
        max_num_players=agents,
        min_num_players=agents,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={},
    )
    worst, best = tables.return_bounds
    game_info = pyspiel.GameInfo(
        num_distinct_actions=max(map(len, tables.actions)),
        max_chance_outcomes=int(np.diff(tables.first_outcome).max(initial=len(tables.start))),
        num_players=agents,
        min_utility=float(worst.min()),
        max_utility=float(best.max()),
        utility_sum=utility_sum,
        max_game_length=tables.horizon * agents,
    )
    return game_type, game_info


def _utility(tables: Tables) -> tuple[Any, float | None]:
    """OpenSpiel's classes are about every single play, not about expectations."""
    kinds, reward = pyspiel.GameType.Utility, tables.outcomes.reward
    if len(tables.agents) == 1:
        return kinds.GENERAL_SUM, None
    totals = np.broadcast_to(reward.sum(axis=1, keepdims=True), reward.shape)
    least, most = replace(tables, outcomes=replace(tables.outcomes, reward=totals)).return_bounds
    rounding = 1e-12 * float(np.abs(tables.return_bounds).max())
    if most[0] - least[0] <= rounding:
        return (kinds.ZERO_SUM, 0.0) if abs(most[0]) <= rounding else (kinds.CONSTANT_SUM, float(most[0]))
    return kinds.IDENTICAL if (reward == reward[:, :1]).all() else kinds.GENERAL_SUM, None


def _digest(tables: Tables) -> str:
    digest = hashlib.sha256()
    for owner in (tables, tables.start, tables.outcomes):
        for value in (getattr(owner, field.name) for field in fields(owner)):
            if not isinstance(value, Outcomes):
                digest.update(value.tobytes() if isinstance(value, np.ndarray) else ascii(value).encode())
    return digest.hexdigest()[:12]
