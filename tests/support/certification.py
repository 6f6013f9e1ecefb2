"""Adversarial agents, random worlds and an independent judge of policies, for tests and the benchmark."""

import copy
import random

import numpy as np
from scipy.stats import binom

import posg_sim
from posg_sim.base.errors import InputError
from posg_sim.certification.agents import Believer
from posg_sim.certification.planning import dynamics_of
from posg_sim.certification.probing import FAMILIES, find_switches
from posg_sim.extensive.form import extensive_form
from posg_sim.extensive.infosets import Turn
from posg_sim.solving.policy import TabularPolicy
from tests.support.games import game_of, random_data
from tests.support.structure import changed_data

TACTICS = ("prefer a", "prefer b", "the worse", "at random")


def log_worths(goals, tries, queries, p):
    if goals == "exact":
        return binom.logpmf(queries, tries, p), binom.logpmf(queries + 1, tries, p)
    return binom.logcdf(queries, tries, p), binom.logsf(queries, tries, p)


def adversary(p, delta, goals, tactics, rng):
    """An agent that uses all the freedom that delta leaves it, with one of TACTICS for each transition."""

    def ask(which, tries, queries):
        a, b = log_worths(goals, tries, queries, p[which])
        may_a, may_b = a >= b + np.log1p(-delta), b >= a + np.log1p(-delta)
        wanted = np.choose(tactics[which], [False, True, b < a, rng.random(len(which)) < 0.5])
        return np.where(may_a & may_b, wanted, may_b)

    return ask


def probe_adversaries(p, tries, delta, goals, rng):
    """Estimate, low and high for each probability."""
    ask = adversary(p, delta, goals, rng.integers(len(TACTICS), size=len(p)), rng)
    return FAMILIES[goals].interval(find_switches(ask, len(p), tries, FAMILIES[goals]), tries, delta)


def error_bound(p, tries, delta):
    return 1 / (2 * (tries + 1)) + delta * p * (1 - p) / (1 - delta * np.maximum(p, 1 - p))


def interval_misses(seed, cases):
    """How many of these cases put p outside its interval, or the exact goals' estimate outside its bound."""
    rng = np.random.default_rng(seed)
    goals, tries = ("exact", "threshold")[seed % 2], int(rng.choice([1, 2, 3, 7, 20, 99, 100, 1000, 10_000]))
    delta = float(rng.choice([0, 0.01, 0.1, 0.5, 0.9, 0.999, rng.random()]))
    tiny, grid = 10.0 ** -rng.uniform(1, 15, cases), rng.integers(tries + 2, size=cases) / (tries + 1)
    p = np.choose(rng.integers(8, size=cases), [0.0, 1.0, tiny, 1 - tiny, grid, *rng.random((3, cases))])
    estimate, low, high = probe_adversaries(p, tries, delta, goals, rng)
    missed = (p < low - 1e-12) | (p > high + 1e-12)
    if goals == "exact":
        missed |= np.abs(estimate - p) > error_bound(p, tries, delta) + 1e-12
    return int(missed.sum())


def coins(chances):
    """One state for each coin. Tossing it leads to `heads` with its chance; rewards tell all apart."""
    states = [f"coin{at}" for at in range(len(chances))]
    rules = [
        {
            "state": state,
            "reward": {"tosser": at + 1},
            "outcomes": [{"p": p, "next": "heads"}, {"p": 1 - p, "next": "tails"}],
        }
        for at, (state, p) in enumerate(zip(states, chances, strict=True))
    ]
    return game_of(
        {
            "horizon": 2,
            "agents": {"tosser": {"actions": ["toss"]}},
            "states": [*states, "heads", "tails"],
            "terminal": ["tails"],
            "start": [{"p": 1 / len(states), "state": state} for state in states],
            "rules": [*rules, {"state": "heads", "next": "tails"}],
        }
    )


class GameSimulator:
    """A game behind the interface of a user's simulator."""

    def __init__(self, game, seed=0):
        self.tables, self.random = game.tables, random.Random(seed)
        rewards = game.tables.outcomes.reward
        self.reward_bounds = rewards.min(initial=0), rewards.max(initial=0)

    def reset(self):
        reply = self._drawn(self.tables.start, range(len(self.tables.start)))
        return {"state": reply["next"], "observe": reply["observe"]}

    def set_state(self, state):
        self.state = self.tables.states.index(state)

    def step(self, actions):
        tables = self.tables
        choices = zip(tables.agents, tables.actions, strict=True)
        joint = [names.index(actions[agent]) if agent in actions else -1 for agent, names in choices]
        return self._drawn(tables.outcomes, tables.outcomes_of(tables.row(self.state, joint)))

    def _drawn(self, outcomes, among):
        tables, (at,) = (
            self.tables,
            self.random.choices(among, outcomes.probability[among.start : among.stop]),
        )
        seen = zip(tables.agents, tables.observations, outcomes.observation[at].tolist(), strict=True)
        return {
            "next": tables.states[outcomes.state[at]],
            "observe": {agent: names[number] for agent, names, number in seen if number >= 0},
            "reward": dict(zip(tables.agents, outcomes.reward[at].tolist(), strict=True)),
        }


def wrong_verdict_rate(runs, samples, alpha, simulated=False):
    """The share of runs with any wrong verdict, in a world whose probabilities hug their intervals' ends."""
    model = coins([0.5] * 4)
    toss = next(entry for entry in posg_sim.certify(model, model).transitions if entry.state == "coin0")
    world = coins([toss.high + 1e-6, toss.low - 1e-6, toss.high - 1e-6, toss.low + 1e-6])

    def statuses(result):
        return {(entry.state, entry.next): entry.status for entry in result.transitions}

    truth, wrong = statuses(posg_sim.certify(model, world)), 0
    for seed in range(runs):
        sampled = GameSimulator(world, seed) if simulated else world
        found = statuses(posg_sim.certify(model, sampled, samples=samples, alpha=alpha, seed=seed))
        wrong += any(status not in ("undecided", truth[place]) for place, status in found.items())
    return wrong / runs


