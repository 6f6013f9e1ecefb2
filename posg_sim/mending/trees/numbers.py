"""The numbers that a tree writes, and the tree with those of a fit."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from posg_sim.formats.trees.nodes import CHANCE, InformationSet, Node, Tree
from posg_sim.formats.trees.tracing import TreeTrace
from posg_sim.game.model import Game
from posg_sim.mending.numbers.fitting import Fit, Written, fits, only_needed, simplest
from posg_sim.mending.payoff_mistakes import Repayment, payoff_mistakes
from posg_sim.mending.records import Mistake
from posg_sim.mending.task import Task, chances_text, mistake
from posg_sim.mending.trees.limbs import Limb
from posg_sim.mending.trees.regrowing import after


def refitted(
    trace: TreeTrace, game: Game, root: Limb, reference: Tree, is_right: Callable[[Limb], bool], task: Task
) -> Iterator[tuple[Limb, list[Mistake]]]:
    """Trees whose numbers may be right, from the likeliest. The first three arguments are one game."""
    written = Written(game, familiar=[node.payoffs for node in reference.nodes if node.payoffs])
    written.familiar_draws = [node.choice.chances for node in reference.nodes if node.choice]
    numbers = _Numbers(trace, root, written)
    for fit in fits(written, task):
        # Beside a part that was grown anew, a branch with no chance only makes up for a wrong growth.
        if fit.discount is None and not (fit.empties_a_branch and written.free):
            fewest = only_needed(fit, written, lambda each: is_right(numbers.fitted(each, task)[0]), task)
            yield numbers.fitted(fewest, task)


class _Numbers:
    """The payoffs of a tree's leaves and the chances of its draws."""

    def __init__(self, trace: TreeTrace, root: Limb, written: Written) -> None:
        self.written, self._root, tables = written, root, written.game.tables
        limb_of: dict[Node, Limb] = dict(zip(trace.tree.nodes, root.descendants(), strict=True))
        self._above = {
            child: (limb, n) for limb in root.descendants() for n, child in enumerate(limb.children)
        }
        self._sets: dict[InformationSet, int] = {}
        self._leaves: list[Limb] = []
        arrivals = {names[0]: stop for stop, names in trace.states.items()}
        ends = {names[-1]: stop for stop, names in trace.states.items() if not stop.node.choice}
        for outcome, state in enumerate([*tables.outcomes.state.tolist(), *tables.start.state.tolist()]):
            if stop := ends.get(tables.states[state]):
                self._leaves.append(limb_of[stop.node])
                first = len(written.rewards)
                written.rewards += ((agent, [outcome]) for agent in range(len(tables.agents)))
                written.free.update(
                    range(first, len(written.rewards)) if self._leaves[-1].origin is None else ()
                )
            if stop := arrivals.get(tables.states[state]):
                for limb, branch in self._ancestors(limb_of[stop.node]):
                    if stop.before and limb is limb_of[stop.before.node]:
                        break
                    if limb.choice and limb.player == CHANCE and len(limb.ways) > 1:
                        written.draws.append(
                            (outcome, self._sets.setdefault(limb.choice, len(self._sets)), branch)
                        )
        written.distributions = [choice.chances for choice in self._sets]

    def _ancestors(self, limb: Limb) -> Iterator[tuple[Limb, int]]:
        while limb in self._above:
            yield (step := self._above[limb])
            limb = step[0]

    def _where(self, limb: Limb) -> str:
        return after(
            tuple(above.choice.actions[n] for above, n in self._ancestors(limb) if above.choice)[::-1]
        )

    def fitted(self, fit: Fit, task: Task) -> tuple[Limb, list[Mistake]]:
        names = self.written.game.agents
        changes: dict[Limb, Repayment] = {}
        for index, amount in sorted(fit.rewards.items()):
            leaf, agent = self._leaves[index // len(names)], index % len(names)
            old = leaf.returns
            change = changes.get(leaf) or Repayment(
                self._where(leaf), (leaf.line or 0,), old, old, fit.preferences[index]
            )
            new = simplest(old[agent] + amount, abs(old[agent]))
            changes[leaf] = replace(change, new=(*change.new[:agent], new, *change.new[agent + 1 :]))
        redrawn = {
            choice: replace(choice, chances=tuple(fit.distributions[n]))
            for choice, n in self._sets.items()
            if n in fit.distributions
        }
        nodes = defaultdict(list)

        def copy(limb: Limb) -> Limb:
            nodes[limb.choice].append(limb)
            choice = redrawn.get(limb.choice, limb.choice) if limb.choice else None
            returns = changes[limb].new if limb in changes else limb.returns
            return replace(limb, choice=choice, children=list(map(copy, limb.children)), returns=returns)

        root = copy(self._root)
        mistakes = [
            mistake(
                "probability",
                [],
                (limb.line for limb in nodes[old]),
                f"{self._where(nodes[old][0])}, {chances_text(old.actions, old.chances, new.chances)}",
            )
            for old, new in redrawn.items()
            if nodes[old][0].origin is not None
        ]
        paid = {leaf.returns for leaf in self._leaves}
        return root, mistakes + payoff_mistakes(
            [own for leaf, own in changes.items() if leaf.origin is not None], names, paid, task
        )
