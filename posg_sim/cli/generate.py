import io
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from posg_sim.base.errors import InputError
from posg_sim.cli.evaluate_summary import print_tokens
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
from posg_sim.cli.options import AsJson
from posg_sim.cli.output import CHECK_FAILED, plain, print_json, print_line, print_table

if TYPE_CHECKING:
    from posg_sim.generation.saving import Generated


def command(
    description: Annotated[
        str | None,
        typer.Argument(
            metavar="[DESCRIPTION]", help="Text, a text or scenario file, or - for standard input."
        ),
    ] = None,
    *,
    scenarios: Scenarios = None,
    models: ModelOptions,
    samples: Samples = 1,
    method: MethodOptions,
    consensus: Consensus = False,
    payoffs: PayoffStandard = None,
    out: Out = None,
    execution: ExecutionOptions,
    as_json: AsJson = False,
) -> None:
    """Have a model write a description as a game, or each scenario of a suite (by default the bundled one).

    One game is printed as it is, and the status is 1 if it is not valid. Several are saved in a run folder.
    """
    from posg_sim.generation.sampling import Plan
    from posg_sim.generation.saving import described, generate_games
    from posg_sim.runs.folder import tokens_used, unused_folder
    from posg_sim.suite.scenarios import load_scenarios

    if models is None:
        raise InputError("Name a model with --model, and its endpoint with --base-url unless it is OpenAI's.")
    if description is not None and scenarios:
        raise InputError("Give a description or --scenarios, not both.")
    chosen = load_scenarios(scenarios or None) if description is None else described(description)
    is_one = len(chosen) == len(models.names) == 1 and (samples == 1 or consensus)
    out = out or (None if is_one else unused_folder("evaluation"))
    games = generate_games(Plan(chosen, models, samples, method, consensus, payoffs), out, execution)
    if as_json:
        print_json({"games": games, "run": out and str(out)})
    elif is_one:
        _print_game(games[0])
    else:
        rows = [(game["candidate"], _outcome(game), game["file"] or _causes(game)[0]) for game in games]
        print_table(("candidate", "outcome", "file, or first fault"), rows)
        valid = sum(bool(game["valid"]) for game in games)
        print_line()
        print_tokens(tokens_used(out) if out else {})
        print_line(f"{valid} of {len(games)} valid. To score them: posg-sim evaluate {out}")
    if all(game["status"] == "failed" for game in games):
        raise InputError(f"No request got through: {games[0]['error']}.")
    if is_one and not games[0]["valid"]:
        raise typer.Exit(CHECK_FAILED)


def _print_game(game: "Generated") -> None:
    notes = [f"{found['where']}: {found['message']}" for found in game["findings"]]
    if game["game"]:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # as game files are; Windows would use its code page
        for line in game["game"].splitlines():
            print("\t".join(map(plain, line.split("\t"))))
        if groups := game["labels"].get("groups"):
            notes.append(
                f"Sizes of the groups of equivalent samples: {', '.join(str(len(one)) for one in groups)}."
            )
    elif game["status"] != "failed":
        notes = [
            "The reply holds no valid game. --repair shows the model its faults; --out keeps the replies.",
            *_causes(game),
        ]
    for note in notes:
        print(plain(note), file=sys.stderr)


def _outcome(game: "Generated") -> str:
    if game["valid"]:
        return "valid"
    return "invalid" if game["status"] == "ok" else str(game["status"]).replace("_", " ")


def _causes(game: "Generated") -> list[str]:
    errors = [
        f"{found['where']}: {found['message']}" for found in game["findings"] if found["severity"] == "error"
    ]
    return [game["error"], *errors] if game["error"] else errors
