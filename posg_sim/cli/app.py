"""The `posg-sim` command."""

import errno
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Annotated

import typer

from posg_sim.base.errors import InputError
from posg_sim.cli.options import with_groups_expanded
from posg_sim.cli.output import UNUSABLE_INPUT, plain

# Each is a module of this package with a function `command`.
COMMANDS = (
    "evaluate",
    "audit",
    "diff",
    "solve",
    "bench",
    "convert",
    "play",
    "certify",
    "scenarios",
    "generate",
    "variance",
    "framing",
    "crosscheck",
    "review",
    "report",
    "schema",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"posg-sim {version('posg-sim')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Is this generated game the game that was described?"""


@contextmanager
def _output_flushed() -> Iterator[None]:
    """So that a full disk behind `>` gets a message, and never passes for success."""
    try:
        try:
            yield
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        with suppress(OSError):  # or Python tries again on exit
            sys.stdout.close()
        raise InputError(f"{error.filename or 'The output'} cannot be written: {error.strerror}.") from None


def main(arguments: Sequence[str] | None = None) -> None:
    first = list(sys.argv[1:] if arguments is None else arguments)[:1]
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_overview)
    # Importing only the command that was named keeps start-up short.
    for name in [name for name in COMMANDS if [name] == first] or COMMANDS:
        app.command(name)(with_groups_expanded(import_module(f"posg_sim.cli.{name}").command))
    try:
        with _output_flushed():
            app(arguments, prog_name="posg-sim")  # given None, it expands wildcards on Windows
        return
    except InputError as error:
        message = str(error)
    except MemoryError:  # printed below, once the frames that hold the memory are freed
        message = "Out of memory. Try a shorter --horizon or a smaller game, or give the process more memory."
    for line in message.split("\n"):
        print(f"posg-sim: {plain(line)}", file=sys.stderr)
    sys.exit(UNUSABLE_INPUT)
