"""The bounds that a search begins with: blind policies below, and the fast informed bound above."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from posg_solvers.compiling import lean_kernel
from posg_solvers.dynamic.model import Floats, Indices
from posg_solvers.dynamic.responses import Question, answers
from posg_solvers.dynamic.returns import for_ever
from posg_solvers.planning.pomdp import END, Pomdp, Problem

_MOST_BLIND = 8
_MOST_SWEEPS, _SWEEP_WORK = 1000, 5e8


class FirstBounds(NamedTuple):
    """Blind policy `k` always takes the legal action at place `k`, or the last if there are fewer."""

    blind: Floats  # (layers' situations, blind policies) exact values
    informed: (
        Floats  # (layers' options,) for someone who is told each situation a step late (Hauskrecht 2000)
    )


class _Sums(NamedTuple):
    """Of the option in hand."""

    values: Floats  # (signals, actions)
    actions: Indices  # (signals,) 0 unless the option gives the signal
    given: Indices  # the signals that it gives


def first_bounds(problem: Problem) -> FirstBounds:
    pomdp, last = problem.pomdp, problem.pomdp.layers[-1]
    widest = int(np.diff(pomdp.first_option).max())
    bounds = FirstBounds(
        np.zeros((last["situations"] + last["end"], min(widest, _MOST_BLIND))),
        np.zeros(last["options"] + pomdp.first_option[last["end"]]),
    )
    signals, count = len(pomdp.support), len(pomdp.layers)
    sums = _Sums(np.zeros((signals, widest)), np.zeros(signals, np.int64), np.zeros(signals, np.int64))
    if last["next"] != END:
        count -= 1
        _fill_endless_layer(problem, bounds)
        entries = np.diff(pomdp.first_entry)[pomdp.draw].sum()
        # From above, so the bound holds wherever the sweeps stop.
        for _ in range(min(_MOST_SWEEPS, 1 + int(_SWEEP_WORK / (widest * entries)))):
            if not _sweep(pomdp, bounds, count, sums):
                break
    for layer in reversed(range(count)):
        _sweep(pomdp, bounds, layer, sums)
    return bounds


def _fill_endless_layer(problem: Problem, bounds: FirstBounds) -> None:
    pomdp, last = problem.pomdp, problem.pomdp.layers[-1]
    settled = [
        own and replace(own, play=own.play[-1:], first_step=own.first_step[:1])
        for own in problem.chain.controllers
    ]
    chain, own = replace(problem.chain, controllers=settled), problem.original[last["begin"] - 1 :]
    weight, final = reduce(np.multiply, chain.shares(0)), np.zeros(len(chain.state), np.int64)
    final[problem.original] = np.diff(pomdp.first_option)[1:] - 1
    for place in range(bounds.blind.shape[1]):
        taken = weight * (problem.action == np.minimum(place, final[chain.row_situation]))
        reward = np.bincount(chain.row_situation, taken * problem.reward, len(chain.state))
        bounds.blind[-len(own) :, place] = for_ever(chain, taken, reward.astype(np.float64))[own]
    seeing = answers(chain, [Question(problem.reward, problem.action, range(len(settled)))])[own, 0]
    by_option = np.repeat(seeing, final[own] + 1)
    bounds.informed[-len(by_option) :] = by_option


@lean_kernel
def _sweep(pomdp: Pomdp, bounds: FirstBounds, number: int, sums: _Sums) -> bool:
    """Fills a layer from the next. Says whether the informed bound moved."""
    layer, moved = pomdp.layers[number], False
    later, reward, goes_on = pomdp.layers[layer.next], pomdp.reward[layer.stage], layer.next != END
    shares, chance = pomdp.share[layer.stage], pomdp.probability[layer.stage]
    for situation in range(layer.begin, layer.end):
        first, end = pomdp.first_option[situation], pomdp.first_option[situation + 1]
        for option in range(first, end):
            total, count = 0.0, 0
            for link in range(pomdp.first_link[option], pomdp.first_link[option + 1] * goes_on):
                draw = pomdp.draw[link]
                for entry in range(pomdp.first_entry[draw], pomdp.first_entry[draw + 1]):
                    arrival, weight = np.uint64(pomdp.arrival[np.uint64(entry)]), shares[link] * chance[entry]
                    reached, signal = pomdp.situation[arrival], np.uint64(pomdp.signal[arrival])
                    if not sums.actions[signal]:
                        sums.actions[signal] = pomdp.first_option[reached + 1] - pomdp.first_option[reached]
                        sums.given[count], count = signal, count + 1
                    values = bounds.informed[later.options + pomdp.first_option[reached] :]
                    for action in range(sums.actions[signal]):
                        sums.values[signal, action] += weight * values[action]
            for given in sums.given[:count]:
                best = -np.inf
                for action in range(sums.actions[given]):
                    best, sums.values[given, action] = max(best, sums.values[given, action]), 0.0
                total, sums.actions[given] = total + best, 0
            total = reward[option] + layer.discount * total
            moved |= abs(total - bounds.informed[layer.options + option]) > 1e-12 * abs(total)
            bounds.informed[layer.options + option] = total
        for place in range(bounds.blind.shape[1] * (layer.next != number)):
            option, total = min(first + place, end - 1), 0.0
            for link in range(pomdp.first_link[option], pomdp.first_link[option + 1] * goes_on):
                draw = pomdp.draw[link]
                for entry in range(pomdp.first_entry[draw], pomdp.first_entry[draw + 1]):
                    reached = pomdp.situation[pomdp.arrival[entry]]
                    total += shares[link] * chance[entry] * bounds.blind[later.situations + reached, place]
            bounds.blind[layer.situations + situation, place] = reward[option] + layer.discount * total
    return moved
