"""Take one candidate through every stage: audit, comparison, certification, claims, play and diagnosis."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from posg_envs.tables import Tables
from posg_sim.base.errors import Finding, GameError, InputError, LimitError
from posg_sim.base.limits import Limit
from posg_sim.base.names import synonyms_of
from posg_sim.base.numbers import horizon_to_json, is_infinite
from posg_sim.base.text_files import as_file
from posg_sim.comparison.records import Payoffs
from posg_sim.comparison.verdicts import Behavioural
from posg_sim.evaluation.measures import difference_of
from posg_sim.evaluation.records import Certified, Equilibrium, Result, Solved
from posg_sim.formats.reading import game_from_text
from posg_sim.game.audit.auditing import Audit
from posg_sim.game.model import Game
from posg_sim.game.retiming import retimed
from posg_sim.generation.generating import ASKED_FOR, check_complete
from posg_sim.mending.records import DiagnosisJson
from posg_sim.runs.candidates import Candidate
from posg_sim.runs.worker import keep_so_far
from posg_sim.suite.loading import load
from posg_sim.suite.scenarios import Scenario

if TYPE_CHECKING:
    from posg_sim.comparison.structural.f1 import Structural
    from posg_sim.mending.diagnosing import Diagnosis
    from posg_sim.solving.solution import Solution

MATCHED_OUTCOMES = Limit("MATCHED_OUTCOMES", 1_000, "outcomes in two long games whose F1 is sought")

_STEPS_PER_EPISODE = 20  # a longer game gets fewer episodes
_SECONDS_TO_SOLVE = 10
_SECONDS_FOR_REFERENCE = 2  # they come out of the time for the diagnosis
_MOST_ROWS_KEPT = 200  # of transitions, and of information sets; `certify` and `solve` give them all


@dataclass(frozen=True)
class Settings:
    horizon: float | None = None
    discount: float | None = None
    zero_sum: bool = False
    tolerance: float = 1e-6
    match_names: bool = False
    episodes: int = 1000  # with 0, the candidate is neither solved nor played
    parameters: dict[str, float] | None = None  # each is for the games that have it
    payoffs: Payoffs | None = None  # in place of each candidate's and each scenario's

    def to_json(self) -> dict[str, Any]:
        data = asdict(self) | {"horizon": self.horizon and horizon_to_json(self.horizon)}
        for key in ("parameters", "payoffs"):
            if not data[key]:
                del data[key]  # so that earlier releases still read the run
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "horizon": math.inf} if is_infinite(data.get("horizon")) else data)

    def standard_of(self, candidate: Candidate, scenario: Scenario) -> Payoffs:
        return self.payoffs or candidate.labels.get("payoffs") or scenario.payoffs or "affine"

    def reference_of(self, scenario: Scenario) -> Game | None:
        return scenario.reference and retimed(
            scenario.reference, self.horizon, self.discount, self.parameters
        )


def judge(candidate: Candidate, scenario: Scenario, settings: Settings) -> Result:
    """An invalid candidate is a result. An unusable reference raises `InputError`."""
    from posg_sim.claims.checking import check_claims

    game, audit = audited(candidate, settings)
    result = _begun(candidate, scenario, audit)
    if scenario.reference:
        result["payoffs"] = settings.standard_of(candidate, scenario)
    if game is None:
        result["notes"] += filter(None, [candidate.error])
        return result
    reference = settings.reference_of(scenario)
    structural = _add_comparison(result, game, reference, scenario, settings) if reference else None
    if scenario.claims:
        result["claims"] = check_claims(game, scenario.claims).to_json()
    if settings.episodes:
        try:
            result["solution"] = _solved_and_played(game, settings.episodes)
        except LimitError as error:
            result["notes"].append(f"Not solved: {error}")
    if reference:
        keep_so_far(result)
        if (
            result["right"] is False
            and result["solution"]
            and (solved := _reference_solution(reference.tables))
        ):
            result["reference_solution"] = solved
        diagnosis = _add_diagnosis(result, game, reference, scenario, settings)
        if structural or result["right"]:
            result["certification"] = _certified(structural, game, reference, diagnosis)
    return result


def undiagnosed(right: bool | None, *notes: str) -> DiagnosisJson:
    """A right game needs no mend, and so is proved."""
    return {"right": right, "proved": bool(right), "mistakes": [], "patch": None, "notes": list(notes)}


def unfinished(candidate: Candidate, scenario: Scenario, reason: str, audit: Audit | None = None) -> Result:
    """The result for a candidate that was stopped. It is `undecided`, and unless audited, `valid` is null."""
    result = _begun(candidate, scenario, audit)
    result["notes"].append(reason)
    if scenario.reference and result["valid"] is not False and candidate.status != "failed":
        result["behavioural"] = Behavioural("undecided", notes=[reason]).to_json()
        result["diagnosis"] = undiagnosed(None)
    return result


def audited(candidate: Candidate, settings: Settings) -> tuple[Game | None, Audit]:
    """The candidate's game, if it is valid, and the findings that count against it."""
    try:
        game = retimed(_read(candidate, settings), None, None, settings.parameters)
        findings = game.findings
    except GameError as error:
        game, findings = None, error.findings
    return game, Audit(tuple(found for found in findings if not candidate.status or found.code != ASKED_FOR))


