import random

import pytest

import posg_sim
from posg_sim.certification.agents import CountingAgent
from posg_sim.certification.goals import OPENINGS, AnyOf, Chain, Eventually, Moment, Next, Now, Tries
from posg_sim.certification.planning import dynamics_of, plan_for
from posg_sim.certification.rows import rows_of
from tests.support.certification import planner, random_world


def achieves(goal, plan, dynamics, state, rng):
    arrival, progress = (state, frozenset()), goal.begun()
    while (arrival, progress) in plan.moves:
        action = plan.moves[arrival, progress]
        progress = goal.after(progress, Moment(arrival[0], dict(arrival[1]), action))
        if goal.achieved(progress):
            return True
        outcomes = dynamics.outcomes(arrival[0], action)
        (arrival,) = rng.choices(list(outcomes), list(outcomes.values()))
    return False


@pytest.mark.parametrize("successes", [range(1), range(2, 3), range(3, 4), range(2), range(2, 4)])
@pytest.mark.parametrize(
    ("game", "state", "resets"),
    [
        ("patrol", "fog", False),
        ("bluff", None, True),
        (random_world(3, states=4, actions=2, successors=4), "s0", False),
    ],
)
def test_the_closed_form_worth_is_that_of_planning_and_of_rolling_out(game, state, resets, successes):
    tables = (posg_sim.load(game) if isinstance(game, str) else game).tables
    dynamics, rows = dynamics_of(tables), rows_of(tables)
    outcome, p = next((at, p) for at, p in enumerate(rows.outcomes.probability) if 0.15 < p < 0.85)
    transition = rows.transition(outcome)
    goal = Tries(OPENINGS[0], transition, 3, successes)
    expanded, rng = goal.expanded(), random.Random(0)
    plan = plan_for(expanded, dynamics, state, resets)
    assert expanded.depth == goal.depth == 7
    assert plan.worth == pytest.approx(goal.worth(p), abs=1e-9)
    share = sum(achieves(expanded, plan, dynamics, state, rng) for _ in range(500)) / 500
    assert share == pytest.approx(goal.worth(p), abs=4 * (plan.worth * (1 - plan.worth) / 500) ** 0.5)


def at(state):
    return lambda moment: moment.state == state


@pytest.mark.parametrize(
    ("steps", "achieved"),
    [
        ([Now(at("x"))], True),
        ([Now(at("y"))], False),
        ([Next(at("y"))], True),
        ([Next(at("z"))], False),
        ([Eventually(at("x")), Next(at("y")), Now(at("y")), Next(at("x"))], True),
        ([Eventually(at("z"))], True),
        ([Eventually(at("x")), Next(at("z"))], False),  # a chain goes on from the first time
    ],
)
def test_what_the_steps_mean(steps, achieved):
    goal = AnyOf((Chain(tuple(steps)),))
    progress = goal.begun()
    for state in "xyxz":
        progress = goal.after(progress, Moment(state, {}, {}))
    assert goal.achieved(progress) == achieved


def test_a_planner_chooses_between_any_goals_by_planning():
    believer = planner(posg_sim.load("patrol"))
    fog, clear = (
        AnyOf((Chain((Now(lambda moment: moment.action == {}), Next(at(state)))),))
        for state in ("fog", "clear")
    )
    assert believer.choose(fog, clear) is believer.choose(clear, fog) is clear


@pytest.mark.parametrize("goals", ["exact", "threshold"])
def test_the_planner_as_a_black_box_answers_as_the_built_in_one(goals):
    model = posg_sim.load("patrol")
    plain = posg_sim.certify(model, model, goals=goals, tries=40)
    assert (
        posg_sim.certify(model, model, goals=goals, tries=40, agent=planner(model)).transitions
        == plain.transitions
    )


def test_what_is_certified_of_a_counting_agent_is_more_accurate_than_the_rest():
    world = random_world(0)
    result = posg_sim.certify(world, world, agent=CountingAgent().explore(world, 4000))
    errors = {"certified": [], "refuted": []}
    for entry in result.transitions:
        errors[entry.status].append(abs(entry.estimate - entry.world))
    assert 50 < len(errors["certified"]) < len(errors["refuted"])
    assert sum(errors["certified"]) / len(errors["certified"]) < 0.015
    assert sum(errors["refuted"]) / len(errors["refuted"]) > 0.04


def test_a_counting_agent_believes_what_it_is_shown():
    game, agent = posg_sim.load("bluff"), CountingAgent()
    for card in ["high"] * 3 + ["low"]:
        agent.observe(None, {}, card, {"bettor": card})
    estimates = [entry.estimate for entry in posg_sim.certify(game, game, agent=agent).transitions[:3]]
    assert estimates == pytest.approx([0.75, 0.25, 0], abs=0.006)
