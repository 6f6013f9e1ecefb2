import json
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import typer

from posg_sim.base.errors import InputError
from posg_sim.cli.model_options import (
    Consensus,
    ExecutionOptions,
    MethodOptions,
    ModelOptions,
    Out,
    PayoffStandard,
    Samples,
    Scenarios,
)
from posg_sim.cli.options import AsJson, Discount, Group, Horizon, Set, ZeroSum, parameters_from
from posg_sim.cli.output import CHECK_FAILED, print_line

if TYPE_CHECKING:
    from posg_sim.evaluation.reading import Run

_MOST_REPORTED = 2000  # candidates


Required: TypeAlias = Literal["identical", "equivalent", "right", "same_play"]


def _scoring_from(
    payoffs: PayoffStandard = None,
    match_names: Annotated[
        bool | None, typer.Option(help="A name that both games use must mean the same in both.")
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(help="The share of a reward or a probability that is no difference. [default: 1e-6]"),
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Episodes in which each equilibrium is played; 0 skips solving. "
            "[default: 1000; 0 for a manifest or a pattern]",
        ),
    ] = None,
    horizon: Horizon = None,
    discount: Discount = None,
    zero_sum: ZeroSum = False,
    settings: Set = None,
) -> dict[str, Any]:
    """Only what was given, since a run that is scored again keeps its own settings otherwise."""
    given: dict[str, Any] = {"match_names": match_names, "tolerance": tolerance, "episodes": episodes}
    given |= {"horizon": horizon, "discount": discount, "zero_sum": zero_sum or None}
    given |= {"parameters": parameters_from(settings) or None, "payoffs": payoffs}
    return {name: value for name, value in given.items() if value is not None}


def command(
    candidates: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CANDIDATE]...",
            help="Game files, model replies, folders, one run folder, "
            "or patterns such as '{model}/{scenario}_*.json'.",
        ),
    ] = None,
    *,
    reference: Annotated[str | None, typer.Option(metavar="GAME", help="The game that was meant.")] = None,
    claims: Annotated[
        str | None, typer.Option(metavar="FILE", help="Claims that a right game meets.")
    ] = None,
    scenarios: Scenarios = None,
    manifest: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV or TSV of candidates, each with its reference or scenario."),
    ] = None,
    require: Annotated[
        Required | None,
        typer.Option(
            help="Exit 1 unless every candidate gets this verdict or better, and meets every claim."
        ),
    ] = None,
    scoring: Annotated[dict[str, Any], Group(_scoring_from)],
    models: ModelOptions,
    samples: Samples = 1,
    method: MethodOptions,
    consensus: Consensus = False,
    out: Out = None,
    execution: ExecutionOptions,
    details: Annotated[
        bool, typer.Option("--details", help="Also list each candidate, fault and measure.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Judge candidate games against a reference, claims, or scenarios.

    With --model, generate the candidates first. With no arguments, judge the bundled generations.
    """
    from posg_sim.cli.evaluate_tables import print_run
    from posg_sim.evaluation.evaluations import Evaluator, Standards
    from posg_sim.evaluation.manifests import is_pattern
    from posg_sim.generation.generating import Method
    from posg_sim.generation.sampling import Plan
    from posg_sim.runs.folder import is_run, unused_folder
    from posg_sim.suite.scenarios import load_scenarios

    if models and candidates:
        raise InputError("Give candidates or --model, not both. To resume a run, name it with --out.")
    if not models and (samples > 1 or consensus or method != Method()):
        raise InputError("--samples, --repair, --consensus, --format and --constrained need a --model.")
    if manifest and (models or candidates):
        raise InputError("--manifest lists the candidates. Leave out any others, and --model.")
    if not candidates and not manifest and (reference or claims):
        raise InputError("--reference and --claims need candidates to judge. Name files or folders.")
    out = out or (unused_folder("evaluation") if models else None)
    evaluator = Evaluator(scoring, execution, out)
    standards = Standards(scenarios or (), reference, claims)
    evaluation: AbstractContextManager[Run]
    if models:
        evaluation = evaluator.of_models(
            Plan(load_scenarios(scenarios or None), models, samples, method, consensus)
        )
    elif manifest and is_pattern(str(manifest)):
        evaluation = evaluator.of_patterns([str(manifest)], standards)
    elif manifest:
        evaluation = evaluator.of_manifest(manifest, standards)
    elif not candidates:
        evaluation = evaluator.of_bundled(standards.scenarios)
    elif len(candidates) == 1 and is_run(Path(candidates[0])):
        out = out or Path(candidates[0])
        evaluation = evaluator.of_run(Path(candidates[0]), standards)
    elif any(map(is_pattern, candidates)):
        evaluation = evaluator.of_patterns(candidates, standards)
    else:
        evaluation = evaluator.of_files(candidates, standards)
    with evaluation as run:
        if as_json:
            _print_as_json(run, out)
        else:
            print_run(run, details, kept=out is not None)
        if out is not None:
            _report(run, as_json)
        if all(group["failed"] == group["candidates"] for group in run.summary["groups"]):
            raise InputError("No request got through. The same command with --out sends them again.")
        if require and not run.passes("equivalent" if require == "right" else require):
            raise typer.Exit(CHECK_FAILED)


def _report(run: "Run", quiet: bool) -> None:
    from posg_sim.report.writing import write_report

    if run.summary["candidates"] <= _MOST_REPORTED:
        message = f"Its report is {write_report(run.path)}."
    else:
        message = f"A report of so many takes time and memory; `posg-sim report {run.path}` writes it."
    if not quiet:
        print_line(message)


def _print_as_json(run: "Run", out: Path | None) -> None:
    """One result a line, so that the results are never all in memory."""
    print('{"results": [', end="")
    for index, result in enumerate(run.results()):
        print("," * bool(index), json.dumps(result), sep="\n", end="")
    print(f'\n],\n"run": {json.dumps(out and str(out))},\n"summary": {json.dumps(run.summary, indent=2)}}}')
