"""Rewrites that keep a game's meaning, on long-form data.

All but `layered` need a layered game: each state belongs to one step, and play ends in a terminal state.
"""

from copy import deepcopy
from itertools import count

import numpy as np

from tests.support.normal_forms import reduced_normal_form

END = "the_end"


def layered(data):
    """One copy of each state for each step, with the discount folded into the rewards."""

    def at(state, step):
        return END if state in data["terminal"] or step == data["horizon"] else f"{state}@{step}"

    result = {"horizon": data["horizon"], "agents": deepcopy(data["agents"]), "terminal": [END], "moves": {}}
    result |= {
        "start": [deepcopy(entry) | {"state": at(entry["state"], 0)} for entry in data["start"]],
        "rules": [],
    }
    states = {entry["state"] for entry in data["start"]}
    for step in range(data["horizon"]):
        following = set()
        for state in sorted(states - set(data["terminal"])):
            result["moves"][at(state, step)] = deepcopy(data["moves"][state])
            for rule in deepcopy(rules_of(data, state)):
                for outcome in rule["outcomes"]:
                    following.add(outcome["next"])
                    outcome["next"] = at(outcome["next"], step + 1)
                    weight = data.get("discount", 1) ** step
                    outcome["reward"] = {
                        agent: weight * amount for agent, amount in outcome["reward"].items()
                    }
                result["rules"].append(rule | {"state": at(state, step)})
        states = following
    return result | {"states": [*result["moves"], END]}


def rules_of(data, state):
    return [rule for rule in data["rules"] if rule["state"] == state]


def all_outcomes(data):
    return [outcome for rule in data["rules"] for outcome in rule["outcomes"]]


def _layers(data):
    following = {}
    for rule in data["rules"]:
        following.setdefault(rule["state"], set()).update(outcome["next"] for outcome in rule["outcomes"])
    layers, states = [], {entry["state"] for entry in data["start"]}
    while states := states - {END}:
        layers.append(sorted(states))
        states = set().union(*(following[state] for state in states))
    return layers


def _new_state(data, like, movers):
    name = next(
        name for number in count(len(data["states"])) if (name := f"{like}+{number}") not in data["moves"]
    )
    data["states"].append(name)
    data["moves"][name] = deepcopy(movers)
    return name


def _sure(state):
    return [{"p": 1, "next": state, "observe": {}, "reward": {}}]


def _twin(data, state, share):
    """A copy of the state, which gets this share of every arrival."""
    twin = _new_state(data, state, data["moves"][state])
    data["rules"] += [rule | {"state": twin} for rule in deepcopy(rules_of(data, state))]
    for entries, key in [(data["start"], "state"), *((rule["outcomes"], "next") for rule in data["rules"])]:
        for entry in [entry for entry in entries if entry[key] == state]:
            entries.append(deepcopy(entry) | {key: twin, "p": entry["p"] * share})
            entry["p"] *= 1 - share
    return twin


def split_state(data, rng):
    _twin(data, rng.choice(list(data["moves"])), rng.uniform(0.1, 0.9))


def unreachable_state(data, rng):
    data["rules"].append({"state": _new_state(data, "nowhere", {}), "actions": {}, "outcomes": _sure(END)})


def chance_earlier(data, rng):
    if chancy := [rule for rule in data["rules"] if len(rule["outcomes"]) > 1]:
        rule = rng.choice(chancy)
        share = rule["outcomes"][0]["p"]
        twin = _twin(data, rule["state"], share)
        copy = next(other for other in rules_of(data, twin) if other["actions"] == rule["actions"])
        copy["outcomes"] = [rule["outcomes"].pop(0) | {"p": 1}]
        for outcome in rule["outcomes"]:
            outcome["p"] /= 1 - share


def chance_later(data, rng):
    """An idle step, with or without a forced move, after every state of one step."""
    agent = rng.choice(list(data["agents"]))
    forced = {agent: data["agents"][agent]["actions"][:1]} if rng.random() < 0.5 else {}
    layer = rng.choice(_layers(data))
    for rule in [rule for rule in data["rules"] if rule["state"] in layer]:
        pause = _new_state(data, rule["state"], forced)
        joint_action = {name: actions[0] for name, actions in forced.items()}
        data["rules"].append({"state": pause, "actions": joint_action, "outcomes": rule["outcomes"]})
        rule["outcomes"] = _sure(pause)
    data["horizon"] += 1


def _in_two_steps(data, rng, groups_of):
    """One agent picks a group of its actions, unseen; then it picks within the group, as the others move."""
    agent = rng.choice(list(data["agents"]))
    for state in rng.choice(_layers(data)):
        movers, rules = data["moves"][state], rules_of(data, state)
        groups = (
            {"|".join(group): group for group in groups_of(sorted(movers[agent]))} if agent in movers else {}
        )
        data["agents"][agent]["actions"] += [
            name for name in groups if name not in data["agents"][agent]["actions"]
        ]
        data["moves"][state] = {agent: list(groups)} if groups else {}
        data["rules"] = [rule for rule in data["rules"] if rule["state"] != state]
        for name, group in groups.items() or [(None, None)]:
            then = {other: actions for other, actions in movers.items() if other != agent}
            then |= {agent: group} if group and len(group) > 1 else {}
            second = _new_state(data, state, then)
            data["rules"].append(
                {"state": state, "actions": {agent: name} if name else {}, "outcomes": _sure(second)}
            )
            for rule in deepcopy([rule for rule in rules if not group or rule["actions"][agent] in group]):
                actions = {mover: action for mover, action in rule["actions"].items() if mover in then}
                data["rules"].append(rule | {"state": second, "actions": actions})
    data["horizon"] += 1


