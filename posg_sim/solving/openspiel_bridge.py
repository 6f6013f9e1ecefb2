"""Hand a policy to OpenSpiel or take one from it, or hand a game to OpenSpiel's own CFR+."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy as OpenSpielPolicy

from posg_envs.openspiel import OpenSpielGame, openspiel_game
from posg_envs.sampling import history_of
from posg_envs.tables import Tables
from posg_sim.base.errors import InputError
from posg_sim.extensive.infosets import InformationSets, NamedInfosets, Turn
from posg_sim.formats.openspiel.sequence_form import (
    OpenSpiel,
    OpenSpielInfosets,
    knowledge_in,
    refuse_if_large,
)
from posg_sim.solving.minds import Distribution
from posg_sim.solving.openspiel_origins import in_origin
from posg_sim.solving.policy_files import shares_of
from posg_solvers.sequence_form.anytime import Search
from posg_solvers.sequence_form.form import Profile, Vector

_WORK_PER_ENTRY = 2_000  # of one of OpenSpiel's iterations, in the units of our own


class _Locator:
    """The OpenSpiel game that has these infosets, and the one at which each of its states stands."""

    def __init__(self, infosets: Sequence[NamedInfosets], only: int | None = None) -> None:
        self.infosets, self._only, first = infosets, only, infosets[0]
        assert isinstance(first, OpenSpielInfosets | InformationSets)
        self.game = first.game if isinstance(first, OpenSpielInfosets) else openspiel_game(first.tables)

    def infoset(self, state: OpenSpiel, player: int) -> int:
        own = self.infosets[player]
        if isinstance(own, OpenSpielInfosets):
            return own.by_key[knowledge_in(self.game)(state)]
        assert isinstance(own, InformationSets)
        if (infoset := own.recall.infoset_at(history_of(state.node.trail, player))) is None:
            raise KeyError(state.information_state_string(player))
        return infoset

    def states(self) -> Iterator[tuple[int, int, OpenSpiel]]:
        """Each infoset, at least once, with its agent and a state in it; or those of the `only` agent."""
        refuse_if_large(self.game)
        stack = [self.game.new_initial_state()]
        while stack:
            state = stack.pop()
            player, actions = state.current_player(), state.legal_actions()
            if player >= 0 and len(actions) > 1 and self._only in (None, player):
                yield player, self.infoset(state, player), state
            if state.is_chance_node():
                actions = [action for action, chance in state.chance_outcomes() if chance > 0]
            stack += map(state.child, actions)


class PolicyForOpenSpiel(OpenSpielPolicy):  # type: ignore[misc]
    """`source` is the policy of ours that it stands for."""

    def __init__(
        self, game: OpenSpiel, shares: Callable[[OpenSpiel, int], list[float]], source: object
    ) -> None:
        self._shares, self.source = shares, source
        super().__init__(game, list(range(game.num_players())))

    def action_probabilities(self, state: OpenSpiel, player_id: int | None = None) -> dict[int, float]:
        player = state.current_player() if player_id is None else player_id
        legal = state.legal_actions(player)
        if len(legal) < 2:
            return dict.fromkeys(legal, 1.0)
        return dict(zip(legal, self._shares(state, player), strict=True))


def table_for_openspiel(infosets: Sequence[NamedInfosets], profile: Profile, source: object) -> OpenSpiel:
    locator = _Locator(infosets)
    return PolicyForOpenSpiel(locator.game, partial(_in_table, locator, profile), source)


def _in_table(locator: _Locator, profile: Profile, state: OpenSpiel, player: int) -> list[float]:
    infoset, first = locator.infoset(state, player), locator.infosets[player].tree.first
    return list(profile[player][first[infoset] : first[infoset + 1]].tolist())


def for_openspiel(tables: Tables, distribution: Distribution, source: object) -> OpenSpiel:
    """Nothing is unrolled."""
    return PolicyForOpenSpiel(openspiel_game(tables), partial(_after_history, distribution), source)


def _after_history(distribution: Distribution, state: OpenSpiel, player: int) -> list[float]:
    answer = distribution(player, [Turn(*turn) for turn in history_of(state.node.trail, player)])
    return [answer.get(action, 0.0) for action in state.legal_actions(player)]


def behaviour_of_openspiel(policy: OpenSpiel, infosets: Sequence[NamedInfosets], agent: int) -> Vector:
    """A game loaded from OpenSpiel takes a policy for the original, as well as one for its own view."""
    game = getattr(policy, "game", None)  # a policy in C++ does not say
    if not isinstance(game, OpenSpielGame) and (link := in_origin(infosets[agent])):
        try:
            return _asked(policy, _Locator([link[0]] * len(infosets), only=agent), agent)[link[1]]
        except InputError as error:
            if game is None:
                with suppress(InputError):
                    return _asked(policy, _Locator(infosets, only=agent), agent)
            raise error
    return _asked(policy, _Locator(infosets, only=agent), agent)


def _asked(policy: OpenSpiel, locator: _Locator, agent: int) -> Vector:
    own = locator.infosets[agent]
    check_game(policy, locator.game)
    behaviour, asked = own.tree.uniform(), set()
    for _, infoset, state in locator.states():
        if infoset not in asked:
            asked.add(infoset)
            place = f"OpenSpiel's policy for {own.name!r}, at {own.describe(infoset)!r}"
            behaviour[own.tree.sequences_of(infoset)] = shares_in(policy, state, place)
    return behaviour


def check_game(policy: OpenSpiel, ours: OpenSpiel) -> None:
    game: OpenSpiel = getattr(policy, "game", ours)
    if game.get_type().short_name != ours.get_type().short_name or (
        game.get_parameters() != ours.get_parameters()
    ):
        turns = game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
        advice = " Make it for pyspiel.convert_to_turn_based(game)." * turns
        raise InputError(f"OpenSpiel's policy is for {game}, and the game is {ours}.{advice}")


def shares_in(policy: OpenSpiel, state: OpenSpiel, place: str) -> list[float]:
    """The policy's answer, checked, in the order of the legal actions."""
    try:
        answer = policy.action_probabilities(state)
    except (LookupError, RuntimeError) as error:
        raise InputError(f"{place}: it has no answer ({error!r}). Is it for this game?") from None
    if not all(share >= 0 for share in answer.values()):
        raise InputError(f"{place}: {answer} are not probabilities.")
    play = {str(action): float(share) for action, share in answer.items() if share}
    return shares_of(play, list(map(str, state.legal_actions())), place)


