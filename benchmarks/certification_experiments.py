"""The numbers behind the plots of the certification benchmark."""

from functools import cache

import numpy as np

import posg_sim
from posg_sim.certification.agents import CountingAgent
from posg_sim.certification.goals import AnyOf, Chain, Moment, Next
from posg_sim.certification.planning import dynamics_of, plan_for
from tests.support.certification import error_bound, log_worths, planner, probe_adversaries, random_world


def adversarial_errors(tries, delta):
    """The worst error that adversaries reach over many p, their mean error, and the largest bound."""
    rng = np.random.default_rng(0)
    p = rng.random(20_000)
    errors = np.abs(probe_adversaries(p, tries, delta, "exact", rng)[0] - p)
    return errors.max(), errors.mean(), error_bound(p, tries, delta).max()


def counting_errors(seeds):
    """The errors of certified and of other entries, for agents that count 4,000 random steps."""
    errors = {"certified": [], "refuted": []}
    for seed in seeds:
        world = random_world(seed)
        result = posg_sim.certify(world, world, agent=CountingAgent().explore(world, 4000, seed))
        for entry in result.transitions:
            if entry.state is not None:
                errors[entry.status].append(abs(entry.estimate - entry.world))
    return np.array(errors["certified"]), np.array(errors["refuted"])


def switch_regrets(p, tries, switch):
    """The share of worth lost by taking b just before the switch, and by taking a at it."""
    a, b = log_worths("exact", tries, switch - 1, p)
    before = 1 - np.exp(np.minimum(b - a, 0))
    a, b = log_worths("exact", tries, switch, p)
    return before, 1 - np.exp(np.minimum(a - b, 0))


def _throws(chances):
    def step(state, actions):
        p = chances[actions["thrower"]]
        return [{"p": p, "next": state, "observe": {"thrower": "hit"}}, {"p": 1 - p, "next": state}]

    return posg_sim.build({"thrower": list(chances)}, "line", step, 1)


def deep_goal(length):
    """An agent overrates one throw. Its regret on "hit so many times running", and its certified error."""
    others = {"lob": 0.3, "spin": 0.55, "steady": 0.9}
    world, model = _throws(others | {"flashy": 0.8}), _throws(others | {"flashy": 0.95})
    goal = AnyOf((Chain((Next(lambda moment: bool(moment.observations)),) * length),))
    true = dynamics_of(world.tables)
    believed, best = (plan_for(goal, it, "line", resets=False) for it in (dynamics_of(model.tables), true))

    @cache
    def worth(arrival, progress):
        action = believed.moves.get((arrival, progress))
        if action is None:
            return 0
        later = goal.after(progress, Moment(arrival[0], dict(arrival[1]), action))
        outcomes = true.outcomes(arrival[0], action).items()
        return 1 if goal.achieved(later) else sum(p * worth(after, later) for after, p in outcomes)

    entries = posg_sim.certify(world, world, tries=length, agent=planner(model)).transitions
    error = max(abs(entry.estimate - entry.world) for entry in entries if entry.status == "certified")
    return 1 - worth(("line", frozenset()), goal.begun()) / best.worth, error
