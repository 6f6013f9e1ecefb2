"""What the generator is told. It sees a description and the audit, never a reference or a claim.

The recorded generations answer this very text, and a test holds them to it.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from posg_sim.base.errors import Finding

Language: TypeAlias = Literal["yaml", "python"]

_MOST_FINDINGS = 20

EXAMPLE = """\
horizon: 2
agents:
  baker: {actions: [bake, rest], observations: [warm, cold]}
  driver: {actions: [collect, skip], sees: [baker]}
states: [warm_oven, cold_oven, good_bread, bad_bread, closed]
terminal: [closed]
start:
  - {p: 2/3, state: warm_oven, observe: {baker: warm}}
  - {p: 1/3, state: cold_oven, observe: {baker: cold}}
moves:
  warm_oven: [baker]
  cold_oven: [baker]
  good_bread: [driver]
  bad_bread: [driver]
rules:
  - {actions: {baker: rest}, next: closed}
  - {state: warm_oven, next: good_bread, reward: {baker: -1}}
  - state: cold_oven
    reward: {baker: -1}
    outcomes:
      - {p: 0.4, next: good_bread}
      - {p: 0.6, next: bad_bread}
  - {actions: {driver: skip}, next: closed}
  - {state: good_bread, next: closed, reward: {baker: 5, driver: 2}}
  - {state: bad_bread, next: closed, reward: {driver: -3}}
"""

_BAKERY = """\
Example. A baker alone knows whether the oven is warm (2 in 3) or cold, and may rest, which ends the day, or \
bake at a cost of 1. A warm oven gives good bread; a cold one does so with chance 0.4. A driver, who sees \
what the baker did but not the bread, may skip or collect. Collecting good bread pays the baker 5 and the \
driver 2; collecting bad bread costs the driver 3."""

# For any prompt that asks for a game, or for statements about one.
GAME_FORMAT = f"""\
A game is one YAML document with these keys and no others.
- horizon: the most steps that are played.
- discount (optional, default 1): the reward of step t, counted from 0, is weighted by discount^t.
- agents: for each agent, its `actions`; optionally its `observations`, and `sees`, the agents whose \
actions it is shown after every step.
- states: the name of every state. There are no variables or formulas.
- terminal (optional): states in which play ends. Nobody moves in them.
- start: a list of entries with `state`, and optionally `p` and `observe`.
- moves (optional): for a state, who moves there: a list of agents, or a mapping from agents to the \
actions that are legal there. The others wait. An empty list is a step of chance alone. In a state that is \
not listed, every agent moves and has all its actions.
- rules: a list of entries with `state`, `actions`, `next`, `observe`, `reward` and `outcomes`, all optional.

In a step, the agents who move choose at the same time, and the first rule that matches applies. A rule's \
`state`, and each agent's entry in its `actions`, is a name or a list of names; what is left out matches \
anything. A rule that names an agent's action does not match while that agent waits. Every reachable state \
and legal joint action needs a rule. `next` is the next state (default: the same one), `observe` maps \
agents to one observation each (default: none), and `reward` maps agents to numbers (default: 0). For \
chance, give `outcomes`: entries with `p`, `next`, `observe` and `reward`, which default to the rule's. A \
noisy observation is a distribution, such as `observe: {{baker: {{warm: 0.9, cold: 0.1}}}}`. Probabilities \
sum to 1, and a number may be a fraction. Declare every name that you use. An agent's payoff is the sum of \
its rewards.

An agent knows the rules, the number of steps played, its own past actions and observations, and which \
actions were legal for it. It knows nothing else: not the state, not its rewards, and not another agent's \
action unless it `sees` that agent or an observation tells it.

{_BAKERY}

```yaml
{EXAMPLE}```"""

AS_JSON = "\nThis time, write the game as one JSON object with the same keys, and without a code block.\n"


PROGRAM_EXAMPLE = """\
from collections import namedtuple

State = namedtuple("State", "turn item")

horizon = 2
agents = {"baker": ["bake", "rest"], "driver": ["collect", "skip"]}
sees = {"driver": ["baker"]}
start = [
    {"p": 2 / 3, "state": State("baker", "warm_oven"), "observe": {"baker": "warm"}},
    {"p": 1 / 3, "state": State("baker", "cold_oven"), "observe": {"baker": "cold"}},
]


def terminal(state):
    return state == "closed"


def moves(state):
    return [state.turn]


