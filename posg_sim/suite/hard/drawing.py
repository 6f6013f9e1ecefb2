"""Draw scenarios from a seed, as files or ready to use."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from posg_sim.base import versions
from posg_sim.base.errors import InputError
from posg_sim.base.text_files import file_errors, write_text
from posg_sim.base.validation import suggestion
from posg_sim.formats.reading import game_from_program
from posg_sim.suite.hard.auctions import Auctions
from posg_sim.suite.hard.bargaining import Bargaining
from posg_sim.suite.hard.cards import Cards
from posg_sim.suite.hard.commons import Commons
from posg_sim.suite.hard.family import LEVELS, Family
from posg_sim.suite.hard.inspection import Inspection
from posg_sim.suite.hard.pursuit import Pursuit
from posg_sim.suite.hard.queues import Queues
from posg_sim.suite.hard.signalling import Signalling
from posg_sim.suite.scenario_files import HARD, Scenario

FAMILIES: dict[str, type[Family]] = {
    family.name(): family
    for family in (Cards, Auctions, Bargaining, Inspection, Pursuit, Signalling, Queues, Commons)
}
BUNDLED_SEED = 0
BUNDLED_COUNT = 2 * len(FAMILIES) * len(LEVELS)


@dataclass(frozen=True)
class Drawn:
    name: str
    draw: Family

    def scenario(self) -> Scenario:
        """What its files give when they are read."""
        draw = self.draw
        reference = game_from_program(draw.program(), self.name)
        tags = {"family": draw.name(), "difficulty": str(draw.level)}
        return Scenario(self.name, HARD, draw.description(), reference, payoffs=draw.payoffs, tags=tags)

    def files(self) -> dict[str, str]:
        paragraphs = (
            textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
            for text in self.draw.description().split("\n\n")
        )
        lines = [
            f"{versions.SCENARIO.key}: 2",
            f"track: {HARD}",
            f"tags: {{family: {self.draw.name()}, difficulty: {self.draw.level}}}",
            f"payoffs: {self.draw.payoffs}",
            f"reference: {self.name}.py",
            "description: >",
            "\n\n\n".join(paragraphs),  # folding takes one line break away
        ]
        return {f"{self.name}.py": self.draw.program(), f"{self.name}.yaml": "\n".join(lines) + "\n"}


def draw_scenarios(
    seed: int = BUNDLED_SEED,
    how_many: int = BUNDLED_COUNT,
    families: Sequence[str] = (),
    levels: Sequence[int] = (),
) -> list[Drawn]:
    """Families and levels take turns. A scenario depends on its name alone, whatever else is drawn."""
    if unknown := [name for name in families if name not in FAMILIES]:
        raise InputError(f"There is no family '{unknown[0]}'. {suggestion(unknown[0], FAMILIES)}")
    return list(islice(_in_turn(seed, families or list(FAMILIES), levels or LEVELS), how_many))


def _in_turn(seed: int, families: Sequence[str], levels: Sequence[int]) -> Iterator[Drawn]:
    for number in count(1):
        for level in dict.fromkeys(levels):
            for family in dict.fromkeys(families):
                name = f"{family}_level{level}_seed{seed}_{number}"
                yield Drawn(name, FAMILIES[family].draw(level, name))


def write_drawn(drawn: Sequence[Drawn], folder: Path) -> None:
    """Writes nothing if that would change a file that is there."""
    files = {folder / name: text for one in drawn for name, text in one.files().items()}
    with file_errors(folder, "written"):
        there = {path for path in files if path.exists() or path.is_symlink()}
        others = [path for path in there if not path.is_file() or path.read_bytes() != files[path].encode()]
        if others:
            advice = "Move it, or give another --out. Nothing was written."
            raise InputError("\n".join(f"{path} is there, and differs. {advice}" for path in sorted(others)))
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        if path not in there:
            write_text(path, text)
