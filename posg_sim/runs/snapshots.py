"""Scenarios as plain data, so that a run folder needs none of the files that it was made from."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from posg_sim.base.errors import GameError, InputError
from posg_sim.claims.reading import as_claims, claims_to_data
from posg_sim.formats.native.writing import json_text
from posg_sim.formats.reading import game_from_program
from posg_sim.game.audit.auditing import game_from
from posg_sim.game.documents import GameDocument, Labels
from posg_sim.game.model import Game, Source
from posg_sim.game.retiming import labels_of
from posg_sim.runs.folder import SCENARIOS
from posg_sim.runs.journal import Record, read_records, write_records
from posg_sim.suite.scenarios import Scenario

_SECOND_VERSION = ("payoffs", "names", "tags")


def write_scenarios(folder: Path, scenarios: Iterable[Scenario]) -> None:
    write_records(folder / SCENARIOS, map(snapshot_of, scenarios))


def needs_second_version(scenario: Scenario) -> bool:
    has_parameters = bool(scenario.reference and scenario.reference.parameters)
    return (
        has_parameters
        or bool(_program_of(scenario))
        or any(getattr(scenario, key) for key in _SECOND_VERSION)
    )


def read_scenarios(folder: Path) -> dict[str, Scenario]:
    return {record["id"]: scenario_from(record) for record in read_records(folder / SCENARIOS)}


def snapshot_of(scenario: Scenario) -> Record:
    return {
        "id": scenario.name,
        "track": scenario.track,
        "description": scenario.description,
        "template": scenario.template,
        "reference": scenario.reference and json.loads(json_text(scenario.reference)),
        "labels": scenario.reference and _typed_names(scenario.reference),
        **_program_of(scenario),
        "claims": claims_to_data(scenario.claims),
        **{key: value for key in _SECOND_VERSION if (value := getattr(scenario, key))},
    }


def scenario_from(record: Record) -> Scenario:
    try:
        reference = record["reference"] and game_from(
            GameDocument(record["reference"], labels=_labels_from(record["labels"]))
        )
        if reference and (program := record.get("program")):
            reference = replace(
                reference,
                _source=Source(program, program, "py"),
                _run_again=partial(game_from_program, program, reference.name),
            )
        claims = as_claims(record["claims"])
        return Scenario(
            record["id"],
            record["track"],
            record["description"],
            reference,
            claims,
            record["template"],
            **{key: record[key] for key in _SECOND_VERSION if key in record},
        )
    except GameError as error:
        raise GameError(error.findings, f"{SCENARIOS}, scenario '{record['id']}'") from None
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{SCENARIOS}: the record '{record['id']}' is damaged.") from None


def _program_of(scenario: Scenario) -> dict[str, str]:
    """It is run only for another horizon or other parameters."""
    source = scenario.reference and scenario.reference._source
    return {"program": source.game} if source and source.format == "py" else {}


def _typed_names(game: Game) -> dict[str, Any]:
    """Labels that are not the names, from a format that lets them be empty or repeated."""
    labels = labels_of(game)
    return {
        "agents": {name: label for name, label in labels.agents.items() if name != label},
        "actions": [[*key, label] for key, label in labels.actions.items() if key[1] != label],
        "observations": [[*key, label] for key, label in labels.observations.items() if key[1] != label],
    }


def _labels_from(data: dict[str, Any]) -> Labels:
    actions, observations = (
        {(agent, name): label for agent, name, label in data[part]} for part in ("actions", "observations")
    )
    return Labels(data["agents"], actions, observations)
