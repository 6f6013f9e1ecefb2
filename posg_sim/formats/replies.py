"""Take a game out of a language model's reply. The game keeps the line numbers that it has there."""

import re
from collections.abc import Iterator

from posg_sim.base.errors import Finding, GameError, finding_at, refusal
from posg_sim.base.fences import Block, blocks_in
from posg_sim.formats.sniffing import KEYS, first_word_at, format_of, is_whole_program

_THOUGHT = "think|thinking|thought|reasoning"
_THOUGHT_OPENS = re.compile(rf"\s*+<(?:{_THOUGHT})>", re.IGNORECASE)
_THOUGHT_CLOSES = re.compile(rf"</(?:{_THOUGHT})>", re.IGNORECASE)
_BARE_OPEN = re.compile(rf"^<(?:{_THOUGHT})>", re.IGNORECASE | re.MULTILINE)
_BARE_CLOSE = re.compile(
    rf"""^(?![ \t]|(?:{KEYS}):)(?>.*?</(?:{_THOUGHT})>)(?![^\n"{{]*+")""", re.IGNORECASE | re.MULTILINE
)
_GAME_OPENS = re.compile(
    rf"""^[ \t]*+[EN]FG\s++\d | ^(?:{KEYS}|values)[ \t]*+: | \{{\s*+"\w++"\s*+:""", re.MULTILINE | re.VERBOSE
)
_JSON_KEYS = ('"rules"', '"transitions"', '"initial"')
_WHOLE_GAME = re.compile(r"""[EN]FG\s++\d | (?<![\w-])(?:states|transitions)["']?[ \t]*+:""", re.VERBOSE)
_GAME_LINE = re.compile(rf"""^(?:(?:{KEYS}|[TOR])[ \t]*+: | [ \t]*+(?:[pct][ \t]++"|[{{}}"]))""", re.M | re.X)
_PROSE = re.compile(
    rf"\n[ \t]*+\n(?!(?i:{KEYS})\b|[a-z_]++[ \t]*+:)"  # after a blank line, no key
    r"(?=[^\W\d][^\n]*?(?:[.!:]$|[ ]\w++[ ]\w)|\*\*)|\n```|\n</",  # but a sentence; or a fence or tag
    re.MULTILINE,
)
_CODE = re.compile(  # a line at the top level of a program
    r"""^(?: (?:import|from)[ ][\w.]++(?:$|,|[ ]import[ ]|[ ]as[ ]) | (?:def|class)[ ]\w++[ ]?[(:] | @\w
      | (?:for|if|while|try|else)\b[^\n]*:$(?=\n[ \t]++[^\s*-]) | assert[ ] | [\])}] | [\w.]++[(\[]
      | \(?\w++(?:,[ ]?\w++)*+\)?[ ]*+(?::[^=\n]++)?[-+*|]?= | [^\n]*(?:\"{3}|'{3}) )""",
    re.MULTILINE | re.VERBOSE,
)
_AFTER_CODE = re.compile(r"\n[ \t]*+\n(?=[^\s#])|\n```|\n</")
_REMARK = re.compile(r"[#%][^\n]*")
_JSON_PART = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]', re.DOTALL)


def take_game(text: str, in_prose: bool) -> tuple[str, tuple[Finding, ...]]:
    """The game, and a finding if anything else stood around it. Raises `GameError` if it is cut off.

    Without `in_prose`, only fences and reasoning tags set a game apart: in a game file, a stray line
    is a fault to report and not a remark to skip.
    """
    if _opens_as_game(text) and not in_prose:
        return text, ()
    answer = without_thoughts(text)
    block = _best_fenced(answer) or (_unfenced(answer) if in_prose else None)
    if block is None:
        if in_prose and answer.count("```") % 2:
            raise _cut_off(text, "a code fence is never closed")
        if in_prose and format_of(answer) is None:
            message = "No game was found here. Give YAML, JSON, .efg, .nfg, .dpomdp, .posg or .pomdp text."
            raise refusal(None, "no_game", message)
        block = Block(1, answer)
    if not block.closed and _json_end(block.text) is None:
        raise _cut_off(text, f"the game that starts on line {block.line} never ends")
    if block.text.strip() == text.strip():
        return text, ()
    message = "The game was taken out of a reply, and the text around it was ignored."
    finding = finding_at(block.line, "extracted_from_reply", message, "warning")
    return block.in_place, (finding,)


