"""The summary of `evaluate`, for people: a column for each model, so that it fits a narrow terminal."""

from collections.abc import Mapping, Sequence

from posg_sim.cli.output import counts_text, print_line, print_paragraph, print_table
from posg_sim.evaluation.measures import MAIN_MEASURES, MEASURES, OF_ANSWERS, SETBACKS
from posg_sim.evaluation.records import Difference, Estimate, Group, Summary
from posg_sim.runs.candidates import FIRST, STAGES
from posg_sim.runs.exchanges import Usage

_COLUMNS_IN_A_TABLE = 3
_COUNTS = {"candidates": "candidates"} | SETBACKS
_MEASURES = {name: title if name in OF_ANSWERS else f"{title} *" for name, title in MEASURES.items()}
_LEGEND = (
    "Shares and means, with 95% intervals that resample scenarios. *: of the valid games. "
    "Value distance and regret are shares of the payoff range."
)


def print_summary(summary: Summary) -> None:
    groups = [group for group in summary["groups"] if group["model"]]
    for track in dict.fromkeys(group["track"] for group in groups):
        on_track = [group for group in groups if group["track"] == track]
        for start in range(0, len(on_track), _COLUMNS_IN_A_TABLE):
            _print_groups(track, on_track[start : start + _COLUMNS_IN_A_TABLE])
    if summary["differences"]:
        _print_differences(summary["differences"])
    print_tokens(summary.get("tokens", {}))
    if groups:
        print_paragraph(_LEGEND)
        print_line()
        _print_headline(summary["headline"])
    else:
        verdicts = counts_text(summary["verdicts"])
        crossed = f" ({summary['name_conflicts']} with names crossed)" * bool(summary["name_conflicts"])
        print_line(
            f"{summary['valid']} of {summary['candidates']} valid{': ' * bool(verdicts)}{verdicts}{crossed}."
        )


def print_tokens(used: Mapping[str, Usage]) -> None:
    parts = [f"{model} read {one['prompt']:,} and wrote {one['completion']:,}" for model, one in used.items()]
    if parts:
        print_paragraph(f"Tokens: {'; '.join(parts)}.")
        print_line()


def source_title(group: Group) -> str:
    stage = STAGES.get(group["stage"] or "", group["stage"])
    return ", ".join(filter(None, (group["model"], stage, group["origin"]))) or "files"


def _print_groups(track: str | None, groups: Sequence[Group]) -> None:
    rows = [
        [title, *(str(group.get(count)) for group in groups)]
        for count, title in _COUNTS.items()
        if any(group.get(count) for group in groups)
    ]
    rows += [
        [title, *(estimate_text(group["measures"][measure]) for group in groups)]
        for measure, title in _MEASURES.items()
        if any(group["measures"][measure] for group in groups)
    ]
    titles = [with_stage(group["model"], group["stage"]) for group in groups]
    print_table([f"{track} track" if track else "measure", *titles], rows)
    print_line()


def _print_differences(differences: Sequence[Difference]) -> None:
    rows = [
        (
            with_stage(f"{pair['model']} - {pair['less']}", pair["stage"]),
            f"{pair['track']}: " * bool(pair["track"]) + _MEASURES[measure],
            estimate_text(pair["measures"][measure], "+"),
        )
        for pair in differences
        for measure in MAIN_MEASURES
        if pair["measures"][measure]
    ]
    print_table(("models", "measure", "paired difference"), rows)
    print_line()


def with_stage(title: str | None, stage: str | None) -> str:
    return f"{title}" if stage in (FIRST, None) else f"{title} {stage}"


def estimate_text(estimate: Estimate | None, sign: str = "") -> str:
    if estimate is None:
        return "-"
    ends = "" if estimate["low"] is None else f" [{estimate['low']:{sign}.2f}, {estimate['high']:{sign}.2f}]"
    return f"{estimate['mean']:{sign}.2f}{ends}"


def _print_headline(counts: dict[str, int]) -> None:
    if not counts["valid"]:
        return
    others = {"name_conflicts": "with names crossed", "undecided": "undecided"}
    rest = "".join(f", {counts[name]} {words}" for name, words in others.items() if counts[name])
    print_paragraph(
        f"Of {counts['valid']} valid first passes with a reference: {counts['wrong']} wrong, "
        f"{counts['right']} right{rest}. Of the {counts['inexact']} that do not match it exactly in "
        f"structure: {counts['inexact_right']} right."
    )
