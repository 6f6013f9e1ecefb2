"""Games with mistakes of a known kind at known lines, and references that are cut differently."""

import random
import re
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

import posg_sim
from posg_sim.comparison.equivalence.levels import is_right
from posg_sim.extensive.form import extensive_form
from posg_sim.formats.gambit.writing import efg_text
from posg_sim.formats.native.yaml_tree import parse_yaml
from posg_sim.formats.reading import game_from_text
from posg_sim.game.retiming import retimed, spec_data
from posg_sim.mending.records import KINDS
from posg_sim.suite.loading import bundled_games
from tests.support import rewrites
from tests.support.games import game_of, random_game

KNOWLEDGE = ("knows_too_much", "knows_too_little")
MOST_TERMINALS = 400
CUTS = [cut for cut in rewrites.REWRITES if cut not in (rewrites.rescaled, rewrites.longer_horizon)]


@dataclass
class Case:
    source: str
    kind: str  # of the first mistake
    text: str
    candidate: posg_sim.Game
    reference: posg_sim.Game  # with the candidate's names
    renamed: posg_sim.Game
    faults: list[tuple[tuple[str, ...], set[int]]]  # the kinds that would be right, and the lines


def long_form(game):
    tables = game.tables

    def drawn(outcomes, n):
        seen = zip(tables.agents, tables.observations, outcomes.observation[n].tolist(), strict=True)
        return {"p": outcomes.probability.item(n), "observe": {a: names[o] for a, names, o in seen if o >= 0}}

    def named(numbers):
        return {
            a: names[n] for a, names, n in zip(tables.agents, tables.actions, numbers, strict=True) if n >= 0
        }

    moves, rules = {}, []
    for state, name in enumerate(tables.states):
        legal = {
            a: [tables.actions[n][own] for own in tables.legal(state, n)] for n, a in enumerate(tables.agents)
        }
        moves[name] = {agent: actions for agent, actions in legal.items() if actions}
        for row, joint in tables.rows(state):
            outcomes = [
                drawn(tables.outcomes, n)
                | {"next": tables.states[tables.outcomes.state[n]]}
                | {"reward": dict(zip(tables.agents, tables.outcomes.reward[n].tolist(), strict=True))}
                for n in tables.outcomes_of(row)
            ]
            rules.append({"state": name, "actions": named(joint), "outcomes": outcomes})
    declared = zip(tables.agents, tables.actions, tables.observations, strict=True)
    start = tables.start
    return {
        "horizon": game.horizon,
        "discount": game.discount,
        "agents": {
            a: {"actions": list(own), "observations": list(seen) or ["none"]} for a, own, seen in declared
        },
        "terminal": list(game.spec.terminal),
        "start": [drawn(start, n) | {"state": tables.states[start.state[n]]} for n in range(len(start))],
        "moves": moves,
        "rules": rules,
    }


@cache
def _bundled(name):
    """At a horizon that keeps it small."""
    game = posg_sim.load(name)
    game = (
        retimed(game, min(game.horizon, 4 if game.spec.terminal else 2), None) if game.horizon > 2 else game
    )
    return game if _is_small(game) else retimed(game, 2, None)


def _is_small(game):
    return extensive_form(game.tables).form.entries <= MOST_TERMINALS


def _outcomes(data):
    return [
        (("rules", r, "outcomes", n), rule, outcome)
        for r, rule in enumerate(data["rules"])
        for n, outcome in enumerate(rule["outcomes"])
    ]


# Each changes the data and gives the places at fault. An IndexError says that it does not apply.
def _payoff(data, rng):
    agent = rng.choice(list(data["agents"]))
    parts = [(("rules", r), rule) for r, rule in enumerate(data["rules"])]
    parts += [(place, outcome) for place, _, outcome in _outcomes(data)]
    place, part = rng.choice([each for each in parts if agent in each[1]["reward"]])
    part["reward"][agent] += rng.choice([-3, -1, 1, 2, 10])
    return [(*place, "reward", agent)]


def _probability(data, rng):
    lists = [
        (("start",), data["start"]),
        *((("rules", r, "outcomes"), rule["outcomes"]) for r, rule in enumerate(data["rules"])),
    ]
    options = [(place, [(entry, "p") for entry in entries]) for place, entries in lists]
    options += [(place, [(seen, name) for name in seen]) for place, _, seen in _observations(data)]
    place, entries = rng.choice([each for each in options if len(each[1]) > 1])
    (giver, given), (taker, taken) = rng.sample(entries, 2)
    moved = giver[given] * rng.choice([0.25, 0.5, 0.75])
    giver[given] -= moved
    taker[taken] += moved
    return [place]


def _parts(data):
    starts = [(("start", n), entry) for n, entry in enumerate(data["start"])]
    rules = [(("rules", r), rule) for r, rule in enumerate(data["rules"])]
    return starts + rules + [(place, outcome) for place, _, outcome in _outcomes(data)]


def _observations(data):
    return [
        ((*place, "observe", a), part, seen)
        for place, part in _parts(data)
        for a, seen in part["observe"].items()
    ]


