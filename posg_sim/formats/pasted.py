"""Read a file of YAML or JSON that is no game, also as it is pasted from a chat."""

import re
from pathlib import Path

from posg_sim.base.documents import Document
from posg_sim.base.fences import unfenced
from posg_sim.base.text_files import read_text
from posg_sim.formats.native.yaml_tree import parse_yaml
from posg_sim.formats.replies import without_thoughts
from posg_sim.formats.sniffing import first_word_at

# Our keys are in lower case, and a sentence is not.
_KEY = re.compile(r"""[\s{\[-]*+(?:[a-z_]++[ \t]*+:(?!\S)|(["'])\w++\1[ \t]*+:)""")


def read_document(path: Path) -> Document:
    """Raises `GameError`. Lines are those of the file."""
    return parse_yaml(data_in(read_text(path)))


def data_in(text: str) -> str:
    is_bare = _KEY.match(text, first_word_at(text))
    return text if is_bare else unfenced(without_thoughts(text), _KEY.match)
