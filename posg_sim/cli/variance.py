import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final, Literal

import typer

from posg_sim.base.errors import InputError
from posg_sim.base.text_files import split_name
from posg_sim.cli.model_options import ExecutionOptions, MethodOptions, ModelOptions, Out
from posg_sim.cli.options import AsJson
from posg_sim.cli.output import (
    CHECK_FAILED,
    counts_text,
    print_json,
    print_line,
    print_paragraph,
    print_table,
)

if TYPE_CHECKING:
    from posg_sim.studies.variance.shares import SharesJson
    from posg_sim.studies.variance.summary import VarianceJson

_SAMPLES = 3
_SHARES: Final = ("purpose", "articulation", "noise", "meaningful")


def command(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="A CSV file or a run folder. With --model: families, or scenarios that differ in one fact.",
        ),
    ] = None,
    *,
    response: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Of games: behaviour (the default), structure or value. Of a CSV: a column."
        ),
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="A CSV's decimal mark, where that is unclear.")
    ] = None,
    models: ModelOptions,
    samples: Annotated[
        int | None, typer.Option(min=2, help=f"Games for each wording. By default {_SAMPLES}.")
    ] = None,
    wordings: Annotated[
        int | None,
        typer.Option(min=2, help="Wordings of each purpose. The model writes those that are lacking."),
    ] = None,
    method: MethodOptions,
    out: Out = None,
    execution: ExecutionOptions,
    as_json: AsJson = False,
) -> None:
    """Split the variance of a model's games, or of a CSV's responses, into purpose, articulation and noise.

    With --model and no source, on the bundled families. The status is 1 if the games allow no estimate.
    """
    from posg_sim.generation.generating import Method
    from posg_sim.runs.folder import is_run, unused_folder
    from posg_sim.studies.variance.spreadsheets import analyse_csv
    from posg_sim.studies.variance.study import KIND, Study, analyse_again, run_study
    from posg_sim.suite.family_files import load_families

    paths = [Path(source) for source in sources or ()]
    run = None
    if models is not None:
        if any(is_run(path) or split_name(path)[1] in (".csv", ".tsv") for path in paths):
            raise InputError(
                "A CSV file or a run is analysed without --model. To resume a run, name it with --out."
            )
        study = Study(load_families(sources or ()), models, samples or _SAMPLES, wordings, method)
        run = out or unused_folder(KIND)
        summary = run_study(study, run, response, execution)
    elif len(paths) != 1 or any((samples, wordings, out, method != Method())) or _is_family(paths[0]):
        raise InputError("Name a model with --model; or name one CSV file or run folder, to analyse it.")
    elif os.path.isdir(paths[0]):
        run = paths[0]
        summary = analyse_again(run, response, execution)
    else:
        summary = analyse_csv(paths[0], response or "response", decimal)
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)
        if run:
            print_line(f"The run is in {run}")
    if summary["purpose"] is None:
        raise typer.Exit(CHECK_FAILED)


def _is_family(path: Path) -> bool:
    from posg_sim.suite.family_files import bundled_families

    is_bundled = str(path) in bundled_families() and not os.path.exists(path)
    return is_bundled or split_name(path)[1] in (".yaml", ".yml", ".json")


def _print_summary(summary: "VarianceJson") -> None:
    response, families = summary["response"], summary["families"]
    estimates = summary["responses"] or {response: summary}
    print_table(("response", *_SHARES, "used", "left out"), (_row(*pair) for pair in estimates.items()))
    if len(families) > 1:
        print_line()
        rows = (_row(family["name"], family["responses"][response]) for family in families)
        print_table((f"{response}, by family", *_SHARES, "used", "left out"), rows)
    print_line()
    if any(estimate["purpose"] is not None for estimate in estimates.values()):
        print_paragraph(
            f"Shares of variance, with {summary['confidence']:.0%} intervals. "
            "meaningful is purpose / (purpose + articulation)."
        )
    for name, estimate in estimates.items():
        if estimate["reason"]:
            print_paragraph(f"{name}: {estimate['reason']}")
        if estimate["approximate"]:
            print_paragraph(
                f"{name}: {estimate['approximate']} distances rest on a search that was cut short."
            )
    if purposes := [purpose for family in families for purpose in family["purposes"]]:
        asked, valid = sum(one["games"] for one in purposes), sum(one["valid"] for one in purposes)
        right = [purpose["right"] for purpose in purposes if purpose["right"] is not None]
        ending = f", and {sum(right)} were right." if right else "."
        print_line(f"{summary['model']} wrote {valid} valid games of the {asked} asked for{ending}")
    for note in summary["notes"]:
        print_paragraph(note)


def _row(name: str, estimate: "SharesJson") -> list[str]:
    shares = [_share(estimate[share], estimate["intervals"][share]) for share in _SHARES]
    return [name, *shares, str(estimate["counts"]["responses"]), counts_text(estimate["dropped"])]


def _share(share: float | None, interval: list[float] | None) -> str:
    if share is None:
        return "-"
    return f"{share:.3f}" + (f" ({interval[0]:.2f} to {interval[1]:.2f})" if interval else "")