def planner(game):
    """An agent that believes a game."""
    return Believer(dynamics_of(game.tables))


def random_world(seed, **shape):
    return game_of(random_world_data(seed, **shape))


def random_world_data(seed, states=20, actions=5, successors=5, horizon=100_000):
    """One agent, no rewards, and random distributions over at most so many next states."""
    rng = np.random.default_rng(seed)
    rules = []
    for state in range(states):
        for action in range(actions):
            following = rng.choice(states, rng.integers(1, successors + 1), replace=False).tolist()
            chances = rng.dirichlet(np.ones(len(following))).tolist()
            outcomes = [{"p": p, "next": f"s{at}"} for at, p in zip(following, chances, strict=True)]
            rules.append({"state": f"s{state}", "actions": {"walker": f"a{action}"}, "outcomes": outcomes})
    return {
        "horizon": horizon,
        "agents": {"walker": {"actions": [f"a{action}" for action in range(actions)]}},
        "states": [f"s{state}" for state in range(states)],
        "start": [{"state": "s0"}],
        "rules": rules,
    }


def blurred(data, seed, blur):
    """A copy of a game's data with each probability scaled by up to this share."""
    rng, data = random.Random(seed), copy.deepcopy(data)
    for entries in [data["start"], *(rule["outcomes"] for rule in data["rules"])]:
        weights = [entry["p"] * (1 + rng.uniform(-blur, blur)) for entry in entries]
        for entry, weight in zip(entries, weights, strict=True):
            entry["p"] = weight / sum(weights)
    return data


def random_pair(seed):
    """A model and a world that differ in probabilities, and sometimes in next states and rewards."""
    data = random_data(seed, agents=1 + seed % 3, horizon=2 + seed % 2, states=2 + seed % 4)
    other = blurred(
        changed_data(data, seed, (0, 0, 1, 3)[seed // 3 % 4]), seed, (0.02, 0.06, 0.3)[seed // 12 % 3]
    )
    return game_of(other), game_of(data)


def random_policy(game, seed):
    rng, unrolled = np.random.default_rng(seed), extensive_form(game.tables)
    profile = []
    for tree in unrolled.form.trees:
        weights = rng.random(tree.sequences) ** 4 + 1e-9
        profile.append(weights / np.bincount(tree.infoset_of + 1, weights)[tree.infoset_of + 1])
    return TabularPolicy(unrolled.infosets, tuple(profile))


def values_in_world(policy, model, world, renaming):
    """By the model's agent, walking every play. Where the policy has no answer, the first action is taken."""
    own, tables = model.tables, world.tables
    seats = [tables.agents.index(renaming["agents"][agent]) for agent in own.agents]

    def numbers(sort, agent):
        names = renaming[sort][own.agents[agent]]
        ours, theirs = getattr(own, sort)[agent], getattr(tables, sort)[seats[agent]]
        return {-1: -1} | {theirs.index(image): ours.index(name) for name, image in names.items()}

    back = [(numbers("observations", agent), numbers("actions", agent)) for agent in range(len(seats))]

    def chance(agent, trail, action):
        (observations, actions), legal = back[agent], trail[-1][1]
        try:
            history = [
                Turn(
                    observations[seen],
                    own.legal_sets[agent].index(tuple(sorted(actions[a] for a in legal_set))),
                    actions[did],
                )
                for seen, legal_set, did in trail
            ]
            return policy.distribution(agent, history)[actions[action]] if legal else 1
        except (KeyError, ValueError, InputError):
            return not legal or action == legal[0]

    def arrive(outcomes, at, step, trails):
        state, total = outcomes.state[at], np.zeros(len(seats))
        now = [(int(outcomes.observation[at, seat]), tables.legal(state, seat)) for seat in seats]
        for row, joint in tables.rows(state) if step < tables.horizon else ():
            mine = [(agent, trails[agent], now[agent], joint[seat]) for agent, seat in enumerate(seats)]
            weight = np.prod([chance(agent, [*trail, (*turn, -1)], did) for agent, trail, turn, did in mine])
            later = [[*trail, (*turn, did)] for _, trail, turn, did in mine]
            for following in tables.outcomes_of(row) if weight else ():
                rest = tables.discount * arrive(tables.outcomes, following, step + 1, later)
                total += (
                    weight
                    * tables.outcomes.probability[following]
                    * (tables.outcomes.reward[following, seats] + rest)
                )
        return total

    start = tables.start
    values = sum(p * arrive(start, at, 0, [[] for _ in seats]) for at, p in enumerate(start.probability))
    return dict(zip(own.agents, values.tolist(), strict=True))


def gaps_and_bounds(seed, sampled=None):
    """(true gap, bound) for each agent of a random pair under a random policy, if there is a bound."""
    model, world = random_pair(seed)
    try:
        result = posg_sim.certify(model, world, delta=(0.1, 0.4)[seed % 2], samples=sampled, seed=seed)
    except InputError:
        return []
    region = result.region(random_policy(model, seed))
    if region.gap_bound is None:
        return []
    true = values_in_world(region.policy, model, world, result.renaming)
    return [(abs(true[agent] - region.values[agent]), region.gap_bound[agent]) for agent in model.agents]
