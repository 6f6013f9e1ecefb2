"""Turn a study's rows into scenarios and candidates, with every fault found before any work starts."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from posg_sim.base.errors import Finding, GameError, InputError, finding_at
from posg_sim.base.names import plain_name
from posg_sim.base.spreadsheets import is_missing, single_spaced
from posg_sim.base.validation import suggestion
from posg_sim.comparison.verdicts import PAYOFF_STANDARDS
from posg_sim.evaluation.judging import Settings
from posg_sim.evaluation.manifests import Row
from posg_sim.evaluation.sources import file_candidate, scenario_for, with_standards
from posg_sim.formats.openspiel.reading import is_openspiel
from posg_sim.runs.candidates import Candidate, CandidateLabels
from posg_sim.runs.snapshots import snapshot_of
from posg_sim.suite.files import bundled_as, looks_like_path
from posg_sim.suite.hard.drawing import draw_scenarios
from posg_sim.suite.scenario_files import read_scenario
from posg_sim.suite.scenarios import Scenario, bundled_scenarios


@dataclass(frozen=True)
class _Listed:
    line: int | None
    name: str
    path: str
    scenario: str
    labels: CandidateLabels


class Study:
    """Paths are taken from `folder`. A row that names no reference or scenario is judged by the `given` ones.

    What is wrong with the rows is added to `faults`.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        folder: Path,
        given: Sequence[Scenario],
        settings: Settings,
        faults: list[Finding],
    ) -> None:
        self._folder, self._settings, self._faults = folder, settings, faults
        self._given = {scenario.name: scenario for scenario in given}
        self._loaded: dict[tuple[str, str], Scenario | None] = {}  # by scenario and reference; None if faulty
        self._scenarios: dict[str, Scenario] = {}
        self._spellings: dict[str, str] = {}
        self._listed: dict[tuple[str, str, str | None], _Listed] = {}
        for row in rows:
            self._add(row)
        if not rows and not faults:
            faults.append(finding_at(None, "empty_file", "There is no row below the header."))

    @property
    def scenarios(self) -> list[Scenario]:
        return list(self._scenarios.values())

    def candidates(self) -> Iterator[Candidate]:
        """A file that is judged in several ways is told apart by its line."""
        times = Counter(one.name for one in self._listed.values())
        for one in self._listed.values():
            id = one.name if times[one.name] == 1 else f"line {one.line}: {one.name}"
            candidate = file_candidate(one.path, one.scenario)
            yield replace(candidate, id=id, labels=one.labels)

    def _add(self, row: Row) -> None:
        if not row.candidate:
            advice = "Fill it in, or remove the row if it is a total or a remark."
            return self._fault(row, "empty_cell", f"The row has no candidate. {advice}")
        name = row.candidate if row.line is None else _tidy_path(row.candidate)
        path = os.path.join(self._folder, name) if row.line else name
        if not os.path.isfile(path):
            cause = "is a folder. Give each file a row" if os.path.isdir(path) else "is not there"
            self._fault(row, "unreadable_file", f"The candidate {path} {cause}.")
        labels = self._labels(row)
        if (scenario := self._scenario(row, path)) is None:
            return None
        if not scenario.track:
            labels["track"] = None
        listed = _Listed(row.line, name, path, scenario.name, labels)
        earlier = self._listed.setdefault((name, scenario.name, labels.get("payoffs")), listed)
        if earlier is not listed:
            message = f"Line {earlier.line} has this candidate too, so it would count twice. Remove one."
            self._fault(row, "repeated_row", message)
        return None

    def _labels(self, row: Row) -> CandidateLabels:
        labels = CandidateLabels(columns=row.columns)
        if row.model:
            labels["model"] = self._spelled(row.model)
        if (payoffs := plain_name(row.payoffs)) in PAYOFF_STANDARDS:
            labels["payoffs"] = payoffs
        elif payoffs == "none" or not is_missing(row.payoffs):  # which may mean `ignored`
            hint = suggestion(payoffs, PAYOFF_STANDARDS)
            self._fault(row, "unknown_name", f"There is no payoff standard '{row.payoffs}'. {hint}")
        return labels

    def _spelled(self, name: str) -> str:
        """As it was first typed, so that a slip of case or spacing makes no group of its own."""
        folded = unicodedata.normalize("NFKC", single_spaced(name)).casefold().removesuffix(".")
        return self._spellings.setdefault(folded, single_spaced(name))

    def _scenario(self, row: Row, path: str) -> Scenario | None:
        """A faulty reference or scenario is reported once, at its first row."""
        reference = _tidy_path(row.reference)
        if not (reference or row.scenario):
            try:
                name = scenario_for(path, list(self._given.values())) if self._given else None
            except InputError as error:
                self._fault(row, "unknown_name", str(error))
                return None
            if name is None:
                self._fault(row, "empty_cell", "The row has neither a reference nor a scenario.")
                return None
            return self._scenarios.setdefault(name, self._given[name])
        key = self._spelled(row.scenario) if reference else row.scenario, reference
        if key not in self._loaded:
            self._loaded[key] = None
            try:
                self._loaded[key] = self._kept(self._load(*key))
            except InputError as error:
                for cause in str(error).splitlines():
                    self._fault(row, "bad_reference" if reference else "bad_scenario", cause)
        return self._loaded[key]

    def _load(self, name: str, reference: str) -> Scenario:
        """Beside a reference, the scenario is only a name, unless the command gave one of that name."""
        if reference:
            scenario = self._given.get(name) or Scenario(name or reference, "", "")
            return with_standards(scenario, self._source(reference), None, self._settings)
        if name in self._given:
            return self._given[name]
        if len(self._given) == 1 and not (only := next(iter(self._given.values()))).track:
            return replace(only, name=name)  # --reference or --claims
        source, bundled = self._source(_tidy_path(name)), bundled_scenarios()
        if os.path.isfile(source) or looks_like_path(source):
            return read_scenario(Path(source))
        if path := bundled_as(name, bundled):
            return read_scenario(path)
        if drawn := next((one for one in draw_scenarios() if one.name == name), None):
            return drawn.scenario()
        hint = suggestion(name, [*self._given, *bundled])
        raise InputError(f"'{name}' is no file, no bundled scenario, and none that --scenarios gave. {hint}")

    def _kept(self, scenario: Scenario) -> Scenario:
        earlier = self._scenarios.setdefault(scenario.name, scenario)
        if earlier is not scenario and snapshot_of(earlier) != snapshot_of(scenario):
            raise InputError(
                f"An earlier row gives the scenario '{scenario.name}' another reference or file."
            )
        return earlier

    def _source(self, name: str) -> str:
        """A path from the folder, or else a name as it stands."""
        beside = os.path.join(self._folder, name)
        is_path = os.path.isfile(beside) or (looks_like_path(name) and not is_openspiel(name))
        return beside if is_path else name

    def _fault(self, row: Row, code: str, message: str) -> None:
        self._faults.append(finding_at(row.line, code, message))


def _tidy_path(cell: str) -> str:
    return cell if not cell or is_openspiel(cell) else Path(cell.replace("\\", "/")).as_posix()


def refuse(faults: Sequence[Finding], source: object) -> None:
    if faults:
        raise GameError(sorted(faults, key=lambda fault: fault.line or 0), str(source))