def _read(candidate: Candidate, settings: Settings) -> Game:
    overrides = settings.horizon, settings.discount, settings.zero_sum
    if candidate.findings:
        raise GameError(Finding(**found) for found in candidate.findings)
    if candidate.text is None:
        return load(candidate.id, *overrides)
    if candidate.status is None:
        with as_file(candidate.text, candidate.id) as path:
            game = load(path, *overrides)
        source = game._source and game._source._replace(path=Path(candidate.id))  # a patch names it
        return replace(game, _source=source)
    check_complete(candidate.text, candidate.status)
    return game_from_text(candidate.text, candidate.id, *overrides)


def _begun(candidate: Candidate, scenario: Scenario, audit: Audit | None) -> Result:
    result = {
        "candidate": candidate.id,
        "reference": scenario.name if scenario.reference else None,
        "scenario": scenario.name,
        "track": scenario.track,
        **candidate.labels,
        **({"columns": scenario.tags | candidate.labels.get("columns", {})} if scenario.tags else {}),
        **({"status": candidate.status} if candidate.status else {}),
        **(audit.to_json() if audit else {"valid": None, "strict": None, "findings": []}),
        **dict.fromkeys(("structural", "behavioural", "certification", "claims", "solution", "diagnosis")),
        "right": False if scenario.reference and audit and not audit.valid else None,
        "notes": [],
    }
    return cast(Result, result)


def _add_comparison(
    result: Result, candidate: Game, reference: Game, scenario: Scenario, settings: Settings
) -> "Structural | None":
    """A long game's verdict is kept before its F1 is sought, which may take far longer."""
    from posg_sim.comparison.behavioural import compare_behaviour
    from posg_sim.comparison.equivalence.by_tables import is_long
    from posg_sim.comparison.structural.f1 import compare_structure

    def add_verdict(structural: "Structural | None") -> None:
        terms = settings.tolerance, settings.match_names, result["payoffs"], synonyms_of(scenario.synonyms)
        found = compare_behaviour(candidate, reference, structural, *terms)
        result["behavioural"], result["right"] = found.to_json(), found.right
        result["diagnosis"] = undiagnosed(found.right)
        keep_so_far(result)

    ours, theirs = candidate.tables, reference.tables
    if is_long(candidate, reference):
        add_verdict(None)
        may_be_copy = result["right"] is not False and _rewards(ours) == _rewards(theirs)
        if len(ours.outcomes) + len(theirs.outcomes) > MATCHED_OUTCOMES.value and not may_be_copy:
            missing = "F1" if result["right"] else "F1 or certification"
            result["notes"].append(f"No {missing}: the games have {MATCHED_OUTCOMES.explain()}.")
            return None
    structural = compare_structure(ours, theirs)
    if (verdict := result["behavioural"]) and structural.exact and verdict["verdict"] == "equivalent":
        verdict["verdict"] = "identical"
    elif not verdict or structural.exact:
        add_verdict(structural)
    result["structural"] = structural.to_json()
    return structural


