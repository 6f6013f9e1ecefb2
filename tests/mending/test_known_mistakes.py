"""Diagnoses whose right answers were worked out apart from the product."""

import json
import re

import pytest

from posg_sim import build, compare, diagnose, load, save
from posg_sim.formats.reading import game_from_text
from tests.support.mistakes import KNOWLEDGE, case_for, grade, patched_text
from tests.support.places import PUBLIC, ROOT, needs_public

FAULTS = ROOT / "tests/data/faults"


def only_mistake(candidate, reference, **options):
    """Also checks that the patched file is right."""
    path, world = FAULTS / f"{candidate}.yaml", load(FAULTS / f"{reference}.yaml")
    found = diagnose(load(path), world, **options)
    assert found.proved and not found.right
    assert compare(patched_text(path.read_text(), found.patch)[1], world, **options).behavioural.right
    (mistake,) = found.mistakes
    return mistake


@pytest.mark.parametrize("name", ["played_twice", "played_twice_same_names"])
def test_a_second_round(name):
    mistake = only_mistake(f"played_twice/{name}", "played_twice/reference")
    assert (mistake.kind, mistake.lines) == ("horizon", (1,))


def test_a_choice_that_changes_nothing():
    mistake = only_mistake("idle_choice/warm_up_ignored", "idle_choice/reference")
    assert (mistake.kind, mistake.agents) == ("actions", ("ann", "bob"))
    assert "`warm_up`" in mistake.text


@pytest.mark.parametrize("naming", ["named", "renamed"])
@pytest.mark.parametrize(
    ("game", "kind", "agents", "words"),
    [
        ("jury", "payoff", {"bob"}, "gets -4. It should be -2."),
        ("kuhn", "payoff", {"first", "second"}, "Likewise in 19 more places"),
        ("spence", "actions", {"firm"}, "should"),
    ],
)
def test_mistakes_under_other_names(game, kind, agents, words, naming):
    mistake = only_mistake(f"renamed_mistakes/{game}_{naming}", f"renamed_mistakes/{game}_reference")
    names = json.loads((FAULTS / f"renamed_mistakes/{game}_names.json").read_text())
    assert (mistake.kind, {names.get(agent, agent) for agent in mistake.agents}) == (kind, agents)
    assert words in mistake.text
    assert (game, naming) != ("spence", "named") or "`wage2`" in mistake.text


def test_the_accuracy_of_a_signal():
    mistake = only_mistake("renamed_mistakes/jury_accuracy_named", "renamed_mistakes/jury_reference")
    assert (mistake.kind, mistake.agents) == ("probability", ("bob",))
    assert "0.6" in mistake.text and "0.75" in mistake.text


def test_a_game_too_long_to_unroll():
    mistake = only_mistake("long/hidden_climb_other_prize", "long/hidden_climb")
    assert (mistake.kind, mistake.lines) == ("payoff", (8,))


def test_swapped_meanings_are_one_mistake():
    assert (
        "each other's effects"
        in only_mistake("prefixed_names/meanings_swapped", "prefixed_names/reference").text
    )


def test_free_numbers_are_never_named():
    reference = load(FAULTS / "free_numbers/reference.yaml")
    right = diagnose(load(FAULTS / "free_numbers/right_other_numbers.yaml"), reference, payoffs="ordinal")
    assert (right.right, right.proved, right.mistakes, right.patch) == (True, True, (), None)
    found = diagnose(load(FAULTS / "free_numbers/wrong_lone_rest_unpaid.yaml"), reference, payoffs="ordinal")
    assert found.proved
    assert [(each.agents, each.lines) for each in found.mistakes] == [(("bob",), (9,)), (("ann",), (10,))]
    assert all("should prefer" in each.text and "should be" not in each.text for each in found.mistakes)


FIRST_DEALS = [7, 10, 13, 16, 19, 22, 34, 37, 40]
BOTH = {"Alice", "Bob"}


