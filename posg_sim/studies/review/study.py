"""A review's run folder: each answer is kept as it is given, so that a review resumes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict

import yaml

from posg_sim.base import versions
from posg_sim.base.errors import InputError
from posg_sim.base.text_files import file_errors, write_text
from posg_sim.generation.consensus import valid_game_in
from posg_sim.generation.saving import file_name
from posg_sim.runs.candidates import FIRST, LONGER, REPAIRED, Candidate, read_candidates
from posg_sim.runs.exchanges import Reply
from posg_sim.runs.execution import Execution, map_limited
from posg_sim.runs.folder import SUMMARY, RunFolder, open_run, reopen_run
from posg_sim.runs.journal import Journal, Record, digest
from posg_sim.runs.limited import Stopped
from posg_sim.runs.snapshots import needs_second_version, read_scenarios, scenario_from, snapshot_of
from posg_sim.studies.review.dialogue import Answer, CurvePointJson, Dialogue, StepJson, curve_of, simulate
from posg_sim.studies.review.pools import Pool, Question, pool_of
from posg_sim.studies.review.sources import Source
from posg_sim.suite.scenarios import Scenario

KIND = "review"

Person: TypeAlias = Callable[[Scenario, Dialogue, Question], Answer | None]
"""Gives None to stop for now. Without a person, the reference answers."""
Ending: TypeAlias = Literal["one_group", "no_question", "none_left", "no_valid_game", "stopped", "limit"]

_ANSWERS = "answers.jsonl"
_CLAIMS = "claims"


class ReviewJson(TypedDict):
    scenario: str
    samples: int
    valid: int | None
    groups: list[list[str]]
    groups_proved: bool
    right: list[str] | None
    steps: list[StepJson]
    ended: Ending
    note: str | None
    left: list[str]
    chosen: str | None
    claims_file: str | None


class ReviewsJson(TypedDict):
    posg_review: int
    reviewer: str
    reviews: list[ReviewJson]
    curve: list[CurvePointJson]


@dataclass(frozen=True)
class _Samples:
    scenario: str
    replies: Sequence[Reply]
    snapshot: Record  # of the scenario
    is_simulated: bool


def review(source: Source, person: Person | None, out: Path, execution: Execution) -> ReviewsJson:
    if not person and (lacking := [one.name for one in source.scenarios if one.reference is None]):
        raise InputError(f"--simulate needs a reference to answer, and '{lacking[0]}' has none.")
    with open_run(out, KIND, source.settings | {"reviewer": _reviewer(person)}) as folder:
        source.fill(folder)
        if any(map(needs_second_version, source.scenarios)):
            folder.mark_second_version()
        return _review(folder, person, execution)


def review_again(path: Path, person: Person, execution: Execution) -> ReviewsJson:
    """With the run's own reviewer. A person is asked only what is still open."""
    with reopen_run(path, KIND) as folder:
        simulated = folder.manifest["settings"].get("reviewer") == _reviewer(None)
        return _review(folder, None if simulated else person, execution)


def _pool(samples: _Samples) -> Pool:
    scenario = scenario_from(samples.snapshot)
    games = [valid_game_in(reply) for reply in samples.replies]
    reference = scenario.reference if samples.is_simulated else None
    return pool_of(games, reference, scenario.payoffs or "affine", scenario.synonyms)


def _reviewer(person: Person | None) -> str:
    return "person" if person else "reference"


def _review(folder: RunFolder, person: Person | None, execution: Execution) -> ReviewsJson:
    games, scenarios = _final_games(folder.path), read_scenarios(folder.path)
    if not games or not games.keys() <= scenarios.keys():
        raise InputError(
            f"{folder.path} has no games to review: no request got through, or a file is damaged."
        )
    work = [
        _Samples(name, [game.reply for game in found], snapshot_of(scenarios[name]), not person)
        for name, found in games.items()
    ]
    prepared = execution.progress(map_limited(_pool, work, execution), len(work), "Comparing")
    pools = {samples.scenario: pool for samples, pool in prepared}
    session = _Session(folder, person)
    reviews = [session.review(scenarios[name], games[name], pools[name]) for name in games]
    summary: ReviewsJson = {
        "posg_review": versions.FIRST,
        "reviewer": _reviewer(person),
        "reviews": reviews,
        "curve": curve_of([one["steps"] for one in reviews if one["valid"]]),
    }
    folder.write_json(SUMMARY, summary)
    return summary


