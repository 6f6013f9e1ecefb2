"""Read claims from a file, a text, data, or a part of another document."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from posg_sim.base import versions
from posg_sim.base.documents import Document, Fault, Place
from posg_sim.base.errors import GameError, errors_in
from posg_sim.base.validation import check_types, suggestion
from posg_sim.claims.schema import KINDS, Claim
from posg_sim.formats.native.yaml_tree import parse_yaml
from posg_sim.formats.pasted import read_document

ClaimsSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Claim | Mapping[str, Any]]


def as_claims(source: ClaimsSource) -> tuple[Claim, ...]:
    """Claims from a path, from the data of a claims file, or from a list of claims or their data."""
    return read_claims(source) if isinstance(source, str | os.PathLike) else _whole(Document(source))


def read_claims(path: str | os.PathLike[str]) -> tuple[Claim, ...]:
    """Raises `GameError` with every fault of the file."""
    with errors_in(path):
        return _whole(read_document(Path(path)))


def claims_from_text(text: str) -> tuple[Claim, ...]:
    """The claims in the YAML or JSON text of a claims file."""
    return _whole(parse_yaml(text))


def claims_from(document: Document, place: Place) -> tuple[Claim, ...]:
    """The list of claims at a place of the document, or none if nothing stands there.

    Raises `GameError` with every fault. What the document's reader noticed is left to the caller.
    """
    entries = document.data
    for step in place:
        entries = entries.get(step) if isinstance(entries, dict) else entries[step]
        if entries is None:
            return ()
    claims, faults = _listed(entries, ())
    if faults:
        raise GameError(document.part(place, entries).located(faults))
    return claims


def claims_to_data(claims: Sequence[Claim]) -> dict[str, Any]:
    """The data of a claims file. Names that all the claims share are written once."""
    entries = [claim.to_data() for claim in claims]
    if claims and claims[0].names and all(claim.names == claims[0].names for claim in claims):
        shared = [entry.pop("names") for entry in entries]
        entries.insert(0, {"names": shared[0]})
    version = 2 if any("subgame_perfect" in entry for entry in entries) else versions.FIRST
    return {versions.CLAIMS.key: version, "claims": entries}


def _whole(document: Document) -> tuple[Claim, ...]:
    data = document.data
    if isinstance(data, Mapping):
        claims, faults = _listed([] if data.get("claims") is None else data["claims"], ("claims",))
        faults = _frame_faults(data) + faults
    else:
        claims, faults = _listed(data, ())
    if findings := document.located(faults):
        raise GameError(sorted(findings, key=lambda finding: finding.line or 0))
    return claims


def _frame_faults(data: Mapping[str, Any]) -> list[Fault]:
    if "claims" not in data:
        return [Fault(("claims",), "missing_key", "A claims file has its list under 'claims'. Add it.")]
    keys = (versions.CLAIMS.key, "claims")
    message = f"A claims file has only '{keys[0]}' and 'claims'. 'names' is an entry of that list."
    faults = [Fault((key,), "unknown_key", message) for key in data if key not in keys]
    return faults + versions.CLAIMS.faults(data)


def _listed(entries: object, place: Place) -> tuple[tuple[Claim, ...], list[Fault]]:
    if not isinstance(entries, list | tuple):
        return (), [Fault(place, "wrong_type", "Expected a list of claims.")]
    claims: list[Claim] = []
    faults: list[Fault] = []
    shared: dict[str, list[str]] = {}
    for index, entry in enumerate(entries):
        claim, found = _entry(entry)
        faults += (replace(fault, place=(*place, index, *fault.place)) for fault in found)
        if type(claim) is Claim:
            for name, alternatives in claim.names.items():
                shared[name] = [*shared.get(name, []), *alternatives]
        elif claim is not None:
            claims.append(claim)
    return tuple(claim.model_copy(update={"names": shared | claim.names}) for claim in claims), faults


def _entry(entry: object) -> tuple[Claim | None, list[Fault]]:
    """A claim of some kind, or a bare `Claim` for an entry that only gives names."""
    if isinstance(entry, Claim):
        return entry, []
    if not isinstance(entry, dict):
        return None, [Fault((), "wrong_type", "A claim is a mapping, such as {payoffs: zero_sum}.")]
    kinds = [key for key in entry if key in KINDS]
    if len(kinds) > 1:
        message = f"'{kinds[0]}' and '{kinds[1]}' are two claims. Begin the second with '- '."
        return None, [Fault((kinds[1],), "bad_claim", message)]
    if kinds:
        return check_types(KINDS[kinds[0]], entry)
    if set(entry) == {"names"}:
        return check_types(Claim, entry)
    modifiers = {key for model in KINDS.values() for key in model.model_fields}
    unknown = next((str(key) for key in entry if key not in modifiers), None)
    if unknown is None:
        return None, [Fault((), "bad_claim", f"A claim needs one of the keys {', '.join(KINDS)}.")]
    message = f"There is no kind of claim called '{unknown}'. {suggestion(unknown, KINDS)}"
    return None, [Fault((unknown,), "unknown_key", message)]
