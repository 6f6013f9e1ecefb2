"""A history in words, in the game's own names. Text for people counts steps from 1."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from posg_envs.tables import NOTHING, WAIT, Tables

_MOST_CLAUSES = 12


def number(value: float, digits: int = 10) -> str:
    return f"{value + 0.0:.{digits}g}"


def joined(phrases: Iterable[str], last: str = " and ") -> str:
    """Such as "a, b and c"."""
    *earlier, final = [*phrases] or [""]
    return ", ".join(earlier) + last + final if earlier else final


def listed(labels: Iterable[str], last: str = ", ", empty: str = "none") -> str:
    return joined((f"`{label}`" for label in labels), last) or empty


def agent_word(tables: Tables, agent: int) -> str:
    """Its label, or its name where the label is empty or repeated."""
    label = tables.agent_labels[agent]
    return label if label and tables.agent_labels.count(label) == 1 else tables.agents[agent]


def action_word(tables: Tables, agent: int, action: int) -> str:
    return tables.action_labels[agent][action] or tables.actions[agent][action]


def by_name(tables: Tables, names: Sequence[Sequence[str]], numbers: Iterable[int]) -> dict[str, str]:
    """A joint action or observation, without the agents that wait or observe nothing."""
    chosen = zip(tables.agents, names, numbers, strict=True)
    return {agent: known[index] for agent, known, index in chosen if index >= 0}


def clause(agent: str, seen: bool, *names: str) -> str:
    """Such as "`guard` sees `tracks`" or "`guard` chooses `road`"."""
    return f"`{agent}` {'sees' if seen else 'chooses'} {listed(names)}"


def play_text(tables: Tables, steps: Iterable[tuple[Sequence[int], Sequence[int]]]) -> str:
    """A whole play. A step is the actions (WAIT where there was no choice), then the observations."""
    clauses = []
    for actions, observations in steps:
        choices = [
            clause(agent_word(tables, agent), False, action_word(tables, agent, action))
            for agent, action in enumerate(actions)
            if action != WAIT
        ]
        clauses += [" and ".join(choices)] if choices else []
        for agent, observation in enumerate(observations):
            if observation != NOTHING and (labels := tables.observation_labels[agent][observation]):
                clauses.append(clause(agent_word(tables, agent), True, *labels))
    if len(clauses) > _MOST_CLAUSES:
        clauses[_MOST_CLAUSES // 2 : -_MOST_CLAUSES // 2] = ["..."]
    return ", ".join(clauses) or "no one chooses or sees anything"


def _arrival(tables: Tables, agent: int, observation: int) -> str:
    """An information set that its author left without a label goes by a node of it."""
    if seen := ", ".join(tables.observation_labels[agent][observation]):
        return f"seeing `{seen}`"
    for outcomes in (tables.start, tables.outcomes):
        if len(states := outcomes.state[outcomes.observation[:, agent] == observation]):
            return f"reaching `{tables.states[states[0]]}`"
    return "getting the turn"


def _counted(event: str, times: int) -> list[str]:
    return [f"{event} {times} times"] if times > 2 else [event] * times


def when(
    tables: Tables, agent: int, turns: Sequence[tuple[int, int, int]], step: int, with_step: bool, most: int
) -> str:
    """Such as "after seeing `high`, choosing `raise`". `turns` are the agent's last, up to that of `step`.

    Of more than `most` events, the last half of that many are told.
    """
    events = []
    for observation, legal_set, action in turns:
        if observation != NOTHING:
            events.append(_arrival(tables, agent, observation))
        if action != WAIT and len(tables.legal_sets[agent][legal_set]) > 1:
            events.append(f"choosing `{action_word(tables, agent, action)}`")
    events = [told for event, run in groupby(events) for told in _counted(event, len(list(run)))]
    at = f"at step {step + 1}"
    if not events:
        return at if step else "at the start"
    if len(events) > most or len(turns) <= step:
        return f"{at}, last {', '.join(events[-most // 2 :])}"
    ends_in_silence = turns[-1][0] == NOTHING
    return f"{at + ', ' if with_step or ends_in_silence else ''}after {', '.join(events)}"
