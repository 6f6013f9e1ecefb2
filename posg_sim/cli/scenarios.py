from pathlib import Path
from typing import Annotated

import typer

from posg_sim.cli.options import AsJson
from posg_sim.cli.output import print_json, print_line


def command(
    *,
    seed: Annotated[
        int, typer.Option(min=0, help="The same seed gives the same files. 0 is the bundled draw.")
    ],
    count: Annotated[int, typer.Option(min=1, max=100_000, help="Families and levels take turns.")] = 48,
    out: Annotated[Path, typer.Option(metavar="DIR", help="No file that is there is changed.")],
    family: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this family. Repeatable.")
    ] = None,
    level: Annotated[
        list[int] | None, typer.Option(min=1, max=3, help="Only this level. Repeatable.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw fresh scenarios of the hard track, each with its reference."""
    from posg_sim.suite.hard.drawing import draw_scenarios, write_drawn

    drawn = draw_scenarios(seed, count, family or (), level or ())
    write_drawn(drawn, out)
    if as_json:
        print_json({"folder": str(out), "scenarios": [one.name for one in drawn]})
    else:
        print_line(
            f"Wrote {len(drawn)} to {out}. To use them: posg-sim generate --scenarios {out} --model NAME"
        )
