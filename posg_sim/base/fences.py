"""Markdown's code fences, as they stand in a model's reply or in a file that was pasted from a chat."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from textwrap import dedent

from posg_sim.base.errors import refusal

_FENCE = re.compile(r"([ \t]*+)(?:[^`~]*[:.][ \t]*+)?(`{3,}+|~{3,}+)[ \t]*+[\w.+-]*+[ \t]*+([^`]*+`*+)\s*+")


@dataclass(frozen=True)
class Block:
    line: int  # of its first character
    text: str
    closed: bool = True

    @property
    def in_place(self) -> str:
        """Its text, with each line at the number that it had."""
        return "\n" * (self.line - 1) + self.text


def blocks_in(text: str, at_margin: bool = False) -> Iterator[Block]:
    """With `at_margin`, only a fence that begins its line opens a block."""
    if "```" not in text and "~~~" not in text:
        return
    lines = enumerate(text.split("\n"), start=1)
    for number, line in lines:
        if ("```" not in line and "~~~" not in line) or not (opening := _FENCE.fullmatch(line)):
            continue
        indent, fence, rest = opening.groups()
        if at_margin and not line.startswith(fence):
            continue
        first, body = (number, [rest]) if rest.startswith("{") else (number + 1, [])
        closed = rest.endswith(fence)
        while not closed and (following := next(lines, None)):
            body.append(last := following[1])
            is_quoted = last.startswith(f"{indent}  ") and last.lstrip().startswith(fence)
            closed = last.rstrip().endswith(fence) and not is_quoted
        content = "\n".join(body)
        yield Block(first, dedent(content.rstrip().rstrip(fence[0]) if closed else content), closed)


def unfenced(text: str, is_data: Callable[[str], object]) -> str:
    """A file's data without the fence and the prose around it. `is_data` tells a line of it from prose.

    A fence that comes after data is a part of that data. Raises `GameError` where data could be lost.
    """
    if not (blocks := list(blocks_in(text))):
        return text
    data = (number for number, line in enumerate(text.split("\n"), start=1) if is_data(line))
    first = next(data, blocks[0].line)
    if first < blocks[0].line:
        return text
    if not blocks[-1].closed:
        message = "The file ends inside a code fence, so it may be cut off. Close the fence, or remove it."
        raise refusal(text.rstrip().count("\n") + 1, "cut_off", message)
    block = next(block for block in reversed(blocks) if block.line <= first)
    last = block.line + block.text.count("\n")
    if stray := first if first > last else next((number for number in data if number > last), None):
        message = f"This looks like data, and is outside the code fence of lines {block.line} to {last}."
        raise refusal(stray, "outside_fence", f"{message} Move it inside, or remove it.")
    return f"{block.in_place}\n"
