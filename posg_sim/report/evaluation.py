"""What the page of an evaluation holds: a row and packed details for each candidate, and the plot."""

import os
from collections import Counter
from pathlib import Path

from posg_sim.evaluation.judging import Settings
from posg_sim.evaluation.measures import (
    CHANGED,
    difference_of,
    errors_of,
    is_for_headline,
    mistakes_of,
    outcome_of,
    standing_of,
)
from posg_sim.evaluation.reading import Run
from posg_sim.evaluation.records import Group, Result
from posg_sim.report.details import details_of
from posg_sim.report.page import packed
from posg_sim.report.scatter import Row, misjudgement_of, scatter_of
from posg_sim.runs.candidates import FIRST, STAGES

_HEADLINE = "in the headline"
_LONGEST_REMARK = 240


def evaluation_context(run: Run) -> dict[str, object]:
    settings = Settings.from_json(run.manifest.get("scoring", {}))
    rows, details = [], []
    answers: Counter[str] = Counter()  # by standing
    with_reference = 0
    for entry in run.entries():
        rows.append(row := _row(entry.result))
        if row["part"] == _HEADLINE:
            answers[row["standing"]] += 1
            with_reference += entry.result["reference"] is not None and row["standing"] != "failed"
        details.append(packed(details_of(entry, settings)))
    _drop_shared_folder([row for row in rows if row["name"] == row["id"]])
    return {
        "summary": run.summary,
        "groups": [
            {**group, "source": _source(group), "changed": group["origin"] == CHANGED}
            for group in run.summary["groups"]
        ],
        "failed": answers.pop("failed", 0),
        "answers": answers,
        "with_reference": with_reference,
        "counted_part": _HEADLINE if any(row["part"] != _HEADLINE for row in rows) else "",
        "rows": rows,
        "details": details,
        "scatter": scatter_of(rows),
    }


def _row(result: Result) -> Row:
    structural, behavioural, claims = result["structural"], result["behavioural"], result["claims"]
    return {
        "id": result["candidate"],
        "name": _name(result),
        "source": _source(result),
        "changed": result.get("origin") == CHANGED,
        "track": result["track"],
        "part": _HEADLINE if is_for_headline(result) else "not in the headline",
        "outcome": _outcome(result),
        "valid": result["valid"],
        "standing": standing_of(result),
        "mistake": mistakes_of(result),
        "codes": sorted({found["code"] for found in result["findings"]}),
        "misjudged": misjudgement_of(result),
        "f1": structural["f1"] if structural else None,
        "proved": not structural or structural["proved"],
        "distance": behavioural["equilibrium_distance"] if behavioural else None,
        "regret": behavioural["transfer_regret_share"] if behavioural else None,
        "approximate": behavioural["approximate"] if behavioural else [],
        "claims": [claims["counts"]["holds"], len(claims["results"])] if claims else None,
        "remark": _remark(result),
    }


def _name(result: Result) -> str:
    if "sample" in result:
        return str(result["scenario"]) + ("" if result["sample"] == 1 else f" #{result['sample']}")
    if result.get("origin") == CHANGED:
        return f"{result['scenario']}: {Path(result['candidate']).stem}"
    return result["candidate"]


def _drop_shared_folder(rows: list[Row]) -> None:
    shared = os.path.commonprefix([row["name"] for row in rows])  # noqa: RUF071 (not all are paths)
    for row in rows:
        row["name"] = row["name"][shared.rfind(os.sep) + 1 :]


def _source(labelled: Result | Group) -> str:
    stage = None if labelled.get("stage") == FIRST else STAGES.get(labelled.get("stage") or "")
    return ", ".join(filter(None, (labelled.get("model") or labelled.get("origin") or "files", stage)))


def _outcome(result: Result) -> str:
    if result.get("status") == "failed":
        return "failed"
    if result["valid"] is False:
        return "invalid"
    return outcome_of(result) or ("undecided" if "stopped" in result else "valid")


def _remark(result: Result) -> str:
    """The first thing that is wrong, cut short for the table."""
    remarks = [found["message"] for found in errors_of(result)]
    remarks.append(difference_of(result))
    claims = result["claims"]["results"] if result["claims"] else []
    remarks += [*result["notes"], *(claim["message"] for claim in claims if claim["status"] != "holds")]
    remark = next(filter(None, remarks), "")
    if len(remark) <= _LONGEST_REMARK:
        return remark
    cut = remark[:_LONGEST_REMARK]
    return cut + "`" * (cut.count("`") % 2) + "\N{HORIZONTAL ELLIPSIS}"
