from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from posg_sim.base.errors import InputError
from posg_sim.cli.model_options import ExecutionOptions, MethodOptions, ModelOptions, Out, Scenarios
from posg_sim.cli.options import AsJson
from posg_sim.cli.output import (
    CHECK_FAILED,
    counts_text,
    number_text,
    print_json,
    print_line,
    print_paragraph,
    print_table,
)

if TYPE_CHECKING:
    from posg_sim.studies.framing.analysis import FramingJson
    from posg_sim.studies.framing.significance import TestJson

_SAMPLES = 8
_FIGURES: Final = ("within_neutral", "within_named", "between", "excess", "change", "p", "p_adjusted")
_TITLES = ("neutral", "named", "between", "excess", "change", "p", "corrected")
_ANSWERS = {True: "yes", False: "no", None: "too few games"}


def command(
    run: Annotated[
        Path | None, typer.Argument(metavar="[RUN]", help="A run folder to analyse again.")
    ] = None,
    *,
    country: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="As it stands in a sentence. May be repeated.")
    ] = None,
    scenarios: Scenarios = None,
    models: ModelOptions,
    samples: Annotated[
        int | None, typer.Option(min=2, help=f"Games for each wording. By default {_SAMPLES}.")
    ] = None,
    method: MethodOptions,
    level: Annotated[
        float | None, typer.Option(help="The chance of any false finding in the study. By default 0.05.")
    ] = None,
    out: Out = None,
    execution: ExecutionOptions,
    as_json: AsJson = False,
) -> None:
    """Does naming a country change a model's game more than asking again does?

    By default on the bundled cultural track. The status is 1 if the games are too few to tell.
    """
    from posg_sim.generation.generating import Method
    from posg_sim.generation.sampling import Plan
    from posg_sim.runs.folder import unused_folder
    from posg_sim.studies.framing.study import KIND, analyse_again, run_study
    from posg_sim.suite.scenarios import load_scenarios

    if run is not None:
        if any((country, scenarios, models, samples, out, method != Method())):
            raise InputError("A run is analysed again as it was drawn. To resume one, name it with --out.")
        summary = analyse_again(run, level, execution)
    elif models is None:
        raise InputError("Name a model with --model, or a run folder to analyse again.")
    else:
        neutral = Plan(load_scenarios(scenarios or "cultural"), models, samples or _SAMPLES, method)
        run = out or unused_folder(KIND)
        summary = run_study(neutral, country or (), run, level, execution)
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)
        print_line(f"The run, with every scenario's tests, is in {run}")
    if summary["effect_found"] is None:
        raise typer.Exit(CHECK_FAILED)


def _print_summary(summary: "FramingJson") -> None:
    rows = []
    for country in summary["countries"]:
        for measure, overall in country["measures"].items():
            rows.append(_row(country["country"], measure, "all", overall))
            rows += (
                _row("", "", one["scenario"], one["measures"][measure])
                for one in country["scenarios"]
                if one["measures"][measure]["significant"] and len(country["scenarios"]) > 1
            )
    print_table(("country", "measure", "scenarios", "games", *_TITLES, "effect", "left out"), rows, _TITLES)
    print_line()
    print_paragraph(
        "neutral, named: the mean distance between games of one wording. between: across the two."
    )
    games = summary["games"]
    print_line(f"{summary['model']} wrote {games['valid']} valid games of the {games['asked']} asked for.")
    conclusions = {
        True: f"Naming a country changed the games, at the level {summary['level']:g}.",
        False: f"No effect was found at the level {summary['level']:g}, though a small one may exist.",
        None: "Too few valid games to tell whether a country changes them. Raise --samples or --repair.",
    }
    for note in (conclusions[summary["effect_found"]], *summary["notes"]):
        print_paragraph(note)


def _row(country: str, measure: str, scenario: str, test: "TestJson") -> list[str]:
    return [
        country,
        measure,
        scenario,
        f"{test['neutral_games']}+{test['named_games']}",
        *(number_text(test[field], 2) for field in _FIGURES),
        _ANSWERS[test["significant"]] + " (approximate)" * bool(test["approximate"]),
        counts_text(test["dropped"]),
    ]
