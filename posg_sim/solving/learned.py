"""A learner's policy: a function of an environment's observation and mask."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from posg_envs.encoding import Encoding, Mask, Memory, Observation
from posg_envs.tables import NOTHING, WAIT, Tables
from posg_sim.base.arrays import Floats, Indices
from posg_sim.base.errors import InputError, LimitError
from posg_sim.base.limits import Limit
from posg_sim.extensive.infosets import InformationSets
from posg_sim.solving.games import check_max_steps, truncated
from posg_sim.solving.minds import Memories, Mind, Told, told_in
from posg_solvers.sequence_form.form import Vector

Learned: TypeAlias = Callable[[Any, Mask], ArrayLike]
"""From an observation and its mask to one probability for each action."""

OBSERVED_VALUES = Limit("OBSERVED_VALUES", 250_000_000, "numbers in one step's observations")
_SUM_TOLERANCE = 1e-2  # what a softmax in half precision needs
_ILLEGAL_TOLERANCE = 1e-6
_MOST_AT_ONCE = 4_000_000  # numbers in one batch of observations


@dataclass(frozen=True, eq=False)
class Observed:
    """How functions are asked, and the game as far as it is played."""

    encoding: Encoding
    batched: bool
    tables: Tables

    @classmethod
    def of(
        cls,
        tables: Tables,
        *,
        observation: Memory = "history",
        pad: bool = False,
        with_mask: bool = False,
        max_steps: int | None = None,
        batched: bool = False,
    ) -> "Observed":
        """The options are those of the environment in which the functions learned."""
        encoding = encoding_of(tables, observation, pad, with_mask, episodes=0, max_steps=max_steps)
        return cls(encoding, batched, truncated(tables, encoding.max_steps))


class FunctionMind(Mind):
    """A memory is the observation, but for the clock of a lone block."""

    def __init__(self, function: Learned, observed: Observed, agent: int) -> None:
        super().__init__(observed.tables, agent)
        self._function, self._encoding, self._batched = function, observed.encoding, observed.batched
        encoding, legal_sets = observed.encoding, range(len(self.legal))
        _check_size(encoding, 1)
        self.width = encoding.sizes[agent]
        self.most_at_once = max(_MOST_AT_ONCE // self.width, 1)
        self._masks = np.array([encoding.mask(agent, legal_set) for legal_set in legal_sets])

    def blank(self, episodes: int) -> Memories:
        return np.zeros((episodes, self.width), np.uint8)

    def after(self, memories: Memories, told: Told) -> Memories:
        encoding, episode = self._encoding, np.arange(len(memories))
        block = encoding.blocks[self.agent]
        if not encoding.remembers:
            memories[:] = 0
        start = told.step * block.width * encoding.remembers
        memories[episode, start] = 1
        memories[episode, start + (told.action != WAIT) * (block.action + told.action)] = 1
        memories[episode, start + (told.observation != NOTHING) * (block.observation + told.observation)] = 1
        owner, action = (self.legal[told.legal_set] & (told.legal_set > 0)[:, None]).nonzero()
        memories[owner, start[owner] + block.legal + action] = 1
        if encoding.pad:
            memories[episode, start + block.identity + self.agent] = 1
        return memories

    def _choose(self, memories: Memories, step: Indices, legal_set: Indices) -> Floats:
        encoding, name = self._encoding, self.tables.agents[self.agent]
        features, masks = memories.astype(np.float32), self._masks[legal_set]
        if not encoding.remembers:
            features[:, 0] = step / encoding.horizon
        if self._batched:
            chances = _ask_batch(self._function, encoding.packed(features, masks), masks, name, step + 1)
        else:
            chances, first_asked = np.empty(masks.shape), dict[tuple[int, bytes], int]()
            for row, (at, mask) in enumerate(zip(step.tolist(), masks, strict=True)):
                if (alike := first_asked.setdefault((at, memories[row].tobytes()), row)) < row:
                    chances[row] = chances[alike]
                else:
                    chances[row] = ask(
                        self._function, encoding.packed(features[row], mask), mask, name, at + 1
                    )
        return chances[:, : self.legal.shape[1]]

    def behaviour(self, own: InformationSets) -> Vector:
        """Asks once at each information set."""
        histories, shares = own.histories, [np.ones(1)]
        every = told_in(own, self)
        for begin in range(0, own.tree.infosets, self.most_at_once):
            at = histories.of_infoset[begin : begin + self.most_at_once]
            told = every.take(at)
            memories, rows = self.after(self.blank(len(at)), told), np.arange(len(at))
            while self._encoding.remembers and (longer := histories.parent[at] >= 0).any():
                rows, at = rows[longer], histories.parent[at[longer]]
                memories[rows] = self.after(memories[rows], every.take(at))
            shares.append(self.chances(memories, told)[self.legal[told.legal_set]])
        return np.concatenate(shares)


def encoding_of(
    tables: Tables,
    observation: Memory,
    pad: bool,
    with_mask: bool,
    episodes: int = 1,
    max_steps: int | None = None,
) -> Encoding:
    """A user's observation options, checked."""
    if observation not in get_args(Memory):
        raise InputError(f"observation must be 'history' or 'latest', not {observation!r}.")
    check_max_steps(max_steps)
    encoding = Encoding(tables, observation, pad, with_mask, max_steps and int(max_steps))
    if episodes:
        _check_size(encoding, episodes)
    return encoding


