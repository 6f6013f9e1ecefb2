"""From functions over states to a game's data, by exploring what play can reach.

`build` imports this file, and the sandbox of `formats/programs` runs its text. So it imports nothing of ours,
and keeps to what that interpreter has: no `yield`, `del`, method decorators or classes of exceptions.
"""

from __future__ import annotations

import math
from itertools import islice, product
from typing import Any

try:
    from collections.abc import Mapping
    from enum import Enum
except ImportError:  # in the sandbox
    Mapping, Enum = dict, ()  # type: ignore[misc, assignment]

_LONGEST_NAME = 200
_START_KEYS = ("p", "state", "observe")
_OUTCOME_KEYS = ("p", "next", "observe", "reward")


def call_of_step(state: object, actions: object) -> str:
    return f"step({state}, {actions})"


def _text(value: Any) -> str:
    """Like `str`, but without quotes, and with a set's order the same in every run."""
    if type(value) is tuple:
        return f"({', '.join(map(_text, value))})"
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_text, value)))}}}"
    return str(value)


def _iterator(value: Any) -> Any:
    try:
        return iter(value)
    except TypeError:
        return None


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


class _Names:
    """A distinct name for each distinct value, in the order of first use."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.of: dict[Any, str] = {}
        self.values: list[Any] = []
        self._copies: dict[str, int] = {}

    def add(self, value: object) -> str:
        name = wanted = _text(value)[:_LONGEST_NAME] or "''"
        while name in self._copies:
            self._copies[wanted] += 1
            name = f"{wanted}#{self._copies[wanted]}"
        self._copies[name], self.of[value] = 1, name
        self.values.append(value)
        return name


class Explorer:
    """`most` holds limits by name. `where` is the call or the argument that is being read.

    To refuse a game, it sets `fault` and raises ValueError. Any other error is the functions' own.
    """

    def __init__(self, most: dict[str, int]) -> None:
        self.most = most
        self.where = "agents"
        self.fault: dict[str, Any] | None = None
        self.states = _Names("state")
        self.actions: dict[str, _Names] = {}
        self.observations: dict[str, _Names] = {}
        self.outcomes = 0

    def explore(self, given: dict[str, Any], horizon: float) -> dict[str, Any]:
        """`given` holds the arguments of `build`."""
        self.declare(given["agents"])
        self.where = "start"
        first = self.entries(given["start"], _START_KEYS)
        ends, moves = [], {}
        rules: list[dict[str, Any]] = []
        done = played = joint_actions = 0
        while queue := self.states.values[done:]:
            done += len(queue)
            for state in queue:
                name = self.states.of[state]
                self.check("STATES", len(self.states.values))
                self.where = f"terminal({name})"
                if given.get("terminal") and given["terminal"](state):
                    ends.append(name)
                elif played < horizon:
                    self.where = f"moves({name})"
                    legal = self.legal(given["moves"](state) if given.get("moves") else list(self.actions))
                    moves[name] = {agent: list(actions.values()) for agent, actions in legal.items()}
                    joint_actions += math.prod(map(len, legal.values()))
                    self.check("JOINT_ACTIONS", joint_actions)
                    for joint_action in product(*legal.values()):
                        actions = dict(zip(legal, joint_action, strict=True))
                        named = {agent: legal[agent][action] for agent, action in actions.items()}
                        self.where = call_of_step(name, named)
                        outcomes = self.entries(given["step"](state, actions), _OUTCOME_KEYS)
                        rules.append({"state": name, "actions": named, "outcomes": outcomes})
            played += 1
        return {
            "agents": self.declared(given.get("sees") or {}),
            "states": list(self.states.of.values()),
            "terminal": ends,
            "start": first,
            "moves": moves,
            "rules": rules,
        }

    def refusal(self, code: str, message: str, name: object = None, known: Any = ()) -> ValueError:
        """With a `name`, the nearest of those `known` will be suggested."""
        guess = None if name is None else [_text(name), list(known)]
        self.fault = {"code": code, "message": message, "guess": guess}
        return ValueError(message)

    def check(self, limit: str, amount: int) -> None:
        if amount > self.most[limit]:
            raise self.refusal("too_large", limit)

    def declare(self, agents: Any) -> None:
        if not isinstance(agents, Mapping) or not agents or not all(isinstance(key, str) for key in agents):
            message = "Expected a mapping from names to actions, such as {'alice': ['left', 'right']}."
            raise self.refusal("wrong_type", message)
        self.check("AGENTS", len(agents))
        for agent, actions in agents.items():
            self.where = f"agents.{agent}"
            self.actions[agent], self.observations[agent] = _Names("action"), _Names("observation")
            for action in self.listed(actions, "actions"):
                self.name(self.actions[agent], action)
            if not self.actions[agent].of:
                raise self.refusal("no_actions", "Give this agent at least one action.")

    def declared(self, sees: Any) -> dict[str, Any]:
        agents = {
            agent: {
                "actions": list(own.of.values()),
                "observations": list(self.observations[agent].of.values()),
            }
            for agent, own in self.actions.items()
        }
        self.where = "sees"
        if not isinstance(sees, Mapping):
            message = "Expected a mapping from agents to lists of agents, such as {'alice': ['bob']}."
            raise self.refusal("wrong_type", message)
        for agent, others in sees.items():
            agents[self.agent(agent)]["sees"] = self.listed(others, "agents")
        return agents

    def listed(self, values: Any, what: str) -> list[Any]:
        if isinstance(values, str) or (items := _iterator(values)) is None:
            raise self.refusal("wrong_type", f"Expected a list of {what}, and found {values!r:.60}.")
        listed = list(islice(items, self.most["JOINT_ACTIONS"] + 1))
        self.check("JOINT_ACTIONS", len(listed))
        return sorted(listed, key=_text) if isinstance(values, (set, frozenset)) else listed

    def name(self, names: _Names, value: object) -> str:
        try:
            known = names.of.get(value)
        except TypeError:
            message = f"The {names.kind} {value!r:.60} is not hashable. Use tuples or frozen dataclasses."
            raise self.refusal("wrong_type", message) from None
        return known or names.add(value)

    def agent(self, name: object) -> str:
        if not isinstance(name, str) or name not in self.actions:
            raise self.refusal("undeclared_name", f"{name!r:.60} is not an agent.", str(name), self.actions)
        return name

    def legal(self, movers: Any) -> dict[str, dict[Any, str]]:
        """For each mover, its legal actions with their names."""
        if not isinstance(movers, Mapping):
            return {agent: self.actions[self.agent(agent)].of for agent in self.listed(movers, "agents")}
        legal = {}
        for agent, actions in movers.items():
            known = self.actions[self.agent(agent)].of
            listed = self.listed(actions, "actions")
            for action in listed:
                if not _is_hashable(action) or action not in known:
                    message = f"{action!r:.60} is not an action of '{agent}'."
                    raise self.refusal("undeclared_name", message, _text(action), known.values())
            if not listed:
                raise self.refusal("no_actions", f"'{agent}' has no actions. Leave it out so that it waits.")
            legal[agent] = {action: known[action] for action in listed}
        return legal

    def entries(self, given: Any, keys: tuple[str, ...]) -> list[dict[str, Any]]:
        if given is None:
            raise self.refusal("wrong_type", "Expected a state, a dict or a list of them, and found None.")
        entries, weighted = [], 0
        for item in given if isinstance(given, list) or _iterator(given) is given else [given]:
            entry = dict(item) if isinstance(item, dict) else {keys[1]: item}
            entries.append(entry)
            weighted += "p" in entry
            self.outcomes += 1
            self.check("OUTCOMES", self.outcomes)
        if 0 < weighted < len(entries):
            raise self.refusal("bad_distribution", "Give p in every entry, or in none for equal chances.")
        for entry in entries:
            entry.setdefault("p", 1 / len(entries))
        possible = [entry for entry in entries if entry["p"] != 0] or entries
        return [self.named(entry, keys) for entry in possible]

    def named(self, entry: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        for key in entry:
            if key not in keys:
                raise self.refusal("unknown_key", f"An entry has no key {key!r:.60}.", str(key), keys)
        if keys[1] in entry:
            entry[keys[1]] = self.name(self.states, entry[keys[1]])
        if isinstance(reward := entry.get("reward"), Mapping):
            entry["reward"] = dict(reward)  # the function may use its own again
        if isinstance(observe := entry.get("observe"), Mapping):
            entry["observe"] = {
                agent: self.observed(self.agent(agent), seen)
                for agent, seen in observe.items()
                if seen is not None
            }
        return entry

    def observed(self, agent: str, seen: object) -> str | dict[str, Any]:
        names = self.observations[agent]
        if isinstance(seen, dict):
            return {self.name(names, value): p for value, p in seen.items() if p != 0}
        return self.name(names, seen)
