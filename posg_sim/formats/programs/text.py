"""What is read from a program's text, or changed in it, before it runs. Every line keeps its number."""

import io
import re
import tokenize
from collections.abc import Mapping
from contextlib import suppress

from posg_sim.formats.programs.sandbox import NO_RANDOM

_DEFINITION = re.compile(r"def[ \t]+(\w+)|(\w+)[ \t]*(?::[^=]+)?=(?!=)")
_FROM_RANDOM = re.compile(r"\bfrom([ \t]+)random(?=[ \t]+import\b)")
_IMPORT_RANDOM = re.compile(
    r"((?:^|[;:])[ \t]*+import[ \t]++(?:[\w. \t]++,[ \t]*+)*?)random\b([ \t]+as\b)?", re.MULTILINE
)


def definitions(text: str) -> dict[str, int]:
    """The last line that defines each name at the top level."""
    matches = enumerate(map(_DEFINITION.match, text.split("\n")), start=1)
    return {match[1] or match[2]: line for line, match in matches if match}


def without_random(text: str) -> str:
    """A seeded draw may give the same answer twice, so the only sure way is to leave nothing to draw."""
    text = _FROM_RANDOM.sub(rf"from\1{NO_RANDOM}", text)
    return _IMPORT_RANDOM.sub(lambda match: f"{match[1]}{NO_RANDOM}{match[2] or ' as random'}", text)


def with_parameters(text: str, values: Mapping[str, float]) -> str:
    """The values are set right after `parameters` is, so that all that is computed from it follows them."""
    if not values or not (first := definitions(text).get("parameters")):
        return text
    lines = text.split("\n")
    given = {name: int(value) if value.is_integer() else value for name, value in values.items()}
    with suppress(tokenize.TokenError, SyntaxError):  # the sandbox reports it
        row, column = 1, 0
        for token in tokenize.generate_tokens(io.StringIO("\n".join(lines[first - 1 :])).readline):
            if token.type == tokenize.NEWLINE:
                break
            if token.type != tokenize.COMMENT and token.string != ";":
                row, column = token.end
        setting = f"; parameters.update({{k: v for k, v in {given!r}.items() if parameters.get(k, v) != v}})"
        lines[first + row - 2] = lines[first + row - 2][:column] + setting
    return "\n".join(lines)