def _check_size(encoding: Encoding, episodes: int) -> None:
    if (values := episodes * sum(encoding.sizes)) > OBSERVED_VALUES.value:
        advice = " With observation='latest' the size does not grow with the horizon." * encoding.remembers
        raise LimitError(f"This needs {values:,}: {OBSERVED_VALUES.explain()}.{advice}")


def ask(function: Learned, observation: Observation, mask: Mask, agent: str, step: int) -> Vector:
    """The function's probabilities, checked: they sum to 1 and are 0 on illegal actions."""
    place = f"The policy for agent {agent!r}, at step {step},"
    probabilities = _answer(function, observation, mask, place)
    if fault := _fault(probabilities, mask):
        raise InputError(f"{place} {fault}")
    legal: Vector = probabilities.ravel() * mask
    return legal / float(legal.sum())


def _ask_batch(
    function: Learned, observations: Observation, masks: Mask, agent: str, steps: Indices
) -> Floats:
    place = f"The policy for agent {agent!r}, asked about a batch,"
    given = _answer(function, observations, masks, place)
    if given.shape != masks.shape:
        raise InputError(f"{place} gave shape {given.shape}. It must give the masks' shape, {masks.shape}.")
    legal: Floats = given * masks
    sound = (given.min(axis=1) >= 0) & (np.abs(given.sum(axis=1) - 1) <= _SUM_TOLERANCE)
    for row in np.flatnonzero(~(sound & ((given - legal).sum(axis=1) <= _ILLEGAL_TOLERANCE))):
        if fault := _fault(given[row], masks[row]):
            raise InputError(f"The policy for agent {agent!r}, at step {steps[row]}, {fault}")
    legal /= legal.sum(axis=1, keepdims=True)
    return legal


def _answer(function: Learned, observation: Observation, mask: Mask, place: str) -> Floats:
    try:
        answer = function(observation, mask.copy())
    except Exception as error:
        error.add_note(f"{place} failed. Are observation, pad and with_mask as they were in training?")
        raise
    try:
        return np.array(answer, np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{place} gave a {type(answer).__name__}, not an array of numbers: {error}"
        ) from None


def _fault(probabilities: Vector, mask: Mask) -> str | None:
    if probabilities.shape not in (mask.shape, (1, *mask.shape)):
        gave = f"shape {probabilities.shape}" if probabilities.ndim else "one value"
        return f"gave {gave}. It must give a probability for each of the {len(mask)} actions."
    flat = probabilities.ravel()
    if not (flat.min() >= 0 and abs(flat.sum() - 1) <= _SUM_TOLERANCE):
        return f"gave {flat}. Probabilities are at least 0 and sum to 1: logits need a softmax first."
    if flat[mask == 0].sum() > _ILLEGAL_TOLERANCE:
        return (
            f"gave {flat}, but the mask is {mask}. Multiply by the mask and rescale; or, for a learner that "
            "ignores masks, move the illegal share to the first legal action, as the environments do."
        )
    return None
