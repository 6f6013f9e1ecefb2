"""The results of `evaluate`, for people."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from posg_sim.cli.evaluate_overview import print_conclusion, print_overview
from posg_sim.cli.evaluate_summary import print_summary, source_title
from posg_sim.cli.output import counts_text, number_text, print_line, print_paragraph, print_table
from posg_sim.evaluation.measures import CHANGED, errors_of, mistake_text
from posg_sim.evaluation.reading import Run
from posg_sim.evaluation.records import Group, Result
from posg_sim.suite.scenario_files import HARD

_ERRORS_SHOWN = 3
_ROWS_IN_A_TABLE = 200
_DISTANCES: dict[str, Literal["value_distance", "equilibrium_distance", "transfer_regret"]]
_DISTANCES = {"value": "value_distance", "play": "equilibrium_distance", "regret": "transfer_regret"}
_COLUMNS = ("candidate", "verdict", "level", "F1", *_DISTANCES, "claims", "solved", "played")
_DROPPED_WHEN_NARROW = ("value", "regret", "play")
_CHANGED = "Each is a reference with one deliberate, model-written change. None counts in the headline."
_LEGEND = {
    "level": "level: the strictest payoff standard that is met (form: all but the payoffs).",
    "value": "value, play, regret: value distance, equilibrium distance and transfer regret (~: from "
    "equilibria that may not be all there are).",
    "solved": "solved, played: the first agent's value, and its mean return in the environment.",
}


def print_run(run: Run, details: bool, kept: bool) -> None:
    """Files that the user named one by one are always shown in full."""
    has_sources = any(group["model"] or group["origin"] for group in run.summary["groups"])
    if has_sources or run.manifest["settings"].keys() & {"manifest", "patterns"}:
        print_overview(run)
    else:
        print_conclusion(run.summary)
        details = True
    if "recorded" in run.manifest["settings"] and all(own["track"] != HARD for own in run.summary["groups"]):
        print_line("--scenarios hard judges a strong model's harder games, in a few minutes.")
    if not details:
        print_line(
            "--details lists each candidate and measure, and --out DIR keeps a report."
            if not kept
            else "--details lists each candidate and measure."
        )
    else:
        shown = _print_by_source(run, titled=has_sources)
        if legend := [text for title, text in _LEGEND.items() if title in shown]:
            print_paragraph(" ".join(legend))
            print_line()
        print_summary(run.summary)
    if kept:
        print_line(f"The run is kept in {run.path}.")


def _print_by_source(run: Run, titled: bool) -> set[str]:
    """Gives the titles of the columns."""
    shown: set[str] = set()
    sources: dict[tuple[str | None, ...], list[Group]] = {}
    for group in run.summary["groups"]:
        sources.setdefault(_source_of(group), []).append(group)
    for source, groups in sources.items():
        model, origin, _ = source
        if titled:
            print_line(f"== {source_title(groups[0])} ==")
            if how := _CHANGED if origin == CHANGED else run.manifest.get("origins", {}).get(model or ""):
                print_paragraph(how)
            print_line()
        shown |= _print_results(result for result in run.results() if _source_of(result) == source)
        for group in groups:
            if titled and (errors := group["first_errors"]):
                track = f" on the {group['track']} track" * bool(group["track"])
                print_paragraph(f"{sum(errors.values())} not valid{track}: {counts_text(errors)}.")
                print_line()
    return shown


def _source_of(labelled: Result | Group) -> tuple[str | None, ...]:
    return labelled.get("model"), labelled.get("origin"), labelled.get("stage")


def _print_results(results: Iterable[Result]) -> set[str]:
    left, shown = iter(results), set[str]()
    while batch := list(islice(left, _ROWS_IN_A_TABLE)):
        names = _short_names(batch)
        rows = [{"candidate": name} | _cells(result) for name, result in zip(names, batch, strict=True)]
        header = _fitting([title for title in _COLUMNS if any(title in row for row in rows)], rows)
        shown.update(header)
        print_table(header, ([row.get(title, "") for title in header] for row in rows), numeric=_COLUMNS[3:])
        print_line()
        for name, result in zip(names, batch, strict=True):
            if remarks := list(_remarks(result)):
                print_line(name)
                for remark in remarks:
                    print_paragraph(remark, indent=2)
                print_line()
    return shown


def _fitting(header: list[str], rows: Sequence[dict[str, str]]) -> list[str]:
    """A narrow terminal loses distances before its rows are folded."""
    widths = {title: max(len(title), *(len(row.get(title, "")) for row in rows)) + 2 for title in header}
    for title in _DROPPED_WHEN_NARROW:
        if sys.stdout.isatty() and sum(widths.values()) - 2 > shutil.get_terminal_size().columns:
            widths.pop(title, None)
    return list(widths)


def _short_names(results: Sequence[Result]) -> list[str]:
    if "sample" in results[0]:
        numbered = len({result["scenario"] for result in results}) < len(results)
        return [f"{result['scenario']}" + f" {result['sample']}" * numbered for result in results]
    names = [result["candidate"] for result in results]
    if results[0].get("origin"):
        return [f"{result['scenario']}: {Path(result['candidate']).stem}" for result in results]
    folder = os.path.commonprefix(names).rpartition(os.sep)[0]  # noqa: RUF071 (not all are paths)
    return [name.removeprefix(folder + os.sep) if folder else name for name in names]


def _cells(result: Result) -> dict[str, str]:
    cells = {"verdict": {True: "valid", False: "invalid", None: "undecided"}[result["valid"]]}
    if not result["valid"] and result.get("status", "ok") != "ok":
        cells["verdict"] = result["status"].replace("_", " ").replace("failed", "request failed")
    elif "stopped" in result:
        cells["verdict"] = "undecided"
    if structural := result["structural"]:
        f1 = structural["f1"] if structural["exact"] else min(structural["f1"], 0.999)
        cells["F1"] = f"{'' if structural['proved'] else '>='}{f1:.3f}"
    if behavioural := result["behavioural"]:
        cells["verdict"] = "names crossed" if behavioural["name_conflicts"] else behavioural["verdict"]
        cells["level"] = behavioural.get("level") or "-"
        for title, figure in _DISTANCES.items():
            cells[title] = "~" * (figure in behavioural["approximate"]) + number_text(behavioural[figure], 3)
    if claims := result["claims"]:
        cells["claims"] = f"{claims['counts']['holds']}/{len(claims['results'])}"
    if solution := result["solution"]:
        first, rollout = next(iter(solution["values"])), solution["rollout"]
        value = solution["values"][first] * (abs(solution["values"][first]) > solution["tolerance"])
        cells["solved"] = "~" * (not solution["converged"]) + number_text(value, 3)
        mean, error = rollout["mean"][first], rollout["standard_error"][first]
        cells["played"] = f"{number_text(mean, 3)} ± {number_text(error, 1)}"
    return cells


def _remarks(result: Result) -> Iterator[str]:
    errors = errors_of(result)
    for finding in errors[:_ERRORS_SHOWN]:
        yield f"{finding['where']}: {finding['message']} [{finding['code']}]"
    if len(errors) > _ERRORS_SHOWN:
        yield f"... and {len(errors) - _ERRORS_SHOWN} more; `posg-sim audit` lists them all."
    yield from _main_remarks(result)
    for claim in result["claims"]["results"] if result["claims"] else ():
        if claim["status"] != "holds":
            yield f"Claim {claim['status']}: {claim['message']}"
    if result["solution"] and not result["solution"]["converged"]:
        yield f"The solver did not converge: NashConv is {number_text(result['solution']['nash_conv'])}."


def _main_remarks(result: Result) -> Iterator[str]:
    if behavioural := result["behavioural"]:
        if behavioural["witness"]:
            yield behavioural["witness"]["text"]
        if diagnosis := result.get("diagnosis"):
            yield from map(mistake_text, diagnosis["mistakes"][bool(behavioural["witness"]) :])
            yield from diagnosis["notes"]
        if behavioural["name_conflicts"] or behavioural["verdict"] == "undecided":
            yield from (note for note in behavioural["notes"] if note not in result["notes"])
    yield from result["notes"]