def _opens_as_game(text: str) -> bool:
    return bool(_GAME_OPENS.match(text[first_word_at(text) :].removeprefix("---").lstrip()))


def _cut_off(text: str, sign: str) -> GameError:
    message = f"The reply was cut off: {sign}. Ask again, allowing more tokens."
    return refusal(text.rstrip().count("\n") + 1, "cut_off", message)


def without_thoughts(text: str) -> str:
    """Some servers leave the opening tag out. A tag that is indented or quoted is a game's own text."""
    end = 0
    while _THOUGHT_OPENS.match(text, end):
        if not (closing := _THOUGHT_CLOSES.search(text, end)):
            raise _cut_off(text, "it ends in the middle of its reasoning")
        end = closing.end()
    if not end and (closing := _BARE_CLOSE.search(text)):
        end = closing.end()
    if _BARE_OPEN.search(text, end):
        raise _cut_off(text, "it ends in the middle of its reasoning")
    return "\n" * text.count("\n", 0, end) + text[end:].lstrip(" \t" if end else "")


def _best_fenced(text: str) -> Block | None:
    """The last whole game, since a model that corrects itself ends on its answer.

    Beside a whole game in another format, a program is taken to show its use.
    """
    blocks = list(fenced_blocks(text))
    programs = [block for block in blocks if format_of(block.text) == "py"]
    games = [block for block in blocks if _GAME_OPENS.search(block.text) and format_of(block.text) != "py"]
    if games and not games[-1].closed:
        return games[-1]
    whole = [block for block in games if _WHOLE_GAME.search(block.text) and _has_dynamics(block.text)]
    whole = whole or [block for block in programs if is_whole_program(block.text) or not block.closed]
    if not whole and is_whole_program(text) and not is_whole_program("\n".join(one.text for one in programs)):
        return None  # the fences are in a bare program's docstring
    return whole[-1] if whole else max(games + programs, key=lambda block: len(block.text), default=None)


def _has_dynamics(text: str) -> bool:
    return format_of(text) not in (None, "json") or any(key in text for key in _JSON_KEYS)


def fenced_blocks(text: str) -> Iterator[Block]:
    """In a bare game, a fence that is not at the margin belongs to its description."""
    return blocks_in(text, at_margin=_opens_as_game(text))


def _bare_program(text: str) -> Block | None:
    if not (code := list(_CODE.finditer(text))):
        return None
    start = code[0].start() if first_word_at(text) < code[0].start() else 0
    prose = _AFTER_CODE.search(text, code[-1].end())
    return Block(text.count("\n", 0, start) + 1, text[start : prose.start() if prose else None])


def _unfenced(text: str) -> Block | None:
    if format_of(text) == "py":
        return _bare_program(text)
    if not (opening := _GAME_OPENS.search(text)):
        return None
    start = opening.start()
    if not opening[0].startswith("{") and re.fullmatch(r"[\s-]*+", _REMARK.sub("", text[:start])):
        start = 0
    elif re.search(rf"^(?i:{KEYS})\b[^\n]{{0,20}}$|^[a-z_]++:", text[:start], re.MULTILINE):
        start = 0  # what stands above is a faulty part of the game, not prose
    line, rest = text.count("\n", 0, start) + 1, text[start:]
    if rest.startswith("{"):
        end = _json_end(rest)
        return Block(line, rest[:end], end is not None)
    last = max((match.end() for match in _GAME_LINE.finditer(rest)), default=opening.end() - start)
    prose = _PROSE.search(rest, last)
    return Block(line, rest[: prose.start()] if prose else rest)


def _json_end(text: str) -> int | None:
    """Where the brace that opens the text is closed."""
    depth = 0
    for part in _JSON_PART.finditer(text) if text.lstrip().startswith("{") else ():
        depth += {"{": 1, "}": -1}.get(part[0], 0)
        if depth == 0:
            return part.end()
    return None
