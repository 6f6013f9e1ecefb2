"""Parse YAML or JSON into dicts, lists and text, keeping each part's line.

No scalar is given a type, so that `yes`, `01` and `1.0` stay the names that were typed. The tree is
built from the parser's events without recursion, and no tag is ever acted on.
"""

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import yaml

from posg_sim.base import limits
from posg_sim.base.documents import Document, Place
from posg_sim.base.errors import Finding, refusal

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULL_WORDS = frozenset({"", "~", "null", "Null", "NULL"})
_MERGE_KEY = "<<"
_ESCAPE = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\.")


def parse_yaml(text: str) -> Document:
    """A repeated key is a finding of the document; unreadable syntax raises `GameError`."""
    if text.lstrip().startswith("{"):
        text = _json_as_yaml(text)
    builder = _TreeBuilder()
    try:
        for event in yaml.parse(text, Loader=_LOADER):
            builder.take(event)
        if builder.has_empty_values:
            _refuse_keys_without_colons(text)
    except yaml.MarkedYAMLError as error:
        line = min(error.problem_mark.line, text.rstrip().count("\n")) + 1 if error.problem_mark else None
        if "nesting depth" in (error.problem or ""):  # libyaml looks far ahead, and has a limit of its own
            limits.NESTING.check(limits.NESTING.value + 1, line)
        raise refusal(line, "syntax", _syntax_message(error, text, line)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        message = f"The control character U+{error.character:04X} cannot stand in YAML. Remove it."
        raise refusal(line, "syntax", message) from None
    return builder.finish()


def _json_as_yaml(text: str) -> str:
    """JSON is YAML but for surrogate pairs and tabs before its first brace."""
    text = _ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"') if len(match[0]) > 2 else match[0], text)
    opening = text.index("{")
    return text[:opening].replace("\t", " ") + text[opening:]


def _refuse_keys_without_colons(text: str) -> None:
    """YAML reads `{next:over}` as one key with no value, which would count as left out."""
    in_braces: list[bool] = []
    for before, token in pairwise(yaml.scan(text, Loader=_LOADER)):
        if isinstance(token, yaml.FlowMappingStartToken | yaml.FlowSequenceStartToken):
            in_braces.append(isinstance(token, yaml.FlowMappingStartToken))
        elif isinstance(token, yaml.FlowMappingEndToken | yaml.FlowSequenceEndToken):
            in_braces.pop()
        opens_entry = isinstance(before, yaml.FlowMappingStartToken | yaml.FlowEntryToken)
        if opens_entry and isinstance(token, yaml.ScalarToken) and in_braces[-1]:
            advice = "Between { and }, write `key: value`; a list goes between [ and ]"
            if ":" in token.value:
                kind = "plain, not a no-break, " if ":\N{NO-BREAK SPACE}" in token.value else ""
                advice = f"Put a {kind}space after its colon"
            message = f"'{token.value[:60]}' has no value. {advice}."
            raise refusal(token.start_mark.line + 1, "syntax", message)


def _syntax_message(error: yaml.MarkedYAMLError, text: str, line: int | None) -> str:
    message = f"This is not readable YAML or JSON: {error.problem}"
    if error.context and error.context_mark:
        message += f", {error.context} from line {error.context_mark.line + 1}"
    if line and re.match(r" *\t", text.split("\n")[line - 1]):
        message += ". YAML is indented with spaces, and this line has a tab"
    nearby = "\n".join(text.split("\n", line)[max(line - 2, 0) : line]) if line else ""
    if "\N{NO-BREAK SPACE}" in nearby:
        message += ". This line or the one before has a no-break space (U+00A0): use a plain one"
    if re.search(r"^\s*```", nearby, re.MULTILINE):
        message += ". A code fence must stand around all of the data, or be removed"
    if re.search(r"(?:^|\s)(?://|/\*)", nearby) or text.lstrip().startswith(("//", "/*")):
        message += ". Neither has // or /* comments: remove any"
    return f"{message}."


@dataclass
class _Open:
    """A list or mapping whose end has not come yet."""

    value: Any
    place: Place
    anchor: str | None
    values_before: int
    key: str | None = None
    merges: bool = False  # it has a bare << as a key; in quotes, that is a name


class _TreeBuilder:
    def __init__(self) -> None:
        self._documents: list[Any] = []
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Any, int, Place]] = {}  # the value, its size and its place
        self._aliases: dict[Place, Place] = {}
        self._lines: dict[Place, int] = {}
        self._repeats: list[Finding] = []
        self._nulls: list[tuple[dict[str, Any], str]] = []
        self._null_names: set[str] = set()
        self._values = limits.Tally(limits.VALUES)

    @property
    def has_empty_values(self) -> bool:
        return any(mapping[key] == "" for mapping, key in self._nulls)

    def take(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            if self._open or event.value:  # a bare `---` is no document
                place = self._add(event.value, line, 1, is_bare=not event.style)
                if event.anchor:
                    self._anchors[event.anchor] = (event.value, 1, place)
                if self._lines.get(place, line) != line:
                    self._lines[*place, 0] = line  # a value below its key
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                message = f"The alias *{event.anchor} needs a finished &{event.anchor} above it."
                raise refusal(line, "syntax", message)
            value, size, written = self._anchors[event.anchor]
            is_key = self._open and isinstance(self._open[-1].value, dict) and self._open[-1].key is None
            place = self._add(value, line, size)
            if not is_key and place[: len(written)] != written:  # a key's anchor may be used under it
                self._aliases[place] = written
        elif isinstance(event, yaml.CollectionStartEvent):
            limits.NESTING.check(len(self._open) + 1, line)
            value = {} if isinstance(event, yaml.MappingStartEvent) else []
            before = self._values.total
            self._open.append(_Open(value, self._add(value, line, 1), event.anchor, before))
        elif isinstance(event, yaml.CollectionEndEvent):
            self._close(self._open.pop())

    def _add(self, value: Any, line: int, size: int, is_bare: bool = False) -> Place:
        self._values.add(size, line)
        if not self._open:
            if self._documents:
                raise refusal(line, "syntax", "A second document starts here. A file holds one.")
            self._documents.append(value)
            self._lines[()] = line
            return ()
        holder = self._open[-1]
        is_item = isinstance(holder.value, list)
        if (is_item or holder.key is None) and isinstance(value, str) and value in _NULL_WORDS:
            self._null_names.add(value)
        if is_item:
            place = (*holder.place, len(holder.value))
            holder.value.append(value)
            self._lines[place] = line
            return place
        if holder.key is None:
            holder.merges |= is_bare and value == _MERGE_KEY
            return self._add_key(holder, value, line)
        key, holder.key = holder.key, None
        holder.value[key] = value
        if is_bare and value in _NULL_WORDS:
            self._nulls.append((holder.value, key))
        return (*holder.place, key)

    def _add_key(self, holder: _Open, key: Any, line: int) -> Place:
        if not isinstance(key, str):
            raise refusal(line, "syntax", "A key must be a name, not a list or a mapping.")
        place = (*holder.place, key)
        if key in holder.value:
            first = self._lines[place]
            message = f"The key '{key}' stands twice; it is also on line {first}. Remove or rename one."
            self._repeats.append(Document(None, {place: line}).finding(place, "repeated_key", message))
        self._lines[place] = line
        holder.key = key
        return place

    def _close(self, closed: _Open) -> None:
        if closed.merges:
            merged = closed.value[_MERGE_KEY]
            sources = merged if isinstance(merged, list) else [merged]
            if all(isinstance(source, dict) for source in sources):
                del closed.value[_MERGE_KEY]
                for index, source in enumerate(sources):
                    written = (*closed.place, _MERGE_KEY, *([index] if isinstance(merged, list) else []))
                    for key in [key for key in source if key not in closed.value]:
                        closed.value[key], self._aliases[*closed.place, key] = source[key], (*written, key)
                        if isinstance(source[key], str) and source[key] in _NULL_WORDS:
                            self._nulls.append((closed.value, key))
        if closed.anchor:
            size = self._values.total - closed.values_before
            self._anchors[closed.anchor] = (closed.value, size, closed.place)

    def finish(self) -> Document:
        if not self._documents:
            raise refusal(None, "empty_file", "The file is empty.")
        # `null` means "left out", unless the file also declares it as a name.
        for mapping, key in self._nulls:
            word = mapping[key]
            if word == "" or (isinstance(word, str) and word in _NULL_WORDS - self._null_names):
                mapping[key] = None
        return Document(self._documents[0], self._lines, tuple(self._repeats), self._aliases)
