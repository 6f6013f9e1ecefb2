"""Figures over many results, taken in one pass. Memory grows with scenarios and models, not with results."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple, cast, get_args

from posg_sim.comparison.records import Level
from posg_sim.comparison.verdicts import VERDICTS
from posg_sim.evaluation import measures
from posg_sim.evaluation.intervals import estimate
from posg_sim.evaluation.measures import MEASURES, MISTAKES, NAME_CONFLICTS, SETBACKS, STANDINGS
from posg_sim.evaluation.records import Difference, Estimate, Group, Result, Summary, Suspect

_HEADLINE = ("valid", "right", "wrong", NAME_CONFLICTS, "undecided", "inexact", "inexact_right")
_MOST_VALUES = 8  # of a manifest's column by which answers are counted


class _Source(NamedTuple):
    model: str | None
    origin: str | None
    stage: str | None
    track: str | None


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.headline: Counter[str] = Counter()
        self.answers: Counter[str] = Counter()
        self.levels: Counter[str | None] = Counter()
        self.mistakes: Counter[str] = Counter()
        self.scenarios: set[str] = set()
        self.columns = _Columns()
        self.sums: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.sizes: defaultdict[str, Counter[str]] = defaultdict(Counter)  # both by measure, then by scenario

    def add(self, result: Result) -> None:
        scenario = result["scenario"] or ""
        self.scenarios.add(scenario)
        self.columns.add(result)
        self.counts.update(["candidates", result.get("status", "ok"), *["stopped"] * ("stopped" in result)])
        self.errors.update(filter(None, [measures.first_error(result)]))
        self.headline.update(_headline_words(result))
        self.answers[measures.standing_of(result)] += 1
        self.levels[result["behavioural"].get("level") if result["behavioural"] else None] += 1
        self.mistakes.update(measures.mistakes_of(result))
        for measure, value in measures.measures_of(result).items():
            self.sums[measure][scenario] += value
            self.sizes[measure][scenario] += 1

    def to_json(self, source: _Source) -> Group:
        group = {
            **source._asdict(),
            "scenarios": len(self.scenarios),
            **{name: self.counts[name] for name in ("candidates", *SETBACKS)},
            "first_errors": dict(self.errors.most_common()),
            "headline": {name: self.headline[name] for name in _HEADLINE},
            "answers": _by_standing(self.answers),
            "levels": {level: self.levels[level] for level in get_args(Level)},
            "mistakes": {kind: self.mistakes[kind] for kind in MISTAKES},
            "measures": {measure: self._estimate(measure) for measure in MEASURES},
            "columns": self.columns.to_json(),
        }
        return cast(Group, group)

    def _estimate(self, measure: str) -> Estimate | None:
        sums, sizes = self.sums[measure], self.sizes[measure]
        names = sorted(sizes)
        return estimate([sums[name] for name in names], [sizes[name] for name in names]) if names else None

    def less(self, other: "_Tally", measure: str) -> Estimate | None:
        """The mean difference over the scenarios on which both have the measure."""
        shared = sorted(self.sizes[measure].keys() & other.sizes[measure].keys())
        gaps = [self._mean(measure, name) - other._mean(measure, name) for name in shared]
        return estimate(gaps, [1] * len(gaps), least=-1) if gaps else None

    def _mean(self, measure: str, scenario: str) -> float:
        return self.sums[measure][scenario] / self.sizes[measure][scenario]


class _Columns:
    """Answers by the values of scenarios' tags and of a manifest's own columns, such as a method."""

    def __init__(self) -> None:
        self._answers: defaultdict[str, dict[str, Counter[str]]] = defaultdict(dict)

    def add(self, result: Result) -> None:
        for title, value in result.get("columns", {}).items():
            if len(values := self._answers[title]) <= _MOST_VALUES:
                values.setdefault(value, Counter())[measures.standing_of(result)] += 1

    def to_json(self) -> dict[str, dict[str, dict[str, int]]]:
        return {
            title: {value: _by_standing(answers) for value, answers in values.items()}
            for title, values in self._answers.items()
            if len(values) <= _MOST_VALUES
        }


def _by_standing(answers: Counter[str]) -> dict[str, int]:
    return {standing: answers[standing] for standing in STANDINGS}


def summarise(results: Iterable[Result], suspects: Iterable[Suspect] = ()) -> Summary:
    groups: defaultdict[_Source, _Tally] = defaultdict(_Tally)
    counts: Counter[str] = Counter()
    headline: Counter[str] = Counter()
    answers: Counter[str] = Counter()
    columns = _Columns()
    for result in results:
        columns.add(result)
        groups[_Source._make(map(result.get, _Source._fields))].add(result)
        counts.update(candidates=1, valid=result["valid"] is True, right=measures.right_of(result) is True)
        if behavioural := result["behavioural"]:
            counts.update({behavioural["verdict"]: 1, NAME_CONFLICTS: bool(behavioural["name_conflicts"])})
        if measures.is_for_headline(result):
            headline.update(_headline_words(result))
            answers[measures.standing_of(result)] += 1
    return {
        "candidates": counts["candidates"],
        "valid": int(counts["valid"]),
        "name_conflicts": int(counts[NAME_CONFLICTS]),
        "right": int(counts["right"]),
        "verdicts": {verdict: counts[verdict] for verdict in VERDICTS},
        "headline": {name: headline[name] for name in _HEADLINE},
        "answers": _by_standing(answers),
        "columns": columns.to_json(),
        "suspect_references": list(suspects),
        "groups": [tally.to_json(source) for source, tally in groups.items()],
        "differences": list(_differences(groups)),
    }


def _headline_words(result: Result) -> Iterator[str]:
    """What a valid game with a reference counts as: `valid`, and one of the next four."""
    outcome = measures.outcome_of(result)
    if not result["valid"] or outcome is None:
        return
    is_right = measures.right_of(result)
    yield "valid"
    yield outcome if outcome == NAME_CONFLICTS else measures.standing_of(result)
    if result["structural"] and not result["structural"]["exact"]:
        yield from ["inexact", "inexact_right"] if is_right else ["inexact"]


def _differences(groups: dict[_Source, _Tally]) -> Iterator[Difference]:
    for one, other in combinations(groups, 2):
        if one.model and other.model and (one.stage, one.track) == (other.stage, other.track):
            gaps = {measure: groups[one].less(groups[other], measure) for measure in MEASURES}
            yield Difference(
                model=one.model, less=other.model, stage=one.stage, track=one.track, measures=gaps
            )
