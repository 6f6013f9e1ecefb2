"""Options of the commands that ask models or spread work."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from posg_sim.base.errors import InputError
from posg_sim.cli.options import Group
from posg_sim.cli.output import with_progress
from posg_sim.comparison.records import Payoffs
from posg_sim.generation.models import KEY_VARIABLE, URL_VARIABLE, Endpoint, Models, Sampling, endpoints_for
from posg_sim.generation.prompts import Language

if TYPE_CHECKING:
    from posg_sim.generation.generating import Method
    from posg_sim.runs.execution import Execution

Samples: TypeAlias = Annotated[int, typer.Option(min=1, help="Games to ask each model for, per description.")]
PayoffStandard: TypeAlias = Annotated[
    Payoffs | None,
    typer.Option("--payoffs", help="How alike payoffs must be. [default: as a file says, else affine]"),
]
Consensus: TypeAlias = Annotated[
    bool, typer.Option("--consensus", help="Group the samples by equivalence and take the largest group.")
]
Out: TypeAlias = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the run here, or resume it.")]
Scenarios: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(metavar="SOURCE", help="A scenario file, folder, track or bundled name. May be repeated."),
]


def _models_from(
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A model to ask. May be repeated.")
    ] = None,
    base_url: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL",
            help=f"An OpenAI-compatible endpoint, once or per model. By default ${URL_VARIABLE}, or OpenAI.",
        ),
    ] = None,
    api_key_env: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help=f"The variable with the key, once or per model. By default {KEY_VARIABLE}."
        ),
    ] = None,
    temperature: Annotated[float | None, typer.Option(help="By default, the endpoint's own.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest reply.")] = None,
    seed: Annotated[int | None, typer.Option(help="Each request's seed is derived from this.")] = None,
    concurrency: Annotated[int, typer.Option(min=1, max=1024, help="Requests at once.")] = Models.concurrency,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for a reply.")] = Endpoint.timeout,
    retries: Annotated[int, typer.Option(min=0, help="More tries after a failure.")] = Endpoint.retries,
) -> Models | None:
    """None if no model is named."""
    sampling = Sampling(temperature, max_tokens, seed)
    if model:
        endpoints = endpoints_for(model, base_url or (), api_key_env or (), timeout, retries)
        return Models(endpoints, sampling, concurrency)
    if base_url or api_key_env or temperature is not None or max_tokens:
        raise InputError("--base-url, --api-key-env, --temperature and --max-tokens need a --model.")
    return None


def _method_from(
    repair: Annotated[int, typer.Option(min=0, help="The most rounds of repair from the audit.")] = 0,
    constrained: Annotated[
        Literal["json", "schema"] | None,
        typer.Option(help="Have the endpoint enforce JSON, or the game's schema."),
    ] = None,
    language: Annotated[
        Language, typer.Option("--format", help="Ask for a list of states and rules, or for a program.")
    ] = "yaml",
) -> "Method":
    from posg_sim.generation.generating import Method

    return Method(repair, constrained, language)


def _execution_from(
    workers: Annotated[
        int | None, typer.Option(min=1, help="Local processes. By default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster with this scheduler.")
    ] = None,
    max_seconds: Annotated[float, typer.Option(help="Processor time for each candidate.")] = 60.0,
    max_memory: Annotated[int, typer.Option(min=1, help="Megabytes for each candidate.")] = 2000,
) -> "Execution":
    from posg_sim.runs.execution import Execution
    from posg_sim.runs.limited import ResourceLimits

    return Execution(workers, scheduler, ResourceLimits(max_seconds, max_memory), with_progress)


ModelOptions: TypeAlias = Annotated[Models | None, Group(_models_from)]
MethodOptions: TypeAlias = Annotated["Method", Group(_method_from)]
ExecutionOptions: TypeAlias = Annotated["Execution", Group(_execution_from)]
