"""Seeded games that go on and on, with rewrites and changes that keep them finite-state."""

import pickle
import random
from itertools import product

import posg_sim
from tests.support import rewrites
from tests.support.games import random_data
from tests.support.rewrites import rules_of

FAMILIES = ("noisy", "noisy", "seen", "sparse")
DEEP = 50
_MOST_RULES_DELAYED = 12  # since each is written out again for every step


def deepcopy(data):
    """Several times as fast as the one in `copy`."""
    return pickle.loads(pickle.dumps(data))


def long_data(seed, horizon=100):
    """One to three agents, with noisy sensors, or who also see each other; or who wait and see little."""
    rng, family, agents = random.Random(f"long {seed}"), FAMILIES[seed % len(FAMILIES)], 1 + seed % 3
    if family == "sparse":
        return random_data(rng.random(), agents, horizon) | {"discount": 1}
    names, states = [f"agent{i}" for i in range(agents)], [f"state{i}" for i in range(rng.randint(2, 4))]
    actions = [f"act{i}" for i in range(rng.choice([2, 3]) if agents < 3 else 2)]

    def outcomes(done):
        weights = [rng.randint(1, 4) for _ in range(rng.randint(2, 3))]
        seen = {name: rng.sample([0, 1, rng.randint(0, 1)][: len(weights)], len(weights)) for name in names}
        others = dict(zip(names, done[1:] + done[:1], strict=True)) if family == "seen" else {}
        return [
            {
                "p": weight / sum(weights),
                "next": rng.choice(states),
                "observe": {name: f"see{seen[name][at]}{others.get(name, '')}" for name in names},
                "reward": {name: rng.randint(-5, 5) for name in names},
            }
            for at, weight in enumerate(weights)
        ]

    rules = [
        {"state": state, "actions": dict(zip(names, done, strict=True)), "outcomes": outcomes(done)}
        for state in states
        for done in product(actions, repeat=agents)
    ]
    observations = [f"see{at}{action}" for at in (0, 1) for action in (actions if family == "seen" else [""])]
    return {
        "horizon": horizon,
        "discount": rng.choice([1, 1, 0.95]),
        "agents": {name: {"actions": actions[:], "observations": observations[:]} for name in names},
        "states": [*states, "end"],
        "terminal": ["end"],
        "start": [{"p": 1, "state": states[0], "observe": {}}],
        "moves": {state: dict.fromkeys(names, actions[:]) for state in states},
        "rules": rules,
    }


def split(data, rng):
    rewrites._twin(data, rng.choice(list(data["moves"])), rng.choice([0.5, 0.25, 0.2]))


def in_turn(data, rng):
    """Every step is two: one agent moves, unseen, and then the rest."""
    agent = rng.choice(list(data["agents"]))
    root, rules = data.get("discount", 1) ** 0.5, []
    for state, movers in list(data["moves"].items()):
        rest = {name: actions for name, actions in movers.items() if name != agent}
        data["moves"][state] = {agent: movers[agent]} if agent in movers else {}
        for action in movers.get(agent, [None]):
            second, done = rewrites._new_state(data, state, rest), {agent: action} if action else {}
            rules.append({"state": state, "actions": done, "outcomes": rewrites._sure(second)})
            for rule in deepcopy(rules_of(data, state)):
                if rule["actions"].pop(agent, None) == action:
                    rules.append(rule | {"state": second})
    data.update(rules=rules, horizon=2 * data["horizon"], discount=root)
    rewrites.scale_rewards(data, 1 / root, data["agents"])


def rescaled(data, rng):
    for agent in data["agents"]:
        rewrites.scale_rewards(data, rng.choice([1e-9, 0.5, 3, 1e6]), [agent])


def told_own_action(data, rng):
    agent = rng.choice(list(data["agents"]))
    own = data["agents"][agent]
    for rule in data["rules"]:
        for outcome in rule["outcomes"] if agent in rule["actions"] else ():
            seen = "_".join(filter(None, [outcome["observe"].get(agent), "did", rule["actions"][agent]]))
            outcome["observe"][agent] = seen
            own["observations"] += [seen] * (seen not in own["observations"])