def run_openspiel(search: Search, infosets: Sequence[NamedInfosets]) -> None:
    """OpenSpiel's C++ CFR+ does the iterations, and our best responses judge them."""
    form, locator = search.form, _Locator(infosets)
    if not locator.game.get_type().provides_information_state_string:
        raise InputError(f"OpenSpiel's CFR+ needs information states, and {locator.game} has none.")
    keys = {(agent, at): state.information_state_string(agent) for agent, at, state in locator.states()}
    game = locator.game
    if isinstance(infosets[0], InformationSets):  # C++ calling a game in Python is a hundred times slower
        game = pyspiel.load_game(f"cached_tree(game={game.get_type().short_name}())")
    solver, work = pyspiel.CFRPlusSolver(game), _WORK_PER_ENTRY * (form.entries + 1)
    while not search.is_over() and search.has_patience(work):
        for _ in range(search.burst(work, search.iterations)):
            solver.evaluate_and_update_policy()
            search.iterations += 1
            if search.goal.seconds_left == 0:
                break
        table = solver.tabular_average_policy().policy_table()
        profile = tuple(np.ones(tree.sequences) for tree in form.trees)
        for (agent, infoset), key in keys.items():
            first = form.trees[agent].first
            profile[agent][first[infoset] : first[infoset + 1]] = [share for _, share in sorted(table[key])]
        search.offer("openspiel", profile)