def _rewards(tables: Tables) -> list[float]:
    """The same for a game and its renamed copy."""
    return sorted(tables.outcomes.reward.ravel().tolist())


def _certified(
    structural: "Structural | None", model: Game, world: Game, diagnosis: "Diagnosis"
) -> Certified:
    from posg_sim.certification.certifying import certify_matched, certify_right
    from posg_sim.certification.results import STATUSES

    certification = (
        certify_matched(structural, model, world, diagnosis) if structural else certify_right(model, world)
    )
    certified = cast(Certified, certification.counts | {"rests_on": certification.rests_on})
    if sum(certification.counts[status] for status in STATUSES) <= _MOST_ROWS_KEPT:
        certified["transitions"] = [transition.to_json() for transition in certification.transitions]
    return certified


def _add_diagnosis(
    result: Result, candidate: Game, reference: Game, scenario: Scenario, settings: Settings
) -> "Diagnosis":
    from posg_sim.mending.diagnosing import Diagnosis, diagnose

    as_it_is = Diagnosis(right := result["right"], bool(right), mended=candidate if right else None)
    if right is not False:
        return as_it_is
    try:
        found = diagnose(
            candidate,
            reference,
            payoffs=result["payoffs"],
            tolerance=settings.tolerance,
            names=scenario.synonyms,
        )
    except InputError as error:
        result["diagnosis"] = undiagnosed(False, str(error))
        return as_it_is
    if found.right:  # the verdict stands, and no mend can explain it
        return as_it_is
    result["diagnosis"] = found.to_json() | {"right": False}
    if found.mistakes and result["behavioural"] and (witness := result["behavioural"]["witness"]):
        witness["text"] = f"{difference_of(result)} {witness['text']}"
    return found


def _solved_and_played(game: Game, episodes: int) -> Solved:
    """The solver's values, beside the mean returns of its policy in the PettingZoo environment."""
    from posg_sim.environments.rollouts import roll_out
    from posg_sim.solving.sampling import episode_steps
    from posg_sim.solving.solver import solve_as_stage

    solution = solve_as_stage(game.tables, max_seconds=_SECONDS_TO_SOLVE)
    episodes = max(2, episodes * _STEPS_PER_EPISODE // max(episode_steps(game.tables), _STEPS_PER_EPISODE))
    rollout = roll_out(game, solution.policy, episodes, seed=0)
    return {
        **_equilibrium(solution),
        "rollout": {"episodes": episodes, "mean": rollout.mean, "standard_error": rollout.standard_error},
    }


@lru_cache(maxsize=8)
def _reference_solution(tables: Tables) -> Equilibrium | None:
    from posg_sim.solving.solver import solve_as_stage

    with suppress(LimitError):
        return _equilibrium(solve_as_stage(tables, max_seconds=_SECONDS_FOR_REFERENCE))
    return None


def _equilibrium(solution: "Solution") -> Equilibrium:
    from posg_sim.solving.policy import TabularPolicy

    solved: Equilibrium = {
        "values": dict(solution.values),
        "nash_conv": solution.nash_conv,
        "tolerance": solution.tolerance,
        "converged": solution.converged,
        "algorithm": solution.algorithm,
        "iterations": solution.iterations,
    }
    policy = solution.policy
    if (
        isinstance(policy, TabularPolicy)
        and sum(own.tree.infosets for own in policy._infosets) <= _MOST_ROWS_KEPT
    ):
        solved["policy"] = policy.to_json()
    return solved