def delayed(data, rng):
    """Each step has its own states, and part of what is due in one is paid in the next."""
    data.update(rewrites.layered(data), discount=1)
    rewrites.paid_early(data, rng)


STACK = (split, split, told_own_action, in_turn, rescaled, delayed)


def disguised(data, rng, keep_names):
    """Under some of the rewrites, and their names."""
    data = deepcopy(data)
    offered = len(STACK) - (len(data["rules"]) > _MOST_RULES_DELAYED)
    stack = [STACK[at] for at in sorted(rng.sample(range(offered), rng.randint(1, 4)))]
    for rewrite in stack:
        rewrite(data, rng)
    names = [rewrite.__name__ for rewrite in stack]
    return (data, names) if keep_names else (rewrites.renamed(data, rng), [*names, "renamed"])


def with_clock(data, steps):
    """The same game, with states of their own for its first steps. The originals come only after those."""
    data, states = deepcopy(data), list(data["moves"])

    def at(state, step):
        return state if step == steps or state not in states else f"{state}_at{step}"

    for step, state in product(range(steps), states):
        data["states"].append(at(state, step))
        data["moves"][at(state, step)] = deepcopy(data["moves"][state])
        for rule in deepcopy(rules_of(data, state)):
            outcomes = [outcome | {"next": at(outcome["next"], step + 1)} for outcome in rule["outcomes"]]
            data["rules"].append(rule | {"state": at(state, step), "outcomes": outcomes})
    data["start"] = [entry | {"state": at(entry["state"], 0)} for entry in data["start"]]
    return data


def other_reward(outcomes, data, rng):
    rng.choice(outcomes)["reward"][rng.choice(list(data["agents"]))] += rng.choice([-2, -1, 1, 3])


def other_chance(outcomes, data, rng):
    outcomes[0]["p"] /= 2
    outcomes[-1]["p"] += outcomes[0]["p"]


def other_observation(outcomes, data, rng):
    agent, seen = rng.choice(list(data["agents"])), rng.choice(outcomes)["observe"]
    seen[agent] = rng.choice([own for own in data["agents"][agent]["observations"] if own != seen.get(agent)])


def other_successor(outcomes, data, rng):
    outcome = rng.choice(outcomes)
    outcome["next"] = rng.choice(
        [own for own in data["states"] if own != outcome["next"] and "_at" not in own]
    )


def changed_in_one_rule(data, rng, depth=0):
    """From that depth on. Also the kind of change."""
    changed = with_clock(data, depth)
    change = rng.choice([other_reward, other_reward, other_chance, other_observation, other_successor])
    change(rng.choice(changed["rules"][: len(data["rules"])])["outcomes"], data, rng)
    return changed, change.__name__


def pursuit(size=4, sensor=0.8, horizon=20, fee=0):
    """A hunter and its prey on a grid. Each is told on which side the other is, or misled.

    With no `sensor` both see the state. `fee` is what the hunter pays its prey for a step without a capture.
    """
    cells = list(product(range(size), repeat=2))
    moves = {"stay": (0, 0), "north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1)}

    def moved(cell, action):
        return tuple(min(max(at + by, 0), size - 1) for at, by in zip(cell, moves[action], strict=True))

    def told(own, other):
        if sensor is None:
            return f"{own}{other}"
        side, wrong = ("above", "below")[:: 1 if other < own else -1]
        return {side: sensor, wrong: round(1 - sensor, 9)}

    def step(state, actions):
        hunter, prey = moved(state[0], actions["hunter"]), moved(state[1], actions["prey"])
        if hunter == prey:
            return {"next": "caught", "reward": {"hunter": 1, "prey": -1}}
        seen = {"hunter": told(hunter, prey), "prey": told(prey, hunter)}
        return {"next": (hunter, prey), "observe": seen, "reward": {"hunter": -fee, "prey": fee}}

    agents = {name: list(moves) for name in ("hunter", "prey")}
    return posg_sim.build(
        agents, (cells[0], cells[-1]), step, horizon, terminal=lambda state: state == "caught"
    )
