"""The ways into an evaluation: models, the bundled replies, files, a study, and an earlier run.

Each fills a run folder, and all are scored alike.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from posg_sim.base.errors import Finding, InputError, errors_in
from posg_sim.claims.reading import read_claims
from posg_sim.evaluation.judging import Settings
from posg_sim.evaluation.listings import Study, refuse
from posg_sim.evaluation.manifests import manifest_rows, pattern_rows
from posg_sim.evaluation.reading import Run, read_run
from posg_sim.evaluation.scoring import has_results, score
from posg_sim.evaluation.sources import (
    bundled_candidates,
    candidates_in,
    file_candidates,
    recordings,
    with_standards,
)
from posg_sim.formats.sniffing import is_whole_program
from posg_sim.game.retiming import check_declared
from posg_sim.generation.sampling import Plan, generate_candidates
from posg_sim.runs.candidates import KIND, CandidateLabels, read_candidates, write_candidates
from posg_sim.runs.execution import Execution
from posg_sim.runs.folder import (
    RunFolder,
    copy_run,
    describes_run,
    is_run,
    open_run,
    refuse_changes,
    reopen_run,
)
from posg_sim.runs.snapshots import needs_second_version, read_scenarios, write_scenarios
from posg_sim.suite.scenarios import Scenario, bundled_scenarios, load_scenarios


@dataclass(frozen=True)
class Standards:
    """What to judge by, as the user named it."""

    scenarios: Sequence[str] = ()
    reference: str | None = None
    claims: str | None = None


@dataclass(frozen=True)
class Evaluator:
    """Each method gives the finished `Run` as a context, since without `out` its folder is temporary.

    `given` holds the fields of `Settings` that the user set.
    """

    given: Mapping[str, Any]
    execution: Execution
    out: Path | None = None

    def __post_init__(self) -> None:
        if "tolerance" in self.given:
            from posg_sim.comparison.comparing import check_tolerance  # loads numba

            check_tolerance(self.given["tolerance"])

    @property
    def _settings(self) -> Settings:
        return Settings(**self.given)

    @contextmanager
    def of_models(self, plan: Plan) -> Iterator[Run]:
        _check_parameters(plan.scenarios, self._settings)
        plan = plan.resuming(self.out)
        with self._opened(plan.settings()) as folder:
            generate_candidates(folder, replace(plan, payoffs=self._settings.payoffs), self.execution)
            yield self._scored(folder, plan.scenarios)

    @contextmanager
    def of_bundled(self, sources: Sequence[str] = ()) -> Iterator[Run]:
        scenarios = load_scenarios(sources or None)
        _check_parameters(scenarios, self._settings)
        candidates = list(bundled_candidates(scenarios))
        if not candidates:
            raise InputError("No recorded generation answers these scenarios. Give --model, or candidates.")
        with self._opened({"recorded": [scenario.name for scenario in scenarios]}) as folder:
            models = {candidate.labels.get("model") for candidate in candidates}
            folder.note(origins={own["model"]: own["how"] for own in recordings() if own["model"] in models})
            write_scenarios(folder.path, scenarios)
            write_candidates(folder.path, candidates)
            yield self._scored(folder, scenarios)

    @contextmanager
    def of_files(self, sources: Sequence[str], standards: Standards) -> Iterator[Run]:
        if not (scenarios := self._given_scenarios(standards)):
            raise InputError("Say what to judge the candidates by: --reference, --claims or --scenarios.")
        labels = CandidateLabels() if standards.scenarios else CandidateLabels(scenario=None, track=None)
        if runs := [source for source in sources if is_run(Path(source))]:
            raise InputError(f"{runs[0]} is a run folder. Name it alone to score it again.")
        found = candidates_in(sources, standards.reference, standards.claims)
        if not (names := [name for name in found if not describes_run(Path(name))]):
            raise InputError(f"{sources[0]} holds only runs. Name one of them to score it again.")
        with self._opened({"candidates": list(sources), **asdict(standards)}) as folder:
            candidates = file_candidates(names, scenarios)
            write_candidates(folder.path, (replace(one, labels=labels) for one in candidates))
            write_scenarios(folder.path, scenarios)
            yield self._scored(folder, scenarios)

    def of_manifest(self, path: Path, standards: Standards) -> AbstractContextManager[Run]:
        given, faults = self._given_scenarios(standards), list[Finding]()
        with errors_in(path):
            rows = manifest_rows(path, bool(given), faults)
        study = Study(rows, path.parent, given, self._settings, faults)
        refuse(faults, path)
        return self._of_study(study, standards, {"manifest": str(path)})

    def of_patterns(self, patterns: Sequence[str], standards: Standards) -> AbstractContextManager[Run]:
        """The reference may be a pattern too."""
        given, faults = self._given_scenarios(replace(standards, reference=None)), list[Finding]()
        known = [scenario.name for scenario in given] if standards.scenarios else bundled_scenarios()
        rows = pattern_rows(patterns, standards.reference, known)
        if not given and not all(row.reference or row.scenario for row in rows):
            raise InputError("Say what to judge by: {scenario} in the pattern, --reference or --scenarios.")
        study = Study(rows, Path(), given, self._settings, faults)
        refuse(faults, ", ".join(patterns))
        return self._of_study(study, standards, {"patterns": list(patterns)})

    def _given_scenarios(self, standards: Standards) -> tuple[Scenario, ...]:
        if standards.scenarios:
            return _amended(load_scenarios(standards.scenarios), standards, self._settings)
        name = standards.reference or standards.claims
        return _amended([Scenario(name, "", "")] if name else [], standards, self._settings)

    @contextmanager
    def _of_study(self, study: Study, standards: Standards, source: Mapping[str, Any]) -> Iterator[Run]:
        """Its games are not solved and played unless that is asked for: no verdict needs it."""
        scenarios = study.scenarios
        if standards.claims:
            claims = read_claims(standards.claims)
            scenarios = [replace(scenario, claims=claims) for scenario in scenarios]
        _check_parameters(scenarios, self._settings)
        evaluator = replace(self, given={"episodes": 0, **self.given})
        with evaluator._opened({**source, **asdict(standards)}) as folder:
            folder.mark_second_version()
            write_candidates(folder.path, study.candidates())
            write_scenarios(folder.path, scenarios)
            yield evaluator._scored(folder, scenarios)

    @contextmanager
    def of_run(self, path: Path, standards: Standards) -> Iterator[Run]:
        """Score a run again, in place or as a copy. Settings that are not given stay as they were."""
        with ExitStack() as stack:
            folder = stack.enter_context(reopen_run(path, KIND))
            next(read_candidates(path), None)  # refuses a run that has none yet, before anything is written
            settings = replace(_scoring_of(folder), **self.given)
            scenarios = _amended(_replaced(read_scenarios(path), standards.scenarios), standards, settings)
            if self.out is not None and self.out.resolve() != path.resolve():
                folder = stack.enter_context(copy_run(folder, self.out))
            write_scenarios(folder.path, scenarios)
            _mark_version(folder, scenarios, settings)
            score(folder, settings, self.execution, anew=True)
            yield read_run(folder.path)

    @contextmanager
    def _opened(self, settings: Mapping[str, Any]) -> Iterator[RunFolder]:
        with open_run(self.out, KIND, settings) as folder:
            if has_results(folder):
                advice = f"To score it again with these: posg-sim evaluate {folder.path}"
                refuse_changes(folder.path, _scoring_of(folder).to_json(), self._settings.to_json(), advice)
            yield folder

    def _scored(self, folder: RunFolder, scenarios: Sequence[Scenario]) -> Run:
        _mark_version(folder, scenarios, self._settings)
        score(folder, self._settings, self.execution)
        return read_run(folder.path)


def _mark_version(folder: RunFolder, scenarios: Sequence[Scenario], settings: Settings) -> None:
    programs = (is_whole_program(candidate.text or "") for candidate in read_candidates(folder.path))
    if settings.payoffs or settings.parameters or any(map(needs_second_version, scenarios)) or any(programs):
        folder.mark_second_version()


def _scoring_of(folder: RunFolder) -> Settings:
    try:
        return Settings.from_json(folder.manifest.get("scoring", {}))
    except TypeError:
        raise InputError(
            f"{folder.path} was scored with settings that this posg-sim lacks. Upgrade it."
        ) from None


def _amended(scenarios: Sequence[Scenario], standards: Standards, settings: Settings) -> tuple[Scenario, ...]:
    if len(scenarios) > 1 and (standards.reference or standards.claims):
        raise InputError("--reference and --claims fit one scenario, and here are several. Use --scenarios.")
    amended = tuple(with_standards(one, standards.reference, standards.claims, settings) for one in scenarios)
    _check_parameters(amended, settings)
    return amended


def _check_parameters(scenarios: Sequence[Scenario], settings: Settings) -> None:
    """Without a reference they are for candidates alone, which are not read yet."""
    if references := [scenario.reference for scenario in scenarios if scenario.reference]:
        check_declared(settings.parameters or (), references)


def _replaced(kept: dict[str, Scenario], sources: Sequence[str]) -> list[Scenario]:
    """New references and claims, for descriptions that must still be the ones that were answered."""
    newer = [scenario for scenario in load_scenarios(sources) if scenario.name in kept] if sources else []
    if sources and not newer:
        raise InputError("None of these scenarios has the name of one in the run.")
    for scenario in newer:
        if scenario.description != kept[scenario.name].description:
            raise InputError(
                f"The description of '{scenario.name}' is not the one that the run's games answer."
            )
    return list((kept | {scenario.name: scenario for scenario in newer}).values())
