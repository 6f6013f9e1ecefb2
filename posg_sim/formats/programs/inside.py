"""What the sandbox runs, after the text of `game/explorer.py`. Python itself never calls any of it.

The program has a namespace of its own. Each answer leaves as JSON text, which the reader trusts no more than
it would a file.
"""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from posg_sim.game.explorer import _OUTCOME_KEYS, Explorer, _text, call_of_step

_SETTINGS = ("horizon", "discount", "name", "description", "parameters", "constraints")
_NEEDED = ("agents", "start", "step")
_FUNCTIONS = ("step", "moves", "terminal")


def _plain(value: Any) -> Any:
    """JSON has no keys but text."""
    if isinstance(value, dict):
        return {_text(key): _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def _json(value: Any) -> str:
    try:
        return json.dumps(value, default=str)
    except TypeError:
        return json.dumps(_plain(value), default=str)


def _is_function(value: object) -> bool:
    return type(value).__name__ == "function"


def _next(items: Any, *default: Any) -> Any:
    """The sandbox makes a list of a generator expression, and its own `next` takes no list."""
    if isinstance(items, list):
        return items.pop(0) if items else next(iter(items), *default)
    return next(items, *default)


def _print(*values: Any, **options: Any) -> None:
    pass


class Program:
    def __init__(self, most: dict[str, int]) -> None:
        self.explorer = Explorer(most)
        self.explorer.where = ""
        self.names: dict[str, Any] = {"__name__": "game", "next": _next, "print": _print}
        self.asked: list[tuple[Any, dict[str, Any], str]] = []

    def define(self, source: str) -> str:
        exec(source, self.names)
        for key in _NEEDED:
            if key not in self.names:
                self.explorer.where = key
                message = f"'{key}' is required. Define it at the top level of the program."
                raise self.explorer.refusal("missing_key", message)
        for key in _FUNCTIONS:
            value = self.names.get(key)
            is_data = isinstance(value, (int, float, str, list, tuple, dict, set, frozenset))
            if is_data or (key == "step" and value is None):
                self.explorer.where = key
                message = (
                    f"This must be a function, not {value!r:.60}. Use the name '{key}' for nothing else."
                )
                raise self.explorer.refusal("wrong_type", message)
        return _json({key: self.names[key] for key in _SETTINGS if self.names.get(key) is not None})

    def explore(self, horizon: float) -> str:
        _reserve = " " * 1_000_000  # freed if memory runs out, which leaves room for `progress`
        given: dict[str, Any] = {**self.names, "step": self.step}
        if _is_function(given["start"]):
            self.explorer.where = "start()"
            given["start"] = given["start"]()
        data = self.explorer.explore(given, horizon)
        self.ask_again(data["rules"])
        self.explorer.where = "step"
        return _json(data)

    def step(self, state: Any, actions: dict[str, Any]) -> Any:
        kept = dict(actions)
        answer = self.names["step"](state, actions)
        self.asked.append((state, kept, repr(answer)))
        return answer

    def ask_again(self, rules: list[dict[str, Any]]) -> None:
        """Backwards, so that each call comes after different ones. Equal text spares most of the work."""
        explorer, step = self.explorer, self.names["step"]
        explorer.outcomes = 0
        for rule in reversed(rules):
            state, actions, text = self.asked.pop()
            explorer.where = call_of_step(rule["state"], rule["actions"])
            answer = step(state, actions)
            if repr(answer) != text and _json(explorer.entries(answer, _OUTCOME_KEYS)) != _json(
                rule["outcomes"]
            ):
                message = (
                    "Asked twice, this gave two answers. Keep all that changes in the state, "
                    "and give chance as a list of outcomes."
                )
                raise explorer.refusal("not_repeatable", message)

    def progress(self) -> str:
        explorer = self.explorer
        return _json(
            {"where": explorer.where, "states": len(explorer.states.values), "fault": explorer.fault}
        )