@needs_public
@pytest.mark.parametrize(
    ("file", "too_much", "too_little", "lines"),
    [
        *((file, BOTH, set(), FIRST_DEALS) for file in (14, 17, 28)),
        (27, BOTH, set(), list(range(7, 59, 3))),
        (36, {"Alice"}, BOTH, FIRST_DEALS),
        (40, BOTH, set(), [16, 19, 22, 43, 46, 49]),
        (49, {"Bob"}, {"Bob"}, [16, 19, 22, 52, 55, 58]),
    ],
)
def test_kuhn_pokers_that_models_wrote(file, too_much, too_little, lines):
    folder = PUBLIC / "llm_games/kuhn_poker"
    found = diagnose(load(folder / f"generated/{file}.efg"), load(folder / "reference.efg"))
    assert found.proved

    def of_kind(kind):
        return [each for each in found.mistakes if each.kind == kind]

    assert {agent for each in of_kind("knows_too_much") for agent in each.agents} == too_much
    assert {agent for each in of_kind("knows_too_little") for agent in each.agents} == too_little
    assert sorted(line for each in of_kind("payoff") for line in each.lines) == lines
    assert {each.kind for each in found.mistakes} <= {"knows_too_much", "knows_too_little", "payoff"}


@needs_public
@pytest.mark.parametrize("file", [11, 29, 32, 34, 35, 43, 44, 48])
def test_what_is_said_of_a_poker_players_knowledge_is_true_of_the_cards(file):
    """Alice holds the first card of a deal, and Bob the second. Other pairings would need fewer changes."""
    folder = PUBLIC / "llm_games/kuhn_poker"
    found = diagnose(load(folder / f"generated/{file}.efg"), load(folder / "reference.efg"))
    said = [each for each in found.mistakes if each.kind in KNOWLEDGE]
    assert found.proved and said
    for mistake in said:
        place = ["Alice", "Bob"].index(*mistake.agents)
        one, other = (
            (deal[place], moves) for deal, moves in re.findall(r"`([JQK]{2})`((?:, `.*?`)*)", mistake.text)
        )
        assert (one == other) == (mistake.kind == "knows_too_much"), mistake.text


@needs_public
def test_a_signal_with_its_chances_the_wrong_way_round_is_not_called_knowledge():
    folder = PUBLIC / "llm_games/bagwell"
    found = diagnose(load(folder / "generated/20.efg"), load(folder / "reference.efg"))
    texts = {each.kind: each.text for each in found.mistakes}
    assert "are 0.99 and 0.01. They should be 0.01 and 0.99" in texts["probability"]
    assert "`Interpreted as C`" not in texts["knows_too_much"]


@pytest.mark.parametrize("seed", range(27, 45))
def test_a_made_mistake_of_each_kind_is_found_across_cuts(seed):
    case = case_for(seed)
    found = diagnose(case.candidate, case.reference)
    assert grade(found, case) == "found"
    text, patched = patched_text(case.text, found.patch)
    assert diagnose(patched, case.reference).right
    assert text.split("\n")[0] == case.text.split("\n")[0]
    assert grade(diagnose(case.candidate, case.renamed), case, with_lines=False) == "found"


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(10001, id="a choice in two steps"),
        pytest.param(10256, id="a draw with split branches"),
        pytest.param(10175, id="equal subtrees in different sets"),
        pytest.param(10022, id="one observation and not all like it"),
        pytest.param(10048, id="an observation that the reference lacks"),
        pytest.param(10605, id="a next state and not a lost outcome"),
        pytest.param(7000019, id="one payoff, where the reference chooses a group of actions first"),
        pytest.param(7000232, id="one missing observation and not all that another agent has"),
        pytest.param(7000285, id="an observation taken away and not given to all"),
        pytest.param(7000823, id="an action that is declared and not a new one"),
    ],
)
def test_a_mend_that_also_works_is_passed_over_for_the_true_one(seed):
    case = case_for(seed)
    assert grade(diagnose(case.candidate, case.reference), case) == "found"


@pytest.mark.parametrize("seed", [7000134, 7000458, 7000577, 7000964])
def test_a_wrong_number_that_is_near_another_does_not_mislead_the_pairing(seed):
    case = case_for(seed)
    assert grade(diagnose(case.candidate, case.renamed), case) == "found"