def _transition(data, rng):
    place, part = rng.choice([each for each in _parts(data) if each[1].get("next")])
    part["next"] = rng.choice([state for state in data["states"] if state != part["next"]])
    return [(*place, "next")]


def _knows_too_much(data, rng):
    agent = rng.choice(list(data["agents"]))
    declared = data["agents"][agent]
    if rng.random() < 0.5:
        declared["sees"].append(
            rng.choice([a for a in data["agents"] if a not in (agent, *declared["sees"])])
        )
        return [("agents", agent, "sees")]
    place, part = rng.choice(
        [each for each in _parts(data) if agent not in each[1]["observe"] and "p" in each[1]]
    )
    declared["observations"].append("leak")
    part["observe"][agent] = {"leak": 1}
    return [(*place, "observe", agent)]


def _knows_too_little(data, rng):
    watchers = [agent for agent, declared in data["agents"].items() if declared["sees"]]
    if watchers and rng.random() < 0.7:
        data["agents"][agent := rng.choice(watchers)]["sees"].pop()
        return [("agents", agent, "sees")]
    place, part, _ = rng.choice(_observations(data))
    del part["observe"][place[-1]]
    return [place[:-2]]


def _actions(data, rng):
    agent = rng.choice(list(data["agents"]))
    actions = data["agents"][agent]["actions"]
    action, how = rng.choice(actions), rng.choice(["illegal", "missing", "extra"])
    listing = [state for state, movers in data["moves"].items() if action in movers.get(agent, ())]
    if how == "illegal":
        state = rng.choice([state for state in listing if len(data["moves"][state][agent]) > 1])
        data["moves"][state][agent].remove(action)
        return [("moves", state)]
    for own in [actions, *(data["moves"][state][agent] for state in listing)]:
        own.remove(action) if how == "missing" else own.append("invented")
    for rule in list(data["rules"]):
        if action in (own := rule["actions"].get(agent, ())):
            own.remove(action) if how == "missing" else own.append("invented")
            if not own:
                data["rules"].remove(rule)
    return [("agents", agent, "actions"), *(("moves", state) for state in listing)]


def _horizon(data, rng):
    data["horizon"] += rng.choice([-1, 1])
    return [("horizon",)]


def _discount(data, rng):
    data["discount"] = rng.choice([0.5, 0.8, 0.95, 1])
    return [("discount",)]


def _agents(data, rng):
    data["agents"]["outsider"] = {"actions": ["nod", "frown"], "observations": [], "sees": []}
    for state in {entry["state"] for entry in data["start"]} & set(data["moves"]):
        data["moves"][state]["outsider"] = ["nod", "frown"]
    return [("agents", "outsider")]


_SLIPS = dict(
    zip(
        KINDS,
        (
            _agents,
            _horizon,
            _actions,
            _transition,
            _knows_too_much,
            _knows_too_little,
            _probability,
            _discount,
            _payoff,
        ),
        strict=True,
    )
)


def _as_text(data):
    def lean(value, key=None):
        if isinstance(value, dict):
            if key == "observe":
                return {a: next(iter(seen)) if len(seen) == 1 else lean(seen) for a, seen in value.items()}
            return {k: lean(v, k) for k, v in value.items() if key == "moves" or v not in (None, "", [], {})}
        if isinstance(value, list):
            return [lean(item) for item in value]
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return "# A comment to keep\n" + yaml.safe_dump(lean(data), default_flow_style=None, sort_keys=False)


def _in_rules(game, kinds, rng):
    data = _unshared(spec_data(game)) | {"description": ""}
    places = [_SLIPS[kind](data, rng) for kind in kinds]
    document = parse_yaml(text := _as_text(data))
    return text, [{line for place in own for line in document.lines_of(place)} for own in places]


def _unshared(value):
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value


_NODE = re.compile(r'([pc]) "[^"]*" (\d+(?: \d+)?) "[^"]*" \{ (.*) \}')


