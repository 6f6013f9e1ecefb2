"""Grow what a tree lacks from the reference's terminal histories, wherever either game draws its chance."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from posg_sim.base.arrays import Floats
from posg_sim.base.tolerance import same, without_noise
from posg_sim.extensive.walk import outcomes_and_start
from posg_sim.formats.trees.nodes import CHANCE, InformationSet
from posg_sim.formats.trees.tracing import TreeTrace
from posg_sim.mending.numbers.fitting import simplest
from posg_sim.mending.numbers.matching import Matching, matchings
from posg_sim.mending.numbers.outlines import Outline, outline_of
from posg_sim.mending.numbers.plays import plays_of
from posg_sim.mending.payoff_targets import nearest
from posg_sim.mending.task import Task
from posg_sim.mending.trees.limbs import Branch, Limb, fork, limbs_of
from posg_sim.mending.trees.regrowing import Path
from posg_solvers.sequence_form.form import Treeplex

_MATCHINGS_TRIED = 6  # from each start
_LEAVES_TRIED = 4
_WORK_OF_A_PLAY = 30

Move: TypeAlias = tuple[InformationSet, int]


class Play(NamedTuple):
    """Of the candidate's tree; or a terminal history of the reference, in the candidate's moves."""

    moves: tuple[Move, ...]
    chance: float
    returns: Floats
    path: Path = ()


class Graft(NamedTuple):
    root: Limb
    grown: dict[Limb, tuple[Path, Limb]]  # by the leaf that ended too soon: where it is, and how play goes on


def grafts(trace: TreeTrace, task: Task, is_stub: Callable[[Move], bool] | None = None) -> Iterator[Graft]:
    """Trees that may be right. The leaves that grow are those after a stub, or else have too much chance."""
    root = limbs_of(trace.tree)
    plays = dict(_plays(root, (), 1.0, ()))
    stubs = [leaf for leaf, play in plays.items() if is_stub and any(map(is_stub, play.moves))]
    # What is missing can decide which choices are made in a row, so they are also paired as written.
    views = [(outline_of(task.candidate, way), outline_of(task.reference, way)) for way in (True, False)]
    for ours, theirs in dict.fromkeys(views):
        speller = _Speller(trace, root, plays, ours, theirs, task)
        for batch in matchings(ours, theirs, task):
            found = (
                _grown(plays, cut, speller.wanted(matching, cut), task)
                for matching in batch[:_MATCHINGS_TRIED]
                for cut in ([stubs] if is_stub else _suspects(plays, speller.wanted(matching, []), task))
            )
            for grown in sorted(filter(None, found), key=len):
                yield Graft(_with(root, grown), {leaf: (plays[leaf].path, grown[leaf]) for leaf in grown})


def _plays(limb: Limb, moves: tuple[Move, ...], chance: float, path: Path) -> Iterator[tuple[Limb, Play]]:
    if not limb.choice:
        yield limb, Play(moves, chance, np.array(limb.returns), path)
        return
    is_decision = limb.player != CHANCE and len(limb.ways) > 1
    for n, way in enumerate(limb.ways):
        made = (*moves, (limb.choice, n)) if is_decision else moves
        yield from _plays(way.limb, made, chance * way.chance, (*path, way.label))


def _with(limb: Limb, grown: Mapping[Limb, Limb]) -> Limb:
    return grown.get(limb) or replace(limb, children=[_with(child, grown) for child in limb.children])


def _leading_to(tree: Treeplex, sequence: int) -> list[int]:
    chain = []
    while sequence:
        chain.append(sequence)
        sequence = tree.parent.item(tree.infoset_of[sequence])
    return chain[::-1]


class _Speller:
    """Spells the reference's sequences in the moves of the candidate's tree, and in new ones."""

    def __init__(
        self,
        trace: TreeTrace,
        root: Limb,
        plays: Mapping[Limb, Play],
        ours: Outline,
        theirs: Outline,
        task: Task,
    ) -> None:
        self._task, self._ours, self._theirs = task, ours, theirs
        limb_of = dict(zip(trace.tree.nodes, root.descendants(), strict=True))
        leaves = {names[-1]: limb_of[stop.node] for stop, names in trace.states.items()}
        tables, played = task.candidate.tables, plays_of(self._ours, task.budget)
        last = played.outcomes[np.arange(len(played.terminal)), (played.outcomes >= 0).sum(axis=1) - 1]
        ends = zip(outcomes_and_start(tables).state[last].tolist(), played.terminal.tolist(), strict=True)
        self._chains: dict[Limb, list[tuple[int, int]]] = defaultdict(list)  # agents and their sequences
        self._moves: dict[tuple[int, int], tuple[Move, ...]] = {}  # several, where choices are coalesced
        self._steps: dict[InformationSet, int] = {}
        for state, terminal in ends:
            leaf = leaves[tables.states[state]]
            for agent, own in enumerate(self._ours.game.infosets):
                moves = (move for move in plays[leaf].moves if move[0].player == agent)
                for sequence in _leading_to(own.tree, self._ours.sequences.item(agent, terminal)):
                    self._chains[leaf].append((agent, sequence))
                    self._moves[agent, sequence] = made = tuple(next(moves) for _ in own.moves[sequence])
                    self._steps |= {choice: own.step(own.tree.infoset_of[sequence]) for choice, _ in made}

    def wanted(self, matching: Matching, cut: Sequence[Limb]) -> list[Play]:
        """The reference's terminal histories. Empty if the agents do not pair off."""
        theirs, agents = self._theirs, sorted(matching.agents.items())
        if not len(agents) == len(self._ours.sequences) == len(theirs.sequences):
            return []
        self._task.budget.spend(_WORK_OF_A_PLAY * (len(self._chains) + len(theirs.chance)))
        kept = {part for leaf in self._chains.keys() - set(cut) for part in self._chains[leaf]}
        spellings = [self._spelling(agent, other, matching, kept) for agent, other in agents]
        found = []
        for terminal, chance in enumerate(theirs.chance.tolist()):
            timed = [
                (own.step(own.tree.infoset_of[sequence]), move)
                for (_, other), spelling in zip(agents, spellings, strict=True)
                for own in [theirs.game.infosets[other]]
                for sequence in _leading_to(own.tree, theirs.sequences.item(other, terminal))
                for move in spelling[sequence]
            ]
            moves = [move for _, move in sorted(timed, key=lambda each: each[0])]
            # Moves that are made unseen may come in any order, so the candidate's own keep theirs.
            known = iter(sorted((m for m in moves if m[0] in self._steps), key=lambda m: self._steps[m[0]]))
            moves = [next(known) if move[0] in self._steps else move for move in moves]
            found.append(Play(tuple(moves), chance, theirs.returns[terminal, [b for _, b in agents]]))
        return found

    def _spelling(
        self, agent: int, other: int, matching: Matching, kept: set[tuple[int, int]]
    ) -> dict[int, tuple[Move, ...]]:
        own, paired = self._theirs.game.infosets[other], matching.sequences.get(agent, np.zeros(0, int))
        sources = {target: (agent, n) for n, target in enumerate(paired.tolist()) if n and target > 0}
        spelling = {target: self._moves[source] for target, source in sources.items()}
        for infoset in range(own.tree.infosets):
            sequences = own.tree.sequences_of(infoset)
            if spare := [n for n in sequences if n not in sources]:
                # A move after which play ends too soon may be the first half of several of theirs.
                loose = [n for n in sequences if n in sources and sources[n] not in kept][:1]
                first, spare = spelling[loose[0]] if loose else (), sorted(loose + spare)
                labels = tuple(own.action_labels[n][-1] for n in spare)
                choice = InformationSet(agent, -1 - infoset, "", labels)
                spelling |= {n: (*first, (choice, action)) for action, n in enumerate(spare)}
        return spelling


