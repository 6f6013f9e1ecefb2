"""Where no mend is found: differences that hold however the two games are paired."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from posg_sim.base.errors import LimitError
from posg_sim.base.tolerance import same
from posg_sim.extensive.wording import listed
from posg_sim.game.source_map import SourceMap
from posg_sim.mending.labels import paired_labels
from posg_sim.mending.numbers.outlines import Outline, outline_of
from posg_sim.mending.records import Kind, Mistake
from posg_sim.mending.task import Task, mistake


def certain_differences(task: Task) -> list[Mistake]:
    """Only those of the first layer that has any, since they make noise in the later ones."""
    with suppress(LimitError):
        return list(_differences(outline_of(task.candidate), outline_of(task.reference), task))
    return []


def _differences(ours: Outline, theirs: Outline, task: Task) -> Iterator[Mistake]:
    names, choosers = task.candidate.agents, (ours.game.choosers, theirs.game.choosers)
    idle = [agent for agent in range(len(names)) if agent not in choosers[0]]
    if len(choosers[0]) + 1 == len(choosers[1]) == len(names):
        text = f"`{names[idle[0]]}` never has a choice, and should have one."
        yield mistake("actions", [names[idle[0]]], [], text)
    elif len(choosers[0]) != len(choosers[1]):
        agents = [names[agent] for agent in choosers[0]]
        right = {0: "nobody", 1: "one agent"}.get(len(choosers[1]), f"{len(choosers[1])} agents")
        text = f"choices are made by {listed(agents, ' and ', 'nobody')}, and should be made by {right}."
        yield mistake("agents", agents, [], text)
    elif ours.shape != theirs.shape:
        yield from _other_choices(ours, theirs, task)
    elif not same(np.sort(ours.chance), np.sort(theirs.chance), 100 * task.tolerance).all():
        yield mistake("probability", [], [], "some terminal histories have the wrong chance.")


def _other_choices(ours: Outline, theirs: Outline, task: Task) -> Iterator[Mistake]:
    labels = task.candidate.tables.agent_labels, task.reference.tables.agent_labels
    for agent, other in paired_labels(*labels).items():
        trees, name = (
            (ours.game.form.trees[agent], theirs.game.form.trees[other]),
            task.candidate.agents[agent],
        )
        widths = [sorted(set(np.diff(tree.first).tolist())) for tree in trees]
        depths = [int(tree.depth.max(initial=-1)) + 1 for tree in trees]
        kind: Kind = "actions"
        # Choices in a row count as one here, which may hide what the file says.
        written = [
            set(np.diff(own.game.original.form.trees[n].first)) for own, n in ((ours, agent), (theirs, other))
        ]
        if widths[0] != widths[1] and written == list(map(set, widths)):
            one, two = (" or ".join(map(str, own)) or "no" for own in widths)
            text = f"`{name}` chooses among {one} actions, and should choose among {two}."
        elif widths[0] != widths[1]:
            continue
        elif depths[0] != depths[1]:
            text = (
                f"the most choices that `{name}` makes in one play is {depths[0]}, and should be {depths[1]}."
            )
        elif trees[0].infosets != trees[1].infosets:
            kind = "knows_too_much" if trees[0].infosets > trees[1].infosets else "knows_too_little"
            one, two = (str(tree.infosets) for tree in trees)
            text = f"the number of information sets of `{name}` is {one}, and should be {two}."
        else:
            continue
        yield mistake(
            kind, [name], SourceMap(task.candidate).actions(agent) if kind == "actions" else [], text
        )
