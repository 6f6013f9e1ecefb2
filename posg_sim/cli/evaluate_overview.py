"""What `evaluate` found, on one screen: the conclusion, the models, their kinds of mistake, and examples."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from posg_sim.cli.evaluate_summary import estimate_text, print_tokens, with_stage
from posg_sim.cli.output import counts_text, print_line, print_paragraph, print_table
from posg_sim.evaluation.measures import CHANGED, STANDINGS, errors_of, mistake_text
from posg_sim.evaluation.reading import Run
from posg_sim.evaluation.records import Group, Result, Summary
from posg_sim.runs.candidates import read_candidates

_EXAMPLES = 3
_PAIRS_SHOWN = 3
_LONGEST_LINE = 70
_AFTER_DIAGNOSES = 100
_LINE_SAYS_LITTLE = ("syntax", "cut_off", "no_game", "missing_key")
_PREDICATES = {
    "right": ("is right", "are right"),
    "wrong": ("is wrong", "are wrong"),
    "undecided": ("is undecided", "are undecided"),
    "invalid": ("holds no valid game", "hold no valid game"),
    "claims_hold": ("has no reference and meets every claim", "have no reference and meet every claim"),
    "claims_fail": ("has no reference and misses a claim", "have no reference and miss a claim"),
    "valid": ("is valid, with nothing to judge it by", "are valid, with nothing to judge them by"),
    "failed": ("never came", "never came"),
}


def print_conclusion(summary: Summary) -> None:
    groups, answers = summary["groups"], summary["answers"]
    if total := sum(answers.values()):
        is_compared = any(group["measures"]["right"] for group in groups)
        parts = [
            f"{count:,} {_PREDICATES[standing][count != 1]}"
            for standing, count in answers.items()
            if count or (is_compared and standing in ("right", "wrong"))
        ]
        models = len({group["model"] for group in groups} - {None})
        has_stages = len({group["stage"] for group in groups} - {None}) > 1
        noun = "first " * has_stages + ("answer" if models else "candidate") + "s" * (total > 1)
        print_paragraph(f"Of {total:,} {noun}{f' by {models} models' * (models > 1)}: {', '.join(parts)}.")
        print_line()
    for suspect in summary["suspect_references"]:
        among = f"its {suspect['valid']} valid candidates"
        if suspect["same_form"]:
            among = f"the {suspect['same_form']} candidates that have its moves, knowledge and chances"
        print_paragraph(
            f"Check the reference of {suspect['scenario']}: {suspect['alike']} of {among} differ from it in "
            f"the same way. Either they share a mistake, or it has one. In {suspect['example']}:"
        )
        print_paragraph(suspect["text"], indent=2)
        print_line()


def print_overview(run: Run) -> None:
    summary = run.summary
    print_conclusion(summary)
    if any(group["model"] for group in summary["groups"]):
        _print_models(run)
        print_tokens(summary.get("tokens", {}))
    for title, values in summary["columns"].items():
        if len(values) > 1:
            _print_answers(
                [title], [([value or "(empty)"], answers, []) for value, answers in values.items()]
            )
            print_line()
    _print_mistakes(summary["groups"])
    _print_examples(run)


def _print_answers(
    header: Sequence[str],
    rows: Sequence[tuple[list[str], Mapping[str, int], list[str]]],
    last: Sequence[str] = (),
) -> None:
    """Each row's answers by their standing, between the cells that come before and after them."""
    shown = [standing for standing in STANDINGS if any(answers[standing] for _, answers, _ in rows)]
    counted = ["answers", *(STANDINGS[standing] for standing in shown)]
    cells = (
        [*before, str(sum(answers.values())), *(str(answers[standing]) for standing in shown), *after]
        for before, answers, after in rows
    )
    print_table([*header, *counted, *last], cells, numeric=counted)