def _subtree_end(lines, index):
    pending = 1
    while pending:
        node = _NODE.match(lines[index])
        pending, index = pending - 1 + (node[3].count('"') // 2 if node else 0), index + 1
    return index


def _in_tree(game, kinds, rng):
    """One mistake in the game as an .efg file, which has one node a line."""
    (kind,), lines = kinds, [line.strip() for line in efg_text(game).split("\n")]

    def nodes(start):
        return [n for n, line in enumerate(lines) if n and line.startswith(start)]

    def leaf(amounts):
        return f't "" 99999 "" {{ {" ".join(amounts)} }}'

    at = rng.choice(nodes({"payoff": "t ", "probability": "c "}.get(kind, "p ")))
    node, blamed = _NODE.match(lines[at]), [at]
    if kind == "payoff":
        amounts = lines[at].split("{")[1].strip(" }").replace(",", " ").split()
        amounts[rng.randrange(len(amounts))] = str(rng.randint(-9, 9))
        lines[at] = leaf(amounts)
    elif kind == "probability":
        labels = re.findall(r'"[^"]*"', node[3])
        weights = [rng.randint(1, 5) for _ in labels]
        ways = " ".join(
            f"{label} {weight}/{sum(weights)}" for label, weight in zip(labels, weights, strict=True)
        )
        lines[at] = f'c "" 99999 "" {{ {ways} }} 0'
    elif kind == "transition":
        lines[at : _subtree_end(lines, at)] = [leaf(["0"] * len(game.agents))]
    elif kind == "knows_too_much":
        lines[at] = f'p "" {node[2].split()[0]} 99999 "" {{ {node[3]} }} 0'
    else:
        own = [n for n in nodes("p ") if _NODE.match(lines[n])[2] == node[2]]
        if kind == "knows_too_little":
            player = node[2].split()[0]
            others = [
                n
                for n in nodes("p ")
                if n not in own and re.match(f'p "[^"]*" {player} .*{re.escape(node[3])}', lines[n])
            ]
            for n in (blamed := own):
                lines[n] = lines[others[0]]
        else:  # an action too many
            for count, n in enumerate(blamed := own):
                lines[n + count] = lines[n + count].replace("{ ", '{ "invented" ')
                lines.insert(n + count + 1, leaf(["0"] * len(game.agents)))
            blamed = [n + count for count, n in enumerate(own)]
    return "\n".join(lines), [{n + 1 for n in blamed}]


def _references(game, rng):
    data = rewrites.layered(long_form(game))
    for cut in rng.choices(CUTS, k=rng.randint(1, 3)):
        cut(data, rng)
    return game_of(data), game_of(rewrites.renamed(data, rng))


def _kinds(kind, candidate, game):
    """Taking an observation away can give a case away, so the count of information sets decides."""
    if kind not in KNOWLEDGE:
        return (kind,)
    ours, theirs = (
        sum(tree.infosets for tree in extensive_form(own.tables).form.trees) for own in (candidate, game)
    )
    return KNOWLEDGE if ours == theirs else (KNOWLEDGE[ours < theirs],)


def case_for(seed, mistakes=1):
    """Kinds take turns. Half of the games are bundled, and a quarter of the candidates are .efg files."""
    rng = random.Random(seed)
    kinds = [
        KINDS[seed % len(KINDS)],
        *rng.sample([kind for kind in KINDS if kind != KINDS[seed % len(KINDS)]], mistakes - 1),
    ]
    is_tree = mistakes == 1 and kinds[0] not in ("agents", "horizon", "discount") and rng.random() < 0.375
    is_bundled = rng.random() < 0.5
    for attempt in range(1, 1000):
        if is_bundled and attempt < 60:
            game = _bundled(source := rng.choice(sorted(bundled_games())))
        else:
            shape = {
                "agents": rng.choice([1, 2, 2, 3]),
                "horizon": rng.choice([2, 2, 3]),
                "actions": rng.choice([2, 2, 3]),
            }
            game, source = random_game(rng.getrandbits(32), **shape), "random"
        try:
            if not _is_small(game) or not extensive_form(game.tables).choosers:
                continue
            text, lines = (_in_tree if is_tree else _in_rules)(game, kinds, rng)
            candidate = game_from_text(text, source)
        except (IndexError, posg_sim.GameError):
            continue
        if (
            extensive_form(candidate.tables).form.entries > 10 * MOST_TERMINALS
            or is_right(candidate, game) is not False
        ):
            continue
        reference, renamed = _references(game, rng)
        if is_right(game, reference) and is_right(candidate, renamed) is False:
            faults = [(_kinds(kind, candidate, game), own) for kind, own in zip(kinds, lines, strict=True)]
            return Case(source + ".efg" * is_tree, kinds[0], text, candidate, reference, renamed, faults)
    raise AssertionError(f"No game takes the mistakes {kinds}.")


def patched_text(text, patch):
    """The text after `patch` itself has applied the patch, and the game in it."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "candidate")).write_bytes(text.encode())
        command = ["patch", "--binary", "--fuzz=0", "--silent", str(path)]
        subprocess.run(command, input=patch.encode(), check=True)
        return path.read_bytes().decode(), posg_sim.load(path)


def grade(diagnosis, case, with_lines=True):
    """`found`, `tied`, `blames` or `unproved`.

    A `tied` mend is elsewhere or of another kind, but has no more mistakes and names no more lines than the
    true one. Both give the reference, so nothing but a guess could tell them apart. Any other mend `blames`
    something that is right, and so does an unproved difference that names only lines that are not at fault.
    """
    at_fault = set().union(*(lines for _, lines in case.faults))
    if not diagnosis.proved:
        return (
            "blames"
            if any(m.lines and not at_fault & set(m.lines) for m in diagnosis.mistakes)
            else "unproved"
        )
    hits = [
        any(m.kind in kinds and (not with_lines or lines & set(m.lines)) for kinds, lines in case.faults)
        for m in diagnosis.mistakes
    ]
    # In a tree, a mistake of knowledge names the nodes on both sides of the distinction.
    named = {
        line
        for m, hit in zip(diagnosis.mistakes, hits, strict=True)
        if not (hit and m.kind in KNOWLEDGE and case.source.endswith(".efg"))
        for line in m.lines
    }
    if len(diagnosis.mistakes) > len(case.faults) or len(named) > len(at_fault):
        return "blames"
    return "found" if all(hits) else "tied"