def step(state, actions):
    if actions.get("baker") == "bake":
        good = 1 if state.item == "warm_oven" else 0.4
        return [
            {"p": p, "next": State("driver", bread), "reward": {"baker": -1}}
            for bread, p in [("good_bread", good), ("bad_bread", 1 - good)]
        ]
    if actions.get("driver") == "collect":
        reward = {"baker": 5, "driver": 2} if state.item == "good_bread" else {"driver": -3}
        return {"next": "closed", "reward": reward}
    return {"next": "closed"}
"""

PROGRAM_FORMAT = f"""\
A game is one Python program that defines these names at its top level, and uses them for nothing else.
- horizon: the most steps that are played, a whole number. Play stops by itself once that step is paid.
- discount (optional, default 1): the reward of step t, counted from 0, is weighted by discount^t.
- agents: a dict from each agent's name to a list of all the actions that it ever has.
- sees (optional): a dict from an agent to a list of the agents whose actions it is shown after every step.
- start: a list of the ways to begin, each a dict with "state", and optionally "p" and "observe". It takes \
no step.
- terminal(state) (optional): whether play ends in this state. Nobody moves in it, and it pays nothing \
itself.
- moves(state) (optional): who moves in this state: a list of agents, who then have all their actions, or a \
dict from agents to non-empty lists of their legal actions. The others wait. With nobody listed, the step is \
one of chance alone. Without this function, every agent moves in every step and has all its actions.
- step(state, actions): what follows. `actions` is a dict from each agent who moves to its action, and has \
no key for one who waits. Return one outcome, or a list of all the outcomes that chance can give.
- name, description (optional): strings. Do not define `parameters` or `constraints`.

In a step, the agents who move choose at the same time, and one outcome is drawn. An outcome is a dict with \
any of these keys: "p", its probability; "next", the next state (default: the same one); "observe", a dict \
from agents to one observation each (default, or None: no observation); and "reward", a dict from agents to \
numbers (default: 0). Agents who wait can observe and be paid too. In a list, either every entry has "p" and \
they sum to 1, or none has and all are equally likely. A noisy observation is a dict from observations to \
probabilities, such as `"observe": {{"baker": {{"warm": 0.9, "cold": 0.1}}}}`, and is drawn independently of \
all else; noise that is shared belongs in the outcomes. An agent's payoff is the sum of its rewards.

States, actions and observations are hashable values: strings, numbers, tuples, frozensets, namedtuples or \
frozen dataclasses, with no list, dict or set inside. Equal values are the same one. To tell an agent \
several things in one step, use a tuple. States and observations need no declaring: `step` is called for \
every state that can be reached and every legal joint action. So keep states few, at most some thousands. \
Hold in a state only what the rules need later, and leave the number of the step out unless a rule depends \
on it.

An agent knows the rules, the number of steps played, its own past actions and observations (and in which \
steps it had none), and which actions were legal for it in each step, the present one included. It forgets \
none of this, and knows nothing else: not the state, not its rewards, and not another agent's action unless \
it `sees` that agent or an observation tells it.

The functions must depend on their arguments alone, and change nothing. The program runs in a small \
interpreter, for a few seconds. Import only from math, itertools, functools, collections (namedtuple, \
Counter, defaultdict, deque), dataclasses (dataclass, field) and copy. There is no random, fractions, enum, \
operator, numpy, typing.NamedTuple or dataclasses.replace, and there are no files. `yield`, `del`, \
`callable`, decorators on methods, subclasses of built-in types, and dataclass(order=True) or (slots=True) \
do not work. \
A generator expression is evaluated whole, as a list.

{_BAKERY}

```python
{PROGRAM_EXAMPLE}```"""


def game_prompt(description: str, language: Language = "yaml") -> str:
    """The description comes last, so that a server can reuse its work on the rest."""
    return f"""\
Write the situation at the end of this message as a finite, partially observable stochastic game.

{PROGRAM_FORMAT if language == "python" else GAME_FORMAT}

Keep the description's own names for agents, actions and observations. Follow its numbers, its order of \
moves and who sees what exactly. Where it gives no number, choose one that fits all that it says. Reply \
with the game alone, in one code block.

The situation:

{description.strip()}
"""


def repair_prompt(findings: Sequence[Finding]) -> str:
    errors = [finding for finding in findings if finding.severity == "error"]
    lines = [f"- {error.where}: {error.message}" for error in errors[:_MOST_FINDINGS]]
    if len(errors) > _MOST_FINDINGS:
        lines.append(f"- and {len(errors) - _MOST_FINDINGS} more")
    listing = "\n".join(lines)
    return (
        f"That game is not valid:\n\n{listing}\n\n"
        "Mend these faults, keeping to the situation. Reply with the whole game alone, in one code block.\n"
    )
