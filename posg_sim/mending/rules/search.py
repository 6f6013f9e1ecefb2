"""Search for the fewest edits of a draft that make it right: first its shape, and then its numbers."""

from collections.abc import Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count, islice

import numpy as np

from posg_sim.base.errors import LimitError
from posg_sim.mending.numbers.outlines import outline_of
from posg_sim.mending.rules.drafts import SWEEPING, Draft, Edit
from posg_sim.mending.rules.key_edits import key_edits
from posg_sim.mending.rules.move_edits import move_edits
from posg_sim.mending.rules.numbers import refitted
from posg_sim.mending.rules.outcome_edits import outcome_edits
from posg_sim.mending.rules.suspicion import suspicion_of
from posg_sim.mending.task import Task
from posg_sim.solving.controllers import unrolls_cheaply
from posg_solvers.budget import GaveUp

_EDITS_AT_A_TIME = 25
_EDITS_OF_A_DRAFT = 300
_TRIALS_AFTER_A_MEND = 50  # of one mistake; a longer one gets more
_EDITS_BEFORE_SEES = 40
_MOST_EDITS = 6
_DOUBTFUL = 0.15
_KNOWLEDGE = ("knows_too_much", "knows_too_little")
_DETOUR = 4  # how much longer a first edit waits if it brought the shape no nearer