def _suspects(plays: Mapping[Limb, Play], wanted: Sequence[Play], task: Task) -> Iterator[list[Limb]]:
    """Leaves at which play never ends in the reference; or one of those at which it ends too often."""
    chances = {frozenset(play.moves): play.chance for play in wanted}
    leaves = defaultdict(list)
    for leaf, play in plays.items():
        leaves[frozenset(play.moves)].append(leaf)
    surplus = {
        moves: total - right
        for moves, own in leaves.items()
        if (total := sum(plays[leaf].chance for leaf in own)) > (right := chances.get(moves, 0))
        and not same(total, right, task.tolerance)
    }
    if not surplus.keys() & chances.keys():
        yield [leaf for moves in surplus for leaf in leaves[moves]]
    elif len(surplus) == 1:
        ((moves, excess),) = surplus.items()
        enough = [leaf for leaf in leaves[moves] if plays[leaf].chance > excess * (1 - task.tolerance)]
        yield from ([leaf] for leaf in sorted(enough, key=lambda leaf: plays[leaf].chance)[:_LEAVES_TRIED])


def _grown(
    plays: Mapping[Limb, Play], cut: Sequence[Limb], wanted: Sequence[Play], task: Task
) -> dict[Limb, Limb] | None:
    """For each leaf that is cut, its share of all that the other leaves do not account for."""
    terminals = {frozenset(play.moves): n for n, play in enumerate(wanted)}
    ended = {leaf: frozenset(plays[leaf].moves) for leaf in cut}
    kept = [play for leaf, play in plays.items() if leaf not in ended]
    if not cut or not wanted or any(frozenset(play.moves) not in terminals for play in kept):
        return None
    chance, theirs = np.array([play.chance for play in wanted]), np.array([play.returns for play in wanted])
    held, paid = np.zeros_like(chance), np.zeros_like(theirs)
    for play in kept:
        held[terminal := terminals[frozenset(play.moves)]] += play.chance
        paid[terminal] += play.chance * play.returns
    is_whole = same(held, chance, task.tolerance)
    ours = np.where(is_whole[:, None], paid / chance[:, None], np.nan)
    right = np.column_stack([nearest(*columns, task) for columns in zip(ours.T, theirs.T, strict=True)])
    owed = without_noise(right * chance[:, None] - paid, chance[:, None] * np.abs(right).max(axis=0))
    starts = sorted(dict.fromkeys(ended.values()), key=len, reverse=True)
    rests = defaultdict(list)
    for n in np.flatnonzero(~is_whole).tolist():
        start = next((own for own in starts if own <= set(wanted[n].moves)), None)
        if (left := chance.item(n) - held.item(n)) < 0 or start is None:
            return None
        moves = tuple(move for move in wanted[n].moves if move not in start)
        rests[start].append(
            Play(moves, left, np.array([simplest(amount / left) for amount in owed[n].tolist()]))
        )
    trees = {start: own.limb for start in starts if (own := _tree_of(rests[start]))}
    return {leaf: trees[start] for leaf, start in ended.items()} if len(trees) == len(starts) else None


def _tree_of(plays: Sequence[Play]) -> Branch | None:
    """With the chance of coming there. Chance is drawn as late as can be: it only says who is next."""
    groups: defaultdict[InformationSet | None, list[Play]] = defaultdict(list)
    for play in plays:
        groups[play.moves[0][0] if play.moves else None].append(play)
    ways = []
    for choice, own in groups.items():
        if not choice:
            ways.append(Branch("", own[0].chance, Limb(returns=tuple(own[0].returns.tolist()))))
            continue
        below = [
            _tree_of([play._replace(moves=play.moves[1:]) for play in own if play.moves[0][1] == action])
            for action in range(len(choice.actions))
        ]
        if not below[0] or not all(below):
            return None
        ways.append(Branch("", below[0].chance, Limb(choice, [way.limb for way in below if way])))
    if len(ways) < 2:
        return ways[0] if ways else None
    total = sum(way.chance for way in ways)
    drawn = [Branch(f"case {n}", way.chance / total, way.limb) for n, way in enumerate(ways, start=1)]
    return Branch("", total, Limb(*fork(InformationSet(CHANCE, -1, "", ()), drawn)))
