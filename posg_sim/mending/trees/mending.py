"""Mend an .efg file by laying its tree over the reference's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from posg_sim.base.errors import GameError, InputError, LimitError
from posg_sim.base.names import unique_names
from posg_sim.formats.gambit.efg import parse_efg
from posg_sim.formats.gambit.writing import efg_text
from posg_sim.formats.reading import game_from_text
from posg_sim.formats.trees.nodes import CHANCE, Tree
from posg_sim.formats.trees.tracing import TreeTrace
from posg_sim.game.documents import GameDocument
from posg_sim.game.model import Game
from posg_sim.mending.labels import agent_pairings, share_names
from posg_sim.mending.numbers.outlines import outline_of
from posg_sim.mending.payoff_mistakes import Repayment, payoff_mistakes, preference_text
from posg_sim.mending.payoff_targets import wanted_returns
from posg_sim.mending.records import Mistake
from posg_sim.mending.task import Mend, Task, by_cause, mistake
from posg_sim.mending.trees.aligning import Aligner, Draws, Plan
from posg_sim.mending.trees.coalescing import coalesced_like
from posg_sim.mending.trees.editing import edited_efg
from posg_sim.mending.trees.grafting import Graft, Move, grafts
from posg_sim.mending.trees.knowledge import knowledge_mistakes, regroup
from posg_sim.mending.trees.limbs import Limb, limbs_of
from posg_sim.mending.trees.numbers import refitted
from posg_sim.mending.trees.regrowing import Ending, Regrower, after, among, signs

_PAIRINGS_TRIED = 2
_MOST_LEAVES = 1_500
_WORK_OF_A_NODE = 100


def trace_of(text: str) -> TreeTrace:
    document = parse_efg(text)
    assert isinstance(document, GameDocument) and isinstance(document.trace, TreeTrace)
    return document.trace


def efg_of(game: Game) -> str | None:
    """Its text, unless it was given a discount, or a horizon that cuts the tree short."""
    if not game._source or game._source.format != "efg" or game.discount != 1:
        return None
    return game._source.game if (game.tables.earliest_step[game.tables.terminal] >= 0).all() else None


def _reference_tree(task: Task) -> Tree:
    if (text := efg_of(task.reference)) is None:
        task.budget.spend(_WORK_OF_A_NODE * outline_of(task.reference).game.form.entries)
    return trace_of(text or efg_text(task.reference)).tree


def _game_of(text: str, task: Task) -> Game | None:
    try:
        return game_from_text(text, task.candidate.name)
    except GameError:
        return None


def written_as_tree(task: Task, game: Game) -> tuple[Task, str] | None:
    """The task with this game as its candidate, by way of .efg, and that text. None if it is too large."""
    try:
        if outline_of(game).game.form.entries > _MOST_LEAVES:
            return None
        tree = game_from_text(text := efg_text(game), game.name)
    except InputError:
        return None
    return (replace(task, candidate=tree), text) if tree.agents == game.agents else None


def has_its_shape(task: Task) -> bool:
    """Whether the candidate's moves and knowledge are the reference's. False if that is too large to tell."""
    try:
        return outline_of(task.candidate).shape == outline_of(task.reference).shape
    except LimitError:
        return False


def mend_tree(task: Task, text: str, draws: Draws) -> Mend | None:
    """`text` is the candidate's.

    Unless draws are paired by label, they stay where they are, and the numbers are fitted to the terminal
    histories. That allows for chance that is drawn sooner or later than the reference's.
    """
    any_cut = draws != "by_label"
    tree, other = trace_of(text).tree, _reference_tree(task)
    task.budget.spend(_WORK_OF_A_NODE * (len(tree.nodes) + len(other.nodes)))
    ours, theirs = limbs_of(tree), limbs_of(other)
    if any_cut and has_its_shape(task):
        return _fitted([], text, task.candidate, ours, partial(edited_efg, text, tree, players=None), task)
    theirs = coalesced_like(theirs, ours)
    pairings = agent_pairings(tuple(tree.players), tuple(other.players))
    plans = [(Aligner(ours, theirs, agents, task, draws).best(), agents) for agents in pairings]
    tried = [
        (plan, agents, *_carried_out(plan, agents, text, tree, ours, other, task, any_cut))
        for plan, agents in sorted(plans, key=lambda each: round(each[0].cost, 2))[:_PAIRINGS_TRIED]
        if _keeps_something(plan)
    ]
    # A plan's cost counts nodes, so the agents in the order written may still need fewer mistakes.
    if len(tried) > 1 and tried[1][1] == pairings[0] and len(tried[1][-1]) < len(tried[0][-1]):
        tried.reverse()
    for plan, _, root, players, mistakes in tried:
        if not any_cut and not efg_of(task.reference) and _may_be_another_cut(mistakes):
            return None
        written = partial(edited_efg, text, tree, players=players)
        if not mistakes or not (game := _game_of(mended := written(root), task)):
            continue
        if task.accepts(game):
            by_likeness = any(each.by_likeness for each in plan.all())
            return Mend(
                mistakes, game, mended, by_likeness, draws_are_named=_draws_are_named(plan, mistakes, task)
            )
        if any_cut and not players and outline_of(game).shape == outline_of(task.reference).shape:
            return _fitted(mistakes, mended, game, root, written, task)
    return None


def mend_by_grafting(task: Task, text: str, is_stub: Callable[[Move], bool] | None = None) -> Mend | None:
    """Where play ends too soon, and nothing else is wrong."""
    trace = trace_of(text)
    task.budget.spend(_WORK_OF_A_NODE * len(trace.tree.nodes))
    for graft in grafts(trace, task, is_stub):
        mended = edited_efg(text, trace.tree, graft.root, players=None)
        if (game := _game_of(mended, task)) and task.accepts(game):
            mistakes = by_cause(("ends", each) for each in _early_ends(graft, trace.tree.players))
            return Mend(mistakes, game, mended, not share_names(game, task.reference))
    return None


def _early_ends(graft: Graft, names: Sequence[str]) -> Iterator[Mistake]:
    for leaf, (path, grown) in graft.grown.items():
        for limb in grown.descendants():
            if limb.choice and limb.player != CHANCE:
                when, name = "Here" if limb is grown else "At least sometimes,", names[limb.choice.player]
                text = f"{after(path)}, play ends. {when} `{name}` should decide {among(limb)}."
                yield mistake("transition", [name], [leaf.line], text)
                break


def _keeps_something(plan: Plan) -> bool:
    return any(each.how == "pair" for each in plan.all()) or not plan.ours.choice or bool(plan.ours.mean)


def _draws_are_named(plan: Plan, mistakes: Sequence[Mistake], task: Task) -> bool:
    """Names of states say less than a tree's own labels, so with those the chances must agree too."""
    draws = [
        each
        for each in plan.all()
        if CHANCE in (each.ours.player, each.theirs.player) and each.ours.choice and each.how != "keep"
    ]
    is_named = all(
        each.how == "pair" and not each.by_likeness and len(each.ours.branches) == len(each.theirs.branches)
        for each in draws
    )
    are_real = bool(efg_of(task.reference)) or all(each.kind != "probability" for each in mistakes)
    return bool(draws) and is_named and are_real