class Search:
    """Best first, by how far a draft's shape is from the reference's."""

    def __init__(self, task: Task) -> None:
        self._task, self._theirs = task, outline_of(task.reference)
        self._queue: list[tuple[float, int, Draft, float, Iterator[Edit]]] = []
        self._order, self._trials, self._last_trial = count(), 0, np.inf
        self._best: Draft | None = None
        self._had_its_shape = False

    def run(self, first: Draft) -> Draft | None:
        """A draft that the task has accepted. Raises `GaveUp` if the work runs out before one is trusted."""
        has_tried_singles = False
        try:
            self._consider(first, np.inf)
            if self._best and self._task.is_built:
                return self._best
            _, _, _, distance, singles = self._queue.pop() if self._queue else (0, 0, 0, 0, iter(()))
            # Single edits get every other turn, and all are tried before a longer mend is believed.
            while True:
                is_short = self._best is not None and len(self._best.mistakes) == 1
                went_on = self._trials < self._last_trial or not is_short
                went_on = went_on and self._try(first, distance, singles)
                has_tried_singles = not went_on
                if self._queue and self._trials < self._last_trial:
                    priority, _, draft, before, edits = heappop(self._queue)
                    if self._try(draft, before, edits):
                        heappush(
                            self._queue, (1.15 * priority + 0.5, next(self._order), draft, before, edits)
                        )
                elif not went_on:
                    break
        except GaveUp:
            if self._best is None or not (has_tried_singles or _is_plain(self._best)):
                raise
        return self._best

    def _try(self, draft: Draft, distance: float, edits: Iterator[Edit]) -> bool:
        """The next few edits. False if there are none."""
        batch = list(islice(edits, _EDITS_AT_A_TIME)) if self._may_beat(draft.edits + 1) else []
        for edit in batch:
            if self._is_rival(draft, edit) and (edited := draft.edited(edit, self._task)):
                self._trials += 1
                with suppress(LimitError):
                    self._consider(edited, distance)
        return bool(batch)

    def _may_beat(self, edits: int) -> bool:
        if not (best := self._best):
            return edits <= _MOST_EDITS
        return edits <= min(best.edits - 1, len(best.mistakes)) or (edits == 1 and self._is_doubtful(best))

    def _is_rival(self, draft: Draft, edit: Edit) -> bool:
        """Where one edit has mended an agent's knowledge, only another such edit can do better."""
        if self._task.is_blind and _is_another_mistake(draft, edit):
            return False
        found = self._best.mistakes[0] if self._best and self._best.edits == 1 else None
        if found and found.kind in _KNOWLEDGE:
            return (
                edit.kind in _KNOWLEDGE
                and tuple(edit.agents) == found.agents
                and self._may_beat(draft.edits + 1)
            )
        return self._may_beat(draft.edits + 1)

    def _is_doubtful(self, draft: Draft) -> bool:
        if draft.doubt > _DOUBTFUL:
            return True
        return draft.mistakes[0].kind in _KNOWLEDGE and self._cost(draft)[1] > 0

    def _cost(self, draft: Draft) -> tuple[float, int]:
        """Of mends that are as short, the best brings in the reference's own observations."""
        strangeness = outline_of(draft.game).strangeness(self._theirs)
        return round(len(draft.mistakes) + draft.edits / 4 + draft.doubt, 6), strangeness

    def _consider(self, draft: Draft, before: float) -> None:
        if not unrolls_cheaply(draft.game.tables):
            return
        ours = outline_of(draft.game)
        self._task.budget.spend(1500 + 3 * ours.game.form.entries)
        if not (distance := ours.distance(self._theirs)):
            self._had_its_shape |= not draft.edits
            if draft.edits and ours.may_equal(self._theirs, self._task) and self._task.accepts(draft.game):
                return self._found(draft)
            if (before or draft.loose or draft.mistakes[-1].kind in ("horizon", "discount")) and (
                draft.loose or self._may_beat(draft.edits + 1) or draft.has_new_rules
            ):
                self._fit(draft)
        if distance < before or (distance and draft.edits == 1):
            # A draft with more edits must earn its turn by being much nearer.
            priority = (distance + 1) * 2**draft.edits * (1 if distance < before or draft.loose else _DETOUR)
            heappush(
                self._queue, (priority, next(self._order), draft, distance, self._edits(draft, distance))
            )

    def _fit(self, draft: Draft) -> None:
        for fitted in refitted(draft, self._task):
            if self._is_better(fitted) and self._task.accepts(fitted.game):
                return self._found(fitted)

    def _found(self, draft: Draft) -> None:
        if self._is_better(draft):
            self._best = draft
            length = len(draft.mistakes) + (draft.doubt >= SWEEPING)
            self._last_trial = self._trials + _TRIALS_AFTER_A_MEND * min(length**2, 6)

    def _is_better(self, draft: Draft) -> bool:
        if self._may_compensate(draft):
            return False
        return bool(draft.mistakes) and (not self._best or self._cost(draft) < self._cost(self._best))

    def _may_compensate(self, draft: Draft) -> bool:
        """What a mend made up or threw away may be wrong, and then right numbers change to make up for it."""
        kinds = {each.kind for each in draft.mistakes}
        if draft.has_new_rules:
            return bool(kinds & {"payoff", "probability"})
        return self._had_its_shape and bool(draft.loose) and "payoff" in kinds

    def _edits(self, draft: Draft, distance: float) -> Iterator[Edit]:
        """Keys come before single rules."""
        task, ours = self._task, outline_of(draft.game)
        keys = list(key_edits(draft, task, not distance, len(ours.chance) < len(self._theirs.chance)))
        # An author who shows actions through observations has more likely left one of those out.
        declared = draft.game.spec.agents
        late = [
            edit
            for edit in keys
            if edit.kind == "knows_too_little" and not any(own.sees for own in declared.values())
            if declared[edit.agents[0]].observations
        ]
        yield from (edit for edit in keys if edit not in late)
        suspicion = suspicion_of(draft, task)
        # Unlike a count of information sets, this is the same however choices in a row are written.
        freedom = [
            [tree.sequences - tree.infosets for tree in own.game.form.trees] for own in (ours, self._theirs)
        ]
        grew = [
            int(np.sign(own - freedom[1][suspicion.agents[agent]])) if agent in suspicion.agents else 0
            for agent, own in enumerate(freedom[0])
        ]
        edits = list(outcome_edits(draft, suspicion, grew, task))
        if distance:
            task.budget.spend(20 * len(draft.game.states) ** 2)
            edits += move_edits(draft, suspicion, task)
        task.budget.spend(70 * len(edits))
        ranked = [edit for _, edit in sorted(edits, key=lambda each: -each[0])[:_EDITS_OF_A_DRAFT]]
        yield from (*ranked[:_EDITS_BEFORE_SEES], *late, *ranked[_EDITS_BEFORE_SEES:])


def _is_another_mistake(draft: Draft, edit: Edit) -> bool:
    """An edit of what was made up, or with the same cause, is a part of the first."""
    has_made_up = bool(draft.loose) or draft.has_new_rules
    return not has_made_up and any(cause is None or cause != edit.cause for cause, _ in draft.blamed)


def _is_plain(draft: Draft) -> bool:
    """Whether it can be trusted though some single edit was never tried."""
    return len(draft.mistakes) == 1 or all(each.kind == "payoff" for each in draft.mistakes)
