"""Pair the alternatives of one choice or draw by their labels."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

from posg_sim.base.names import same_names
from posg_sim.game.model import Game

_WORD = re.compile(r"[^\W\d_]+|-?\d+(?:\.\d+)?")
_MOST_AGENT_ORDERS = 24


@lru_cache(maxsize=4096)
def paired_labels(ours: tuple[str, ...], theirs: tuple[str, ...], drawn: bool = False) -> dict[int, int]:
    """Ours to theirs, where a name picks out one of each.

    A label that is `drawn` goes by its parts, so `P1:K P2:Q` and `King, Queen` are both `K-Q`.
    """
    pairs = dict(same_names(ours, theirs))
    for spelled in (_telling_words, _initials) if drawn and len(pairs) < len(ours) else ():
        one, other = spelled(ours), spelled(theirs)
        found = {
            index: other.index(name)
            for index, name in enumerate(one)
            if name and one.count(name) == 1 == other.count(name)
        }
        if spelled is _initials and not len(found) == len(ours) == len(theirs):
            break
        pairs |= {a: b for a, b in found.items() if a not in pairs and b not in pairs.values()}
    return pairs


def agent_pairings(ours: tuple[str, ...], theirs: tuple[str, ...]) -> list[dict[int, int]]:
    """The ways to pair as many agents as can be, that keep shared names. The order as written comes first."""
    named = paired_labels(ours, theirs)
    left = [agent for agent in range(len(ours)) if agent not in named]
    right = [agent for agent in range(len(theirs)) if agent not in named.values()]
    if len(left) <= len(right):
        ways = (dict(zip(left, order, strict=True)) for order in permutations(right, len(left)))
    else:
        ways = (dict(zip(order, right, strict=True)) for order in permutations(left, len(right)))
    return [named | way for way, _ in zip(ways, range(_MOST_AGENT_ORDERS), strict=False)]


def share_names(ours: Game, theirs: Game) -> bool:
    """Whether names pair the agents and their actions, but for at most one of each."""
    agents = paired_labels(ours.tables.agent_labels, theirs.tables.agent_labels)
    if len(ours.agents) - len(agents) > 1:
        return False
    for one, other in agent_pairings(ours.tables.agent_labels, theirs.tables.agent_labels)[0].items():
        labels = [
            tuple(dict.fromkeys(game.tables.action_labels[n])) for game, n in ((ours, one), (theirs, other))
        ]
        if len(labels[0]) - len(paired_labels(*labels)) > 1:
            return False
    return True


def _words(labels: Sequence[str]) -> list[list[str]]:
    """Each label without the words that stand in all of them, as often as they do."""
    words = [_WORD.findall(re.sub(r"(?<=\w)-", " ", label.casefold())) for label in labels]
    for word in list(words[0]) if len(words) > 1 else ():
        if all(word in own for own in words):
            for own in words:
                own.remove(word)
    if all(words):
        return words
    return [_WORD.findall(label.casefold()) for label in labels]


def _telling_words(labels: Sequence[str]) -> list[str]:
    return ["".join(words) for words in _words(labels)]


def _initials(labels: Sequence[str]) -> list[str]:
    return [
        "".join(word[0] if len(word) > 3 and word.isalpha() else word for word in own)
        for own in _words(labels)
    ]
