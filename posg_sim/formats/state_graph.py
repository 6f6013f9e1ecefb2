"""Read a state graph: JSON in which each state lists its joint actions and where they lead."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from posg_sim.base.documents import Document, Fault, Place
from posg_sim.base.errors import GameError
from posg_sim.base.validation import check_types, suggestion
from posg_sim.formats.rearranged import Rearranged, renamed
from posg_sim.game.schema import Name, Names, Probability, Rewards

_KEYS = {
    "initial_distribution": "initial",
    "transitions": "states",
    "probability": "p",
    "next_state": "state",
}
_KEYS |= {"joint_action": "by", "outcomes": "next"}
_REMARKS = frozenset({"desc", "description", "name", "title", "label", "note", "notes", "comment"})


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


class _Player(_Part):
    id: Name


class _Draw(_Part):
    state: Name
    p: Probability = 1.0
    observations: dict[Name, Any] | None = None
    rewards: Rewards | None = None


class _Edge(_Part):
    by: dict[Name, Name | None] | None = None
    next: list[_Draw] = Field(min_length=1)


class _State(_Part):
    id: Name
    terminal: bool = False
    turn: Names | None = None
    actions: list[_Edge] | None = None


def _as_player(value: object) -> object:
    return {"id": value} if isinstance(value, str) else value


class _Graph(_Part):
    players: list[Annotated[_Player, BeforeValidator(_as_player)]] = Field(min_length=1)
    initial: list[_Draw] = Field(min_length=1)
    states: list[_State] = Field(min_length=1)


def is_state_graph(data: object) -> bool:
    others = ("agents", "rules", "transitions")
    return isinstance(data, dict) and {"players", "initial"} <= data.keys() and data.keys().isdisjoint(others)


def as_world_model(source: Document) -> Document:
    """The graph in the layout of a rolled-out world model."""
    graph, faults = check_types(_Graph, source.data)
    if graph is None or (faults := [*_turn_faults(graph)] or [*_edge_faults(graph)]):
        raise GameError(source.located(faults))
    edges = {
        ("states", n, "actions", m): (state, edge)
        for n, state in enumerate(graph.states)
        for m, edge in enumerate(state.actions or ())
    }
    data = {
        "players": [player.id for player in graph.players],
        "initial_distribution": [_drawn(draw, "state") for draw in graph.initial],
        "states": [{"id": s.id, "terminal": s.terminal, "actions": _legal(s)} for s in graph.states],
        "transitions": [
            {
                "state": state.id,
                "joint_action": edge.by,
                "outcomes": [_drawn(d, "next_state") for d in edge.next],
            }
            for state, edge in edges.values()
        ],
    }
    places = list(edges)

    def origin(place: Place) -> Place:
        match place:
            case ("transitions", int(n), "outcomes", int(entry), *rest):
                return (*places[n], "next", entry, *renamed(tuple(rest), _KEYS))
            case ("transitions", int(n), "state"):
                return (*places[n][:2], "id")
            case ("transitions", int(n), *rest):
                return (*places[n], *renamed(tuple(rest), _KEYS))
            case ("initial_distribution", int(entry), *rest):
                return ("initial", entry, *renamed(tuple(rest), _KEYS))
            case ("states", int(n), "actions", *_):
                return place[:3] if graph.states[n].actions else place[:2]
        return renamed(place, _KEYS)

    findings = tuple(source.located(_ignored_keys(graph)))
    return Rearranged(data, findings=findings, source=source, origin=origin)


def _drawn(draw: _Draw, key: str) -> dict[str, Any]:
    return {
        key: draw.state,
        "probability": draw.p,
        "observations": draw.observations,
        "rewards": draw.rewards,
    }


def _played(state: _State) -> dict[str, list[str]]:
    played: dict[str, dict[str, None]] = defaultdict(dict)
    for edge in state.actions or ():
        for player, action in (edge.by or {}).items():
            if action:
                played[player][action] = None
    return {player: list(actions) for player, actions in played.items()}


def _legal(state: _State) -> dict[str, list[str]]:
    """The one action of a player whose turn it is not is only a placeholder."""
    return {
        player: own for player, own in _played(state).items() if state.turn is None or player in state.turn
    }


def _turn_faults(graph: _Graph) -> Iterator[Fault]:
    players = {player.id for player in graph.players}
    for n, state in enumerate(graph.states):
        for player, actions in _played(state).items():
            if len(actions) > 1 and player not in players:
                message = f"There is no player '{player}'. {suggestion(player, sorted(players))}"
                yield Fault(("states", n, "actions"), "undeclared_name", message)
            elif len(actions) > 1 and state.turn is not None and player not in state.turn:
                message = f"'{player}' chooses between actions in '{state.id}', out of turn. Add it here."
                yield Fault(("states", n, "turn"), "contradiction", message)


def _edge_faults(graph: _Graph) -> Iterator[Fault]:
    """Edges become rules, of which the first that fits would hide the others."""
    for n, state in enumerate(graph.states):
        choosers = [player for player, actions in _played(state).items() if len(actions) > 1]
        first: dict[tuple[str | None, ...], int] = {}
        for m, edge in enumerate(state.actions or ()):
            place, chosen = ("states", n, "actions", m, "by"), tuple(map((edge.by or {}).get, choosers))
            if None in chosen:
                message = f"'{choosers[chosen.index(None)]}' chooses in '{state.id}'. Give its action here."
                yield Fault(place, "missing_key", message)
                break
            if first.setdefault(chosen, m) != m:
                message = f"No player's choice tells this from actions[{first[chosen]}]."
                yield Fault(place, "contradiction", f"{message} Correct 'by', or join their 'next' lists.")


def _ignored_keys(graph: _Graph) -> Iterator[Fault]:
    """Each at its first place. Such a key may hold payoffs, or be a slip for one of ours."""
    seen = set(_REMARKS)
    for place, part in _parts(graph, ()):
        for key in (key for key in part.model_extra or () if key not in seen):
            seen.add(key)
            message = f"The key '{key[:60]}' is ignored here. {suggestion(key, type(part).model_fields)}"
            yield Fault((*place, key), "ignored_key", message, "warning")


def _parts(part: _Part, place: Place) -> Iterator[tuple[Place, _Part]]:
    yield place, part
    for key, value in vars(part).items():
        for n, entry in enumerate(value if isinstance(value, list) else ()):
            if isinstance(entry, _Part):
                yield from _parts(entry, (*place, key, n))