def _may_be_another_cut(mistakes: Sequence[Mistake]) -> bool:
    """Where the reference has states, its draws follow those, and the candidate's need not."""
    return len(mistakes) > 1 and any(each.kind == "probability" for each in mistakes)


def _fitted(
    mistakes: list[Mistake], text: str, game: Game, root: Limb, written: Callable[[Limb], str], task: Task
) -> Mend | None:
    """`text`, `game` and `root` are one game, whose shape is right."""

    def is_right(tree: Limb) -> bool:
        return (proposed := _game_of(written(tree), task)) is not None and task.accepts(proposed)

    for fitted, found in refitted(trace_of(text), game, root, _reference_tree(task), is_right, task):
        if (proposed := _game_of(mended := written(fitted), task)) and task.accepts(proposed):
            return Mend(mistakes + found, proposed, mended, not share_names(proposed, task.reference))
    return None


def _carried_out(
    plan: Plan,
    agents: dict[int, int],
    text: str,
    tree: Tree,
    ours: Limb,
    other: Tree,
    task: Task,
    any_cut: bool,
) -> tuple[Limb, list[int | str] | None, list[Mistake]]:
    """The mended tree, its players if they change, and the mistakes."""
    new = [player for player in range(len(other.players)) if player not in agents.values()]
    names = unique_names([*tree.players, *(other.players[player] for player in new)], "player")
    agents, added = agents | dict(enumerate(new, start=len(tree.players))), names[len(tree.players) :]
    grower = Regrower(names, {theirs: own for own, theirs in agents.items()}, task)
    regroup(root := grower.grown(ours, plan))

    # An agent too many is harmless if it never chooses and is always paid the same.
    leaves = [limb for limb in ours.descendants() if not limb.choice]
    movers = {limb.player for limb in ours.descendants() if limb.settled is limb}
    extra = [
        player
        for player in range(len(tree.players))
        if player not in agents and (player in movers or len({leaf.returns[player] for leaf in leaves}) > 1)
    ]
    header = [text[: len(text) - len(text.lstrip())].count("\n") + 1]
    mistakes = [mistake("agents", [names[n]], header, f"`{names[n]}` should not be an agent.") for n in extra]
    mistakes += [mistake("agents", [], header, f"an agent is missing: `{name}`.") for name in added]
    mistakes += by_cause(grower.notes)
    for player in set(agents) - grower.reordered:
        mistakes += knowledge_mistakes(grower.decisions, player, names[player])
    mistakes += _repaid(grower.endings, agents, names, leaves[0].returns, task, any_cut)
    kept: list[int | str] = [player for player in range(len(tree.players)) if player not in extra]
    return root, [*kept, *added] if extra or added else None, mistakes


