"""When two labels count as the same name, and how to keep names apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

Key: TypeAlias = tuple[str, ...]
"""Plain names, in the order in which they come up in play."""

Synonyms: TypeAlias = tuple[frozenset[str], ...]
"""Groups of plain names that mean the same."""

# Marks that change what a name means, and so are kept.
_MEANINGFUL = re.compile(
    r"""
      (?<![^\W_])-(?=\.?\d)      # a minus sign: -1 and bid_-1, but not firm-1
    | (?<![^\W\d_])\.(?=\d)      # a decimal point: 1.5 and .5, but not no.1
    | (?<=\d)[,/:-](?=\d)        # 1/2 and 1-2
    | [<>=≤≥≠]                   # bid<5 and bid>5
    | (?<=[^\W_])[+'-]+$         # A+, A- and L'
    """,
    re.VERBOSE,
)
_LOOKALIKES = str.maketrans("\u2212\u2010\u2013\u2044\u2019\u2032", "---/''")
_QUOTED = re.compile(r"'(.+)'")
_WORD_BREAK = re.compile(r"""[\s_;|=()\[\]{}"]+|(?<=[^\W\d_])[-.,:/](?=\w)|[,:](?!\d)|(?<=[a-z])(?=[A-Z])""")
_FIELD_BREAK = re.compile(r"[;|&]|(?<!\d),|,(?!\d)|\s+(?=\w+[=:])")
_FIELD_NAME = re.compile(r"^[^\W\d][\w .-]*[=:]\s*")
_COMPARISON = re.compile("[<>≤≥≠]")
_NEGATIONS = "no not non never none neither nor without dont don doesnt didnt cannot cant wont un anti false"
_REFUSALS = "avoid refuse decline reject deny skip stop cease cancel prevent block forgo ignore resist oppose"
_RETREATS = "abstain refrain withhold withdraw abandon quit leave exit against except opposite other out off"
_REVERSING = frozenset(f"{_NEGATIONS} {_REFUSALS} {_RETREATS}".split())
_FILLERS = frozenset({"do", "play", "choose", "pick", "select", "go", "to", "the", "action"})


@lru_cache(maxsize=4096)
def plain_name(label: str) -> str:
    """The label without case, spaces and punctuation: `Stay-Out` and `stay_out` give `stayout`.

    Numbers keep their signs and separators, so `-1`, `1`, `1.5`, `1 5` and `15` all differ. A label
    with no letter or digit, such as `+`, stays as it is. Accents and other combining marks are kept.
    """
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", label).casefold())
    text = folded.translate(_LOOKALIKES).strip()
    if not any(map(str.isalnum, text)):
        return text
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1]
    meaningful = {index for match in _MEANINGFUL.finditer(text) for index in range(*match.span())}
    kept: list[str] = []
    gap = False
    for index, character in enumerate(text):
        category = unicodedata.category(character)
        if index in meaningful or category[0] in "LMN" or category == "So":
            if gap and kept and kept[-1].isdigit() and character.isdigit():
                kept.append(" ")
            kept.append(character)
            gap = False
        else:
            gap = True
    return "".join(kept)


def words_of(label: str) -> Key:
    """Plain names: `huntStag`, `hunt_stag` and `Hunt stag` all give `hunt` and `stag`."""
    text = unicodedata.normalize("NFKC", label).translate(_LOOKALIKES)
    return tuple(filter(None, map(plain_name, _WORD_BREAK.split(text))))


def is_reversed(words: Iterable[str]) -> bool:
    """Whether one of the words may turn the meaning of the others round."""
    return any(word in _REVERSING or _COMPARISON.search(word) for word in words)


def synonyms_of(names: Mapping[str, Sequence[str]] | None) -> Synonyms:
    """From the `names` of a scenario or a claim."""
    return tuple(frozenset(map(plain_name, (name, *others))) for name, others in (names or {}).items())


@lru_cache(maxsize=4096)
def same_names(
    ours: tuple[str, ...], theirs: tuple[str, ...], synonyms: Synonyms = ()
) -> tuple[tuple[int, int], ...]:
    """Among the alternatives of one choice in two games, the places of labels that are one name.

    They are one if their plain names are equal or synonyms, or else if one's words contain the other's:
    `stag` is `hunt_stag`. Either way each must fit the other alone. Added words can change a meaning, as in
    `betray_trust`. So unless all the alternatives have them, they are passed over only if every label of the
    shorter list finds a partner; and never if they reverse it, as in `avoid_fight`.
    """
    pairs: dict[int, int] = {}
    unsure: set[int] = set()
    for fits in _fits(ours, theirs, synonyms):
        taken = set(pairs.values())
        free = {fit: sure for fit, sure in fits.items() if fit[0] not in pairs and fit[1] not in taken}
        our_fits, their_fits = Counter(one for one, _ in free), Counter(other for _, other in free)
        pairs |= {one: other for one, other in free if our_fits[one] == their_fits[other] == 1}
        unsure |= {one for (one, other), sure in free.items() if not sure and pairs.get(one) == other}
        if len(pairs) == min(len(ours), len(theirs)):
            return tuple(sorted(pairs.items()))
    return tuple(sorted((one, other) for one, other in pairs.items() if one not in unsure))


