"""Probe an agent on each transition, and hold what its choices imply against the world."""

from dataclasses import replace

import numpy as np

from posg_envs.tables import tables_behind
from posg_sim.base.errors import InputError
from posg_sim.certification.agents import Agent
from posg_sim.certification.cuts import best_evidence, mended_evidence
from posg_sim.certification.evidence import Evidence, from_game, from_simulator, resampled
from posg_sim.certification.probing import FAMILIES, asking_agent, asking_believer, find_switches
from posg_sim.certification.results import Certification
from posg_sim.certification.rows import rows_of
from posg_sim.certification.settings import Settings
from posg_sim.certification.simulators import Simulator
from posg_sim.comparison.structural.f1 import Structural, compare_structure
from posg_sim.comparison.structural.facts import NONE
from posg_sim.game.model import Game, expect_game
from posg_sim.mending.diagnosing import Diagnosis

SIMULATOR_SAMPLES = 10_000


def certify(
    model: Game,
    world: Game | Simulator | object,
    tries: int = 100,
    delta: float = 0.1,
    *,
    goals: str = "exact",
    samples: int | None = None,
    alpha: float = 0.05,
    seed: int = 0,
    agent: Agent | None = None,
) -> Certification:
    """Say of each of the model's transitions whether it can be relied on in the world.

    An agent chooses between goals of `tries` tries, from the family `goals` ("exact" or "threshold"). A
    transition is certified if its choices lose at most the share `delta` in the world, which puts the world's
    probability within an interval. The agent is a planner that believes the model, or any object whose
    `choose(a, b)` returns one of the two goals.

    The world is a game, one of our environments, or an object with `set_state(state)` and `step(actions)`.
    The last two are sampled, and so is a game if `samples` is given: that many times for each state and joint
    action. The chance that any verdict is then wrong is at most `alpha`.

    Raises `InputError` for a setting that cannot be used, or games with nothing in common.
    """
    settings, tables = Settings(tries, delta, goals, samples, alpha, seed), expect_game(model).tables
    if agent is not None and not callable(getattr(agent, "choose", None)):
        raise InputError(f"An agent needs a method choose(a, b), which a {type(agent).__name__} lacks.")
    if not isinstance(world, Game):
        settings = replace(settings, samples=settings.samples or SIMULATOR_SAMPLES)
    rules = world.tables if isinstance(world, Game) else tables_behind(world)
    if rules is not None:
        evidence = from_game(compare_structure(tables, rules))
        if settings.samples:
            evidence = resampled(evidence, settings.samples, settings.alpha, settings.seed)
        elif isinstance(world, Game):
            evidence = best_evidence(evidence, model, world)
    elif isinstance(world, Simulator) and settings.samples:
        evidence = from_simulator(world, rows_of(tables), settings.samples, settings.alpha)
    else:
        raise InputError(
            "The world must be a game from posg_sim.load or posg_sim.build, one of posg_sim's environments, "
            f"or an object with set_state(state) and step(actions), not a {type(world).__name__}."
        )
    _require_common_ground(evidence)
    return _probed(evidence, settings, agent, model)


def certify_matched(
    structural: Structural, model: Game, world: Game, diagnosis: Diagnosis | None = None
) -> Certification:
    """`certify` at its defaults, for games already compared. Having nothing in common is no error."""
    return _probed(best_evidence(from_game(structural), model, world, diagnosis), Settings(), None, model)


def certify_right(model: Game, world: Game) -> Certification:
    """A model that is proved right needs no structural match."""
    return _probed(mended_evidence(model, world, Diagnosis(True, True)), Settings(), None, model)


def _require_common_ground(evidence: Evidence) -> None:
    listing = evidence.listing
    model, world = listing.model, listing.world
    steps = (listing.row != model.start) & (listing.row != NONE)
    met = listing.paired & ((listing.other != NONE) | evidence.rules_known)
    if (model.start or world.start) and not (met & steps).any():
        known = evidence.rules_known
        advice = "`posg-sim evaluate` shows how they differ" if known else "Use the model's names"
        raise InputError(
            "The model and the world have nothing in common: no step of the model has a counterpart in the "
            f"world. {advice}."
        )


def _probed(
    evidence: Evidence, settings: Settings, agent: Agent | None, model: Game | None = None
) -> Certification:
    listing, family = evidence.listing, FAMILIES[settings.goals]
    paired = np.flatnonzero(listing.paired)
    if agent is None:
        ask = asking_believer(listing.believed[paired], family)
    else:
        ask = asking_agent(agent, [listing.transition(entry) for entry in paired.tolist()], family)
    switches = find_switches(ask, len(paired), settings.tries, family)
    intervals = np.zeros((3, len(listing)))
    intervals[:, paired] = family.interval(switches, settings.tries, settings.delta)
    return Certification(evidence, settings, intervals, model)
