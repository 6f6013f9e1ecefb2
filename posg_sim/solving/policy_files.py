"""A policy as a JSON document, by name, so that it outlives any numbering.

A decision names the earlier one that it follows and what came between, so size is linear in a game's depth.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypedDict, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from posg_sim.base import versions
from posg_sim.base.errors import GameError, InputError
from posg_sim.base.limits import Limit
from posg_sim.base.text_files import read_text, write_text
from posg_sim.base.validation import Model, check_types, suggestion
from posg_sim.extensive.infosets import Cue, InformationSets, NamedInfosets
from posg_sim.extensive.listings import Listing
from posg_sim.formats.pasted import data_in
from posg_solvers.sequence_form.form import Profile, Vector

Part = TypeVar("Part")

POLICY_BYTES = Limit("POLICY_BYTES", 500_000_000, "bytes of a policy")

_SUM_TOLERANCE = 1e-3  # probabilities that were typed to four places


class DecisionJson(TypedDict):
    history: str
    after: list[int | str] | None  # the number of the decision that it follows, and the action taken there
    since: Cue
    play: dict[str, float]


class PolicyJson(TypedDict):
    posg_policy: int
    game: str
    agents: dict[str, list[DecisionJson]]


class _Decision(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    history: str = ""  # for people only
    after: tuple[int, str] | None
    since: Cue
    play: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]]


class _Document(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    posg_policy: int
    game: str = ""
    agents: dict[str, list[_Decision]]


def document_of(infosets: Sequence[NamedInfosets], profile: Profile) -> PolicyJson:
    agents = {own.name: _listed(own, behaviour) for own, behaviour in zip(infosets, profile, strict=True)}
    return {"posg_policy": versions.FIRST, "game": infosets[0].game_name, "agents": agents}


def _listed(own: NamedInfosets, behaviour: Vector) -> list[DecisionJson]:
    shares = behaviour.tolist()
    moves: list[list[int | str] | None] = [None]  # by sequence
    listed: list[DecisionJson] = []
    for infoset, parent in enumerate(own.tree.parent.tolist()):
        actions = own.legal_names(infoset)
        play = dict(zip(actions, shares[len(moves) : len(moves) + len(actions)], strict=True))
        listed.append(
            DecisionJson(
                history=own.describe(infoset), after=moves[parent], since=own.cue(infoset), play=play
            )
        )
        moves += [[infoset, action] for action in actions]
    return listed


def write_document(path: Path, document: PolicyJson) -> None:
    """One decision a line."""
    agents = ",\n".join(
        f"{json.dumps(name)}: [\n" + ",\n".join(map(json.dumps, listed)) + "\n]"
        for name, listed in document["agents"].items()
    )
    version, game = document["posg_policy"], json.dumps(document["game"])
    write_text(path, f'{{"posg_policy": {version}, "game": {game}, "agents": {{\n{agents}\n}}}}\n')


@contextmanager
def opened(path: Path) -> Iterator[object]:
    """The document in a saved policy, or in the output of `posg-sim solve --json`. Faults get the path."""
    try:
        document = json.loads(data_in(read_text(path, POLICY_BYTES)), object_pairs_hook=_without_repeats)
        if isinstance(document, dict) and "posg_policy" not in document:
            document = document.get("policy")
        yield document
    except GameError as error:
        raise InputError(str(GameError(error.findings, str(path)))) from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno}: this is not JSON: {error.msg}.") from None
    except RecursionError:
        raise InputError(f"{path}: this is nested too deeply to be a policy.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"The key {key!r} stands twice in one mapping.")
        mapping[key] = value
    return mapping


def profile_from(document: object, infosets: Sequence[NamedInfosets]) -> Profile:
    """Decisions that the game does not have are ignored: a policy also fits a shorter horizon."""
    saved = checked(_Document, document)
    return tuple(_behaviour(of_agent(own.name, saved.agents), own) for own in infosets)


def is_for_openspiel(document: object) -> bool:
    """Are its decisions told apart by OpenSpiel's information states?"""
    listed = checked(_Document, document).agents.values()
    return any(isinstance(own[0].since, str) for own in listed if own)


def checked(model: type[Model], document: object) -> Model:
    if not isinstance(document, dict) or "posg_policy" not in document:
        raise InputError("This is not a saved policy: it has no 'posg_policy' key.")
    versions.POLICY.check(document)
    saved, faults = check_types(model, document)
    if saved is None:
        raise InputError(f"{'.'.join(map(str, faults[0].place))}: {faults[0].message}")
    return saved


def of_agent(name: str, parts: Mapping[str, Part]) -> Part:
    if name not in parts:
        raise InputError(f"The policy has no agent {name!r}. {suggestion(name, parts)}")
    return parts[name]


def _behaviour(listed: list[_Decision], own: NamedInfosets) -> Vector:
    name = own.name
    numbers: dict[object, int] = {}
    for number, saved in enumerate(listed):
        if (earlier := numbers.setdefault((saved.after, _key(saved.since)), number)) != number:
            raise InputError(f"agents.{name}.{number}: this repeats decision {earlier}.")
    moves: list[tuple[int, str] | None] = [None]  # by sequence, in the document's numbers
    shares = [1.0]
    for infoset, parent in enumerate(own.tree.parent.tolist()):
        found = numbers.get((moves[parent], _key(own.cue(infoset))))
        if found is None:
            raise _unanswered(own, infoset)
        actions = own.legal_names(infoset)
        shares += shares_of(listed[found].play, list(actions), f"agents.{name}.{found}.play")
        moves += [(found, action) for action in actions]
    return np.array(shares)


def behaviour_from(listing: Listing, behaviour: Vector, own: InformationSets) -> Vector:
    """The listing's behaviour on a game's infosets, matched by name."""
    sequences = listing.sequences_for(own)
    if sequences.min() < 0:
        raise _unanswered(own, int(own.tree.first.searchsorted(sequences.argmin())))
    return behaviour[sequences]


def _unanswered(own: NamedInfosets, infoset: int) -> InputError:
    return InputError(
        f"The policy does not say what {own.name!r} does at this information set: "
        f"{own.describe(infoset)}. Is it for this game, at this horizon?"
    )


def _key(cue: Cue) -> object:
    return cue if isinstance(cue, str) else tuple((observed, frozenset(legal)) for observed, legal in cue)


def shares_of(play: dict[str, float], actions: list[str], place: str) -> list[float]:
    if illegal := sorted(play.keys() - actions):
        raise InputError(f"{place}: {illegal[0]!r} is not legal here. {suggestion(illegal[0], actions)}")
    total = sum(play.values())
    if abs(total - 1) > _SUM_TOLERANCE:
        raise InputError(f"{place}: the probabilities sum to {total:g}, not to 1.")
    scale = total if abs(total - 1) > 1e-12 else 1.0  # what was saved comes back bit for bit
    return [play.get(action, 0.0) / scale for action in actions]