def _fits(
    ours: Sequence[str], theirs: Sequence[str], synonyms: Synonyms
) -> Iterator[dict[tuple[int, int], bool]]:
    """From the closest way to fit to the loosest: the pairs that do, and whether each can stand alone."""
    plain = [[plain_name(label) for label in labels] for labels in (ours, theirs)]
    yield dict.fromkeys(_sharing(*([[name] for name in names] for names in plain)), True)
    groups = ([[group for group in synonyms if name in group] for name in names] for names in plain)
    yield dict.fromkeys(_sharing(*groups), True)
    one, other = ([words_of(label) for label in labels] for labels in (ours, theirs))
    for left, right in ((_telling(one), other), (one, _telling(other))):
        fitting = _sharing([[words] for words in left], [[words] for words in right])
        # A number alone may be no more than a place in a list.
        yield {fit: any(map(str.isalpha, "".join(left[fit[0]]))) for fit in fitting}
    yield dict.fromkeys(_sharing(*([[_unpadded(words)] for words in own] for own in (one, other))), True)
    # Whichever of two is contained, its rarest word is in the other.
    count = Counter(word for words in (*one, *other) for word in words)
    rare = [[sorted(words, key=count.__getitem__)[:1] for words in own] for own in (one, other)]
    near = _sharing(rare[0], other) | _sharing(one, rare[1])
    yield {(a, b): False for a, b in near if _contains(one[a], other[b]) or _contains(other[b], one[a])}


def _sharing(
    ours: Iterable[Iterable[Hashable]], theirs: Iterable[Iterable[Hashable]]
) -> set[tuple[int, int]]:
    """The pairs of places that have a mark in common. An empty mark is none."""
    places = defaultdict(list)
    for other, marks in enumerate(theirs):
        for mark in filter(None, marks):
            places[mark].append(other)
    return {(one, other) for one, marks in enumerate(ours) for mark in marks for other in places[mark]}


def _telling(alternatives: Sequence[Key]) -> list[Key]:
    """Without the words that all of them begin or end with."""
    kept = list(alternatives)
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while len(kept) > 1 and min(map(len, kept)) > 1:
            common = {words[end] for words in kept}
            if len(common) > 1 or is_reversed(common):
                break
            kept = [words[rest] for words in kept]
    return kept


def _unpadded(words: Key) -> Key:
    """`play_rock` is `choose_rock`, but nothing says that `action_1` is `pick_1`."""
    kept = tuple(word for word in words if word not in _FILLERS)
    return kept if any(len(word) > 1 and word.isalpha() for word in kept) else ()


def _contains(longer: Key, shorter: Key) -> bool:
    remaining = iter(longer)
    return all(word in remaining for word in shorter) and not is_reversed(set(longer) - set(shorter))


def fields_of(label: str) -> dict[str, str]:
    """The parts of a compound label, each with its value: `day=1;need=big` has `need=big`, which is `big`."""
    fields = (field.strip() for field in _FIELD_BREAK.split(label.strip("()[]{} ")))
    return {field: _FIELD_NAME.sub("", field) for field in fields if field}


def unique_names(labels: Iterable[str], fallback: str) -> list[str]:
    """One distinct, non-empty name for each label, as close to it as can be."""
    wanted = [label or f"{fallback}{index}" for index, label in enumerate(labels, start=1)]
    reserved = set(wanted)
    copies: dict[str, int] = {}
    names = []
    for label in wanted:
        name = label
        while label in copies and name in reserved:
            copies[label] += 1
            name = f"{label}#{copies[label]}"
        copies.setdefault(label, 1)
        reserved.add(name)
        names.append(name)
    return names


def keys_of(labels: list[tuple[str, ...]]) -> list[Key]:
    plain = {label: plain_name(label) for label in {label for parts in labels for label in parts}}
    return [tuple(plain[label] for label in parts if plain[label]) for parts in labels]


def shared_names(ours: Iterable[Key], theirs: Iterable[Key]) -> set[str]:
    return {name for key in ours for name in key} & {name for key in theirs for name in key}


def restricted(key: Key, names: set[str]) -> Key:
    return tuple(name for name in key if name in names)
