import json
import pickle
import re

import pytest
import yaml

from posg_sim import GameError, check_claims, load
from posg_sim.claims.reading import as_claims, claims_from, claims_from_text, claims_to_data, read_claims
from posg_sim.claims.schema import KINDS
from posg_sim.formats.native.yaml_tree import parse_yaml
from tests.support.places import ROOT

EVERY_KIND = """
- names: {a: [first]}
- {agents: [a, b], or_more: true, names: {b: second}}
- {actions: {a: [x, "no"], b: 2}, turn: 1}
- {order: [a, b], says: A goes first.}
- simultaneous: [a, b]
- possible: {any: [{moves: a}, {not: {sees: {b: [u, v]}, turn: 2}}]}
- {always: {all: [{does: {a: x}}]}, when: {moves: [a, b]}}
- never: {does: {a: 01}}
- {can_tell: a, whether: {moves: b}, choosing: x}
- {cannot_tell: a, whether: {moves: b}, turn: 2}
- {returns: a, at_least: 0, below: {of: b, when: {moves: b}}, within: 0}
- {probability: {moves: a}, equals: 1/3, play: {b: [x, {do: {x: 0.33, y: 0.66}, turn: 2}]}}
- {expected: a, above: -1}
- payoffs: common
- {dominant: {a: x}, over: y, weakly: yes}
- {equilibrium: none, pays: {a: 0}}
"""


def faults(text):
    with pytest.raises(GameError) as raised:
        claims_from_text(text)
    return [(finding.where, finding.code) for finding in raised.value.findings]


@pytest.mark.parametrize("part", [slice(None), slice(1, None), slice(0)])
def test_claims_survive_data_text_and_pickling(part):
    claims = claims_from_text(EVERY_KIND)[part]
    data = claims_to_data(claims)
    assert data["posg_claims"] == 1
    assert as_claims(data) == as_claims(claims) == pickle.loads(pickle.dumps(claims)) == claims
    assert claims_from_text(json.dumps(data)) == claims_from_text(yaml.safe_dump(data)) == claims


def test_shared_names_reach_every_claim_and_names_stay_as_typed():
    claims = claims_from_text(EVERY_KIND)
    assert [claim.kind for claim in claims] == list(KINDS)
    assert claims[0].names == {"a": ["first"], "b": ["second"]}
    assert claims[-1].names == {"a": ["first"]}
    assert claims[6].never.does == {"a": ["01"]}


def test_all_faults_are_reported_with_line_and_path():
    text = """posg_claims: 3
claims:
  - agents: many
  - retuns: a
  - returns: a
    above: {wen: {does: {a: x}}}
  - returns: a
  - never: {any: [{}, {turn: 1}]}
  - {probability: {moves: a}, equals: 50}
  - {equilibrium: some, play: {a: {do: {x: 0.2}}}}
  - {order: [a, b], payoffs: common}
  - the game is fair
  - {payoffs: common, payoffs: common}
  - {says: Nothing else.}
  - equilibrium: some
  - order: [a]
  - order: [a, A]
extra: 1
"""
    assert faults(text) == [
        ("line 1, posg_claims", "unknown_version"),
        ("line 3, claims[0].agents", "wrong_type"),
        ("line 4, claims[1].retuns", "unknown_key"),
        ("line 6, claims[2].above.wen", "unknown_key"),
        ("line 7, claims[3]", "bad_claim"),
        ("line 8, claims[4].never.any[0]", "bad_claim"),
        ("line 8, claims[4].never.any[1]", "bad_claim"),
        ("line 9, claims[5]", "out_of_range"),
        ("line 10, claims[6].play.a[0].do", "bad_distribution"),
        ("line 11, claims[7].payoffs", "bad_claim"),
        ("line 12, claims[8]", "wrong_type"),
        ("line 13, claims[9].payoffs", "repeated_key"),
        ("line 14, claims[10]", "bad_claim"),
        ("line 15, claims[11]", "bad_claim"),
        ("line 16, claims[12].order", "bad_claim"),
        ("line 17, claims[13].order", "bad_claim"),
        ("line 18, extra", "unknown_key"),
    ]


@pytest.mark.parametrize("text", ["horizon: 2", "claims: 3", "claims: {}", "words", "", "[unclosed"])
def test_what_is_no_claims_file_is_refused(text):
    assert len(faults(text)) == 1


def test_an_error_names_its_file(tmp_path):
    with pytest.raises(GameError, match=r"absent\.yaml: .*no such file"):
        read_claims(tmp_path / "absent.yaml")


def test_claims_inside_another_document():
    document = parse_yaml("good:\n  - claims: [{agents: 2}]\nbad:\n  - agents: 2\n  - agents: -1\n")
    assert claims_from(document, ("good", 0, "claims"))[0].agents == 2
    assert claims_from(document, ("absent",)) == ()
    with pytest.raises(GameError, match=r"line 5, bad\[1\]\.agents"):
        claims_from(document, ("bad",))


def test_the_manual_lists_every_kind_and_its_examples_hold():
    manual = (ROOT / "docs" / "claims.md").read_text(encoding="utf-8")
    assert [kind for kind in KINDS if f"`{kind}: " not in manual] == []
    examples = re.findall(r"```yaml[^\n]*\n(.*?)```", manual, re.DOTALL)
    for example, game in zip(examples, ["market_entry", "bluff"], strict=True):
        assert check_claims(load(game), claims_from_text(example)).score == 1