@pytest.mark.parametrize("seed", [8000732, 10000015])
def test_with_no_shared_names_several_changes_that_undo_a_wrong_pairing_are_withheld(seed):
    case = case_for(seed)
    found = diagnose(case.candidate, case.renamed)
    assert grade(found, case) == "unproved" and "same name" in found.notes[-1]


def test_an_idle_step_in_some_plays_gives_them_away():
    found = diagnose(load(ROOT / "tests/data/pairs/bluff/telling_pause.yaml"), load("bluff"))
    assert found.proved
    assert [(each.kind, each.agents, each.lines) for each in found.mistakes] == [
        ("knows_too_much", ("caller",), (41,))
    ]


def sale(price, cut=tuple, seen=lambda worth, _: worth):
    """The buyer sees the worth of a lot, and bids. Only a sale pays."""

    def step(state, actions):
        worth, _ = state[:2]
        gain = worth - price(actions["buyer"]) if actions["seller"] == "sell" else 0
        return {"reward": {"buyer": gain, "seller": actions["buyer"] * (actions["seller"] == "sell")}}

    lots = [(worth, colour) for worth in range(4) for colour in ("red", "blue")]
    start = [{"state": cut(lot), "observe": {"buyer": seen(*lot)}} for lot in lots]
    return build({"buyer": range(1, 5), "seller": ["sell", "keep"]}, start, step, horizon=1)


def test_one_formula_of_a_built_game_is_one_mistake():
    found = diagnose(sale(lambda bid: bid * bid, lambda lot: (*lot, 0)), sale(lambda bid: bid))
    (mistake,) = found.mistakes
    assert found.proved and (mistake.kind, mistake.agents) == ("payoff", ("buyer",))
    assert "In all of them" in mistake.text and "`sell`" in mistake.text.split("In all of them")[1]


def test_an_observation_with_a_part_too_many_is_knowing_too_much():
    found = diagnose(sale(abs, seen=lambda *lot: lot), sale(abs))
    assert found.proved
    assert [(each.kind, each.agents) for each in found.mistakes] == [("knows_too_much", ("buyer",))]


def test_joined_sets_keep_labels_that_are_true_of_each_node():
    def tree(second):
        head = 'EFG 2 R "" { "ann" }\nc "" 1 "" { "a" 1/2 "b" 1/2 } 0\n'
        first = 'p "" 1 1 "" { "stay" "left" } 0\nt "" 1 "" { 1 }\nt "" 2 "" { 0 }\n'
        return game_from_text(f'{head}{first}p "" 1 {second} 0\nt "" 2\nt "" 3 "" {{ 3 }}\n', "game")

    reference = game_from_text(tree('1 "" { "stay" "left" }')._source.text.replace("left", "move"), "game")
    found = diagnose(tree('2 "" { "stay" "right" }'), reference)
    assert [each.kind for each in found.mistakes] == ["knows_too_much"]
    assert found.patch.count('{ "stay" "left or right" }') == 2


def test_a_game_of_hundreds_of_choices_in_a_row(tmp_path):
    def centipede(last):
        def step(leg, actions):
            if "pass" in actions.values():
                return {"next": leg + 1}
            return {"next": "over", "reward": {"ann": last if leg == 230 else leg % 7, "bob": leg % 5}}

        def moves(leg):
            return ["bob" if leg % 2 else "ann"]

        agents = {"ann": ["take", "pass"], "bob": ["take", "pass"]}
        return build(agents, 0, step, 240, moves=moves, terminal=lambda leg: leg == "over")

    save(centipede(9), path := tmp_path / "centipede.yaml")
    found = diagnose(load(path), centipede(0))
    assert found.proved and [mistake.kind for mistake in found.mistakes] == ["payoff"]


@needs_public
def test_two_payoffs_that_happen_to_line_up_set_no_units():
    folder = PUBLIC / "llm_games/kuhn_poker"
    found = diagnose(load(folder / "generated/41.efg"), load(folder / "reference.efg"))
    assert found.proved and abs(found.mended.tables.outcomes.reward).max() == 2
