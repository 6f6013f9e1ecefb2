"""Kuhn poker as a program. Try `posg-sim diff examples/kuhn.py kuhn_poker`."""

from itertools import permutations

CARDS = ["jack", "queen", "king"]

horizon = 3
agents = {"first": ["check", "bet", "call", "fold"], "second": ["check", "bet", "call", "fold"]}
sees = {"first": ["second"], "second": ["first"]}
start = [
    {"state": ((mine, yours), ()), "observe": {"first": mine, "second": yours}}
    for mine, yours in permutations(CARDS, 2)
]


def terminal(state):
    return state == "over"


def moves(state):
    _, bets = state
    mover = "second" if len(bets) % 2 else "first"
    return {mover: ["call", "fold"] if "bet" in bets else ["check", "bet"]}


def step(state, actions):
    cards, bets = state
    [(mover, action)] = actions.items()
    if action == "bet" or not bets:
        return cards, (*bets, action)
    if action == "fold":
        won = -1 if mover == "first" else 1
    else:
        stake = 2 if action == "call" else 1
        won = stake if CARDS.index(cards[0]) > CARDS.index(cards[1]) else -stake
    return {"next": "over", "reward": {"first": won, "second": -won}}