def _print_models(run: Run) -> None:
    groups = [group for group in run.summary["groups"] if group["origin"] != CHANGED]
    has_tracks = len({group["track"] for group in groups}) > 1
    has_shares = any(group["measures"]["right"] for group in groups)
    rows = [
        (
            [_title(group), *[group["track"] or ""] * has_tracks],
            group["answers"],
            [estimate_text(group["measures"]["right"])] * has_shares,
        )
        for group in groups
    ]
    _print_answers(["model", *["track"] * has_tracks], rows, ["share right [95%]"] * has_shares)
    print_line()
    remarks = list(_differences(run.summary))
    for model, how in run.manifest.get("origins", {}).items():
        if any(group["model"] == model and group["answers"]["right"] for group in groups):
            remarks.append(f"{model}: {how.partition('. ')[0].rstrip('.')}.")
    for remark in remarks:
        print_paragraph(remark)
    if remarks:
        print_line()


def _differences(summary: Summary) -> Iterator[str]:
    """Of the share that is right, on the scenarios that both models have."""
    pairs = [(pair, gap) for pair in summary["differences"] if (gap := pair["measures"]["right"])]
    clear = [(pair, gap) for pair, gap in pairs if (gap["low"] or 0) > 0 or (gap["high"] or 0) < 0]
    for pair, gap in sorted(clear, key=lambda found: -abs(found[1]["mean"]))[:_PAIRS_SHOWN]:
        models = with_stage(f"{pair['model']} - {pair['less']}", pair["stage"])
        yield f"Paired difference, {models}: {estimate_text(gap, '+')}."
    if len(clear) > _PAIRS_SHOWN:
        yield f"{len(clear) - _PAIRS_SHOWN} more pairs differ beyond their 95% intervals."
    elif pairs and not clear:
        yield "These scenarios are too few to show that one model is right more often than another."


def _title(group: Group) -> str:
    return with_stage(group["model"] or group["origin"] or "files", group["stage"])


def _print_mistakes(groups: Sequence[Group]) -> None:
    lines = []
    for group in groups:
        kinds = sorted(group["mistakes"].items(), key=lambda kind: -kind[1])
        found = {"wrong": dict(kinds), "invalid": group["first_errors"]}
        if parts := [f"{title}: {text}" for title, counts in found.items() if (text := counts_text(counts))]:
            has_tracks = sum(_title(other) == _title(group) for other in groups) > 1
            title = _title(group) + f", {group['track']}" * has_tracks
            lines.append(f"{title}. " * (len(groups) > 1) + f"{'; '.join(parts).capitalize()}.")
    if lines:
        print_line("Kinds of mistake, by the answers that have them:")
        for line in lines:
            print_paragraph(line, indent=2)
        print_line()


class _Example(NamedTuple):
    rank: tuple[bool, int]  # the least is shown first
    kind: str
    candidate: str
    line: int
    text: str


def _print_examples(run: Run) -> None:
    """Of different kinds. A model's own mistakes come before those that were made on purpose."""
    best: dict[str, _Example] = {}
    for example in filter(None, map(_example_of, run.results())):
        best[example.kind] = min(best.get(example.kind, example), example, key=lambda one: one.rank)
    shown = {one.candidate: one for one in sorted(best.values(), key=lambda one: one.rank)[:_EXAMPLES]}
    texts = {one.id: one.text or "" for one in read_candidates(run.path) if one.id in shown}
    for name, example in shown.items():
        print_line(name + " (a deliberate change)" * example.rank[0])
        print_paragraph(example.text, indent=2)
        for line in filter(str.strip, texts[name].split("\n")[example.line - 1 : example.line]):
            words = " ".join(line.split())
            print_line(f"  {example.line} | {words[:_LONGEST_LINE]}{'...' * (len(words) > _LONGEST_LINE)}")
    if shown:
        print_line()


def _example_of(result: Result) -> _Example | None:
    is_changed, name = result.get("origin") == CHANGED, result["candidate"]
    if (diagnosis := result.get("diagnosis")) and diagnosis["proved"]:
        if first := next((one for one in diagnosis["mistakes"] if one["lines"]), None):
            rank = is_changed, len(diagnosis["mistakes"])
            return _Example(rank, first["kind"], name, first["lines"][0], mistake_text(first))
    elif (errors := errors_of(result)) and (line := errors[0]["line"]):
        text = f"Line {line}: {errors[0]['message']}"
        return _Example(
            (is_changed, _AFTER_DIAGNOSES + (errors[0]["code"] in _LINE_SAYS_LITTLE)),
            errors[0]["code"],
            name,
            line,
            text,
        )
    return None
