"""Generation on its own: each final game is audited, and saved as a file if it is valid."""

import os
import re
import sys
from pathlib import Path
from typing import TypedDict

from posg_sim.base.errors import FindingJson, GameError, InputError, errors_in
from posg_sim.base.text_files import file_errors, normalised, read_text, split_name, write_text
from posg_sim.formats.replies import take_game
from posg_sim.formats.sniffing import format_of
from posg_sim.game.audit.auditing import Audit
from posg_sim.generation.generating import game_in
from posg_sim.generation.sampling import Plan, generate_candidates
from posg_sim.runs.candidates import KIND, Candidate, CandidateLabels, read_candidates
from posg_sim.runs.exchanges import Status
from posg_sim.runs.execution import Execution
from posg_sim.runs.folder import RunFolder, open_run
from posg_sim.runs.journal import digest
from posg_sim.suite.scenarios import Scenario, load_scenarios

_GAMES = "games"
_SCENARIO_SUFFIXES = (".yaml", ".yml", ".json")
# Windows also drops a final dot, and keeps some names for devices, with or without a suffix.
_UNSAFE = re.compile(r"^\.|[^\w.-]|\.$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))", re.IGNORECASE)


class Generated(TypedDict):
    """One entry of `games` in the JSON of `generate`. `valid` is None if the request failed."""

    candidate: str
    scenario: str
    labels: CandidateLabels
    status: Status | None
    error: str | None
    reply: str | None
    game: str | None  # the text of a valid game
    file: str | None
    valid: bool | None
    strict: bool | None
    findings: list[FindingJson]


def described(source: str) -> tuple[Scenario, ...]:
    """A description as text, as a text file or on standard input (`-`); or any source of scenarios."""
    name, suffix = split_name(Path(source))
    if source == "-":
        name, text = "description", normalised(sys.stdin.buffer.read().decode(errors="surrogateescape"))
    elif (
        not os.path.exists(source) and len(source.split()) != 1 and not re.fullmatch(r"\.[a-z]{1,5}", suffix)
    ):
        name, text = "description", source
    elif suffix in _SCENARIO_SUFFIXES or not (suffix or os.path.isfile(source)) or os.path.isdir(source):
        return load_scenarios(source)
    else:
        with errors_in(source):
            text = read_text(Path(source))
    if re.search("[\0\ud800-\udfff]", text):
        raise InputError("The description is not UTF-8 text. Save it as a file, and name that.")
    if not text.strip():
        raise InputError("The description is empty. Say what is to be modelled.")
    return (Scenario(name, "situational", text.strip()),)


def generate_games(plan: Plan, out: Path | None, execution: Execution) -> list[Generated]:
    """The candidates of the last stage."""
    plan = plan.resuming(out)
    with open_run(out, KIND, plan.settings()) as folder:
        generate_candidates(folder, plan, execution)
        finals = (one for one in read_candidates(folder.path) if one.labels["stage"] == plan.last_stage)
        return [_audited(candidate, folder) for candidate in finals]


def _audited(candidate: Candidate, folder: RunFolder) -> Generated:
    reply, audit, game = candidate.reply, None, None
    if reply.status != "failed":
        try:
            audit = Audit(game_in(reply.text, reply.status).findings)
            game = take_game(normalised(reply.text), in_prose=True)[0].strip("\n") + "\n"
        except GameError as error:
            audit = Audit(error.findings)
    return {
        "candidate": candidate.id,
        "scenario": candidate.scenario,
        "labels": candidate.labels,
        "status": candidate.status,
        "error": candidate.error,
        "reply": candidate.text,
        "game": game,
        "file": str(_save(folder.path, candidate, game)) if game and folder.kept else None,
        "valid": audit.valid if audit else None,
        "strict": audit.strict if audit else None,
        "findings": audit.to_json()["findings"] if audit else [],
    }


def _save(folder: Path, game: Candidate, text: str) -> Path:
    home = folder / _GAMES / file_name(game.labels["model"])
    with file_errors(home, "made"):
        home.mkdir(parents=True, exist_ok=True)
    path = home / f"{file_name(game.scenario)}-{game.labels['sample']}.{format_of(text) or 'yaml'}"
    write_text(path, text)
    return path


def file_name(name: str) -> str:
    """Model names hold slashes and colons. A fingerprint keeps names apart once those are replaced."""
    safe = _UNSAFE.sub("_", name)[:80]
    return safe if safe == name else f"{safe}-{digest(name)[:6]}"