def _final_games(path: Path) -> dict[str, list[Candidate]]:
    """Each sample once, after any repair."""
    candidates = list(read_candidates(path))
    stages = {one.labels.get("stage") for one in candidates}
    last = next((stage for stage in (LONGER, REPAIRED) if stage in stages), FIRST)
    games: dict[str, list[Candidate]] = {}
    for one in candidates:
        if one.labels.get("stage", last) == last and one.status != "failed":
            games.setdefault(one.scenario, []).append(one)
    return games


class _Session:
    def __init__(self, folder: RunFolder, person: Person | None) -> None:
        self._folder, self._person = folder, person
        self._journal = Journal(folder.path / _ANSWERS, durable=True)
        self._stopped = False

    def review(self, scenario: Scenario, games: Sequence[Candidate], found: Pool | Stopped) -> ReviewJson:
        pool = Pool((), False) if isinstance(found, Stopped) else found
        dialogue = self._interview(scenario, pool, self._person) if self._person else simulate(pool)

        def named(indices: Sequence[int]) -> list[str]:
            return [games[index].id for index in indices]

        return {
            "scenario": scenario.name,
            "samples": len(games),
            "valid": None if isinstance(found, Stopped) else sum(map(len, pool.groups)),
            "groups": list(map(named, pool.groups)),
            "groups_proved": pool.proved,
            "right": None if pool.right is None else named(pool.right),
            "steps": dialogue.steps,
            "ended": "limit" if isinstance(found, Stopped) else _ending(dialogue),
            "note": found.reason if isinstance(found, Stopped) else None,
            "left": named(dialogue.left),
            "chosen": named(dialogue.groups_left[0])[0] if dialogue.left else None,
            "claims_file": self._save_claims(scenario, dialogue),
        }

    def _interview(self, scenario: Scenario, pool: Pool, person: Person) -> Dialogue:
        dialogue = Dialogue(pool)
        while question := dialogue.next_question():
            options = [option.answer for option in question.options]
            id = digest([scenario.name, question.text, options, dialogue.offered(question)])
            if record := self._journal.get(id):
                answer = record.get("chosen")
                if not isinstance(answer, list) or any(one not in range(-1, len(options)) for one in answer):
                    raise InputError(f"{self._folder.path / _ANSWERS}: the record '{id}' is damaged.")
            elif self._stopped or (answer := person(scenario, dialogue, question)) is None:
                self._stopped = True
                break
            else:
                asked = {"scenario": scenario.name, "question": question.text, "options": options}
                self._journal.add({"id": id, **asked, "chosen": list(answer)})
            dialogue.take(question, answer)
        return dialogue

    def _save_claims(self, scenario: Scenario, dialogue: Dialogue) -> str | None:
        name = f"{_CLAIMS}/{file_name(scenario.name)}.yaml"
        path = self._folder.path / name
        claims = [claim for step in dialogue.steps for claim in step["claims"]]
        with file_errors(path, "written"):
            if not claims:
                path.unlink(missing_ok=True)
                return None
            path.parent.mkdir(exist_ok=True)
        data = {versions.CLAIMS.key: versions.FIRST, "claims": claims}
        write_text(path, yaml.safe_dump(data, default_flow_style=None, sort_keys=False, allow_unicode=True))
        return name


def _ending(dialogue: Dialogue) -> Ending:
    if not dialogue.left:
        return "none_left" if dialogue.pool.groups else "no_valid_game"
    if len(dialogue.groups_left) == 1:
        return "one_group"
    return "stopped" if dialogue.next_question() else "no_question"