def one_after_the_other(data, rng):
    _in_two_steps(data, rng, lambda actions: [[action] for action in actions])


def two_choices_in_a_row(data, rng):
    _in_two_steps(data, rng, lambda actions: [group for group in (actions[:1], actions[1:]) if group])


def lottery(data, rng):
    """Not for an agent whose expected return never varies: that one is judged by its distribution."""
    outcomes = rng.choice(data["rules"])["outcomes"]
    agent = rng.choice(list(data["agents"]))
    stake = rng.randint(1, 9) * _unit_to_add(data, agent, outcomes[:1])
    if (form := reduced_normal_form(data)) is not None:
        own = form[list(data["agents"]).index(agent)]
        if np.ptp(own) <= 1e-12 * max(np.abs(own).max(), stake):
            return
    outcomes[0]["p"] /= 2
    outcomes.append(deepcopy(outcomes[0]))
    _pay(outcomes[0], agent, stake)
    _pay(outcomes[-1], agent, -stake)


def paid_early(data, rng):
    agent = rng.choice(list(data["agents"]))
    unit = _unit_to_add(data, agent)
    advance = {state: rng.randint(-9, 9) * unit for layer in _layers(data)[1:] for state in layer}
    for rule in data["rules"]:
        for outcome in rule["outcomes"]:
            _pay(outcome, agent, advance.get(outcome["next"], 0) - advance.get(rule["state"], 0))


def longer_horizon(data, rng):
    data["horizon"] += rng.randint(1, 50)


def told_afterwards(data, rng):
    """Observations that come after the agent's last decision."""
    agent = rng.choice(list(data["agents"]))
    layers = _layers(data)
    last = max(
        (step for step, layer in enumerate(layers) if any(agent in data["moves"][s] for s in layer)),
        default=0,
    )
    late = {state for layer in layers[last:] for state in layer}
    for rule in data["rules"]:
        for outcome in rule["outcomes"]:
            if rule["state"] in late or outcome["next"] == END:
                outcome["observe"][agent] = rng.choice(data["agents"][agent]["observations"])


def rescaled(data, rng):
    first = _layers(data)[0]
    for agent in data["agents"]:
        scale_rewards(data, rng.choice([1e-9, 0.5, 3, 1e6]), [agent])
        shift = rng.randint(-20, 20) * _unit_to_add(data, agent)
        for rule in data["rules"]:
            for outcome in rule["outcomes"] if rule["state"] in first else ():
                _pay(outcome, agent, shift)


def scale_rewards(data, factor, agents):
    for outcome in all_outcomes(data):
        outcome["reward"] = {
            a: amount * (factor if a in agents else 1) for a, amount in outcome["reward"].items()
        }


def _unit(data, agent):
    """An amount that can be added to the agent's smaller rewards without rounding them away."""
    sizes = sorted(filter(None, (abs(outcome["reward"].get(agent, 0)) for outcome in all_outcomes(data))))
    small = next((size for size in sizes if size > 1e-30 * sizes[-1]), 5)
    return max((size for size in sizes if size <= 1000 * small), default=5) / 5


def _pay(outcome, agent, amount):
    """Amounts that cancel leave 0. What floating point leaves instead would be a reward of its own."""
    total = outcome["reward"].get(agent, 0) + amount
    outcome["reward"][agent] = total if abs(total) > 1e-13 * abs(amount) else 0


def _unit_to_add(data, agent, outcomes=None):
    """0 where one of the outcomes' rewards would round it away, which would make another game."""
    largest = max(abs(outcome["reward"].get(agent, 0)) for outcome in outcomes or all_outcomes(data))
    return unit if largest < 1e13 * (unit := _unit(data, agent)) else 0


def renamed(data, rng):
    """A copy with new names, and every list and mapping in a new order. Takes any long-form game."""
    names = {}
    return reordered(data, rng, lambda name: names.setdefault(name, f"n{rng.getrandbits(48):x}"))


def reordered(data, rng, new=str):
    """A copy with every list and mapping in a new order, and each name as `new` gives it."""

    def walk(value, keys_are_names=False):
        if isinstance(value, dict):
            items = rng.sample(list(value.items()), len(value))
            if keys_are_names:
                return {new(key): walk(item, keys_are_names == "moves") for key, item in items}
            by_name = {"agents": "agents", "moves": "moves", "actions": "-", "observe": "-", "reward": "-"}
            return {key: walk(item, by_name.get(key, False)) for key, item in items}
        if isinstance(value, list):
            return [walk(item) for item in rng.sample(value, len(value))]
        return new(value) if isinstance(value, str) else value

    return walk(data)


REWRITES = (
    split_state,
    unreachable_state,
    chance_earlier,
    chance_later,
    one_after_the_other,
    two_choices_in_a_row,
    lottery,
    paid_early,
    longer_horizon,
    told_afterwards,
    rescaled,
)


def rewritten(data, rng, most=4):
    """The game under a stack of rewrites, and their names."""
    data, stack = layered(data), rng.choices(REWRITES, k=rng.randint(1, most))
    for rewrite in stack:
        rewrite(data, rng)
    names = [rewrite.__name__ for rewrite in stack]
    return (renamed(data, rng), [*names, "renamed"]) if rng.random() < 0.6 else (data, names)