def _repaid(
    endings: Sequence[Ending],
    agents: dict[int, int],
    names: Sequence[str],
    usual: Sequence[float],
    task: Task,
    only_new: bool,
) -> Iterator[Mistake]:
    """Set the returns of the mended tree's leaves. An agent with no counterpart gets the `usual`."""
    if not endings:
        return
    ours = np.full((len(endings), len(names)), np.nan)
    theirs = np.zeros(ours.shape)
    for row, ending in enumerate(endings):
        if ending.ours:
            ours[row, : len(usual)] = ending.ours.returns
        theirs[row, list(agents)] = [ending.theirs.returns[other] for other in agents.values()]
    wanted = np.where(np.isnan(ours), [*usual, *[0.0] * (len(names) - len(usual))], ours)
    wanted[:, list(agents)] = wanted_returns(ours[:, list(agents)], theirs[:, list(agents)], task)
    if only_new:
        wanted = np.where(np.isnan(ours), wanted, ours)
    changes = []
    for row, ending in enumerate(endings):
        ending.leaf.returns = new = tuple(wanted[row].tolist())
        if ending.ours and (old := ending.ours.returns) != new[: len(usual)]:
            agent = next(agent for agent, amount in enumerate(old) if amount != new[agent])
            broken = preference_text(
                ours[:, agent], theirs[:, agent], row, names[agent], lambda at: after(endings[at].path), task
            )
            changes.append(
                Repayment(
                    after(ending.path),
                    (ending.ours.line or 0,),
                    old,
                    new[: len(old)],
                    broken,
                    signs(ending.path),
                )
            )
    yield from payoff_mistakes(
        changes, names, {ending.ours.returns for ending in endings if ending.ours}, task
    )
