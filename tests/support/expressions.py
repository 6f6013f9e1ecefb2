"""Hold our reading of a constraint against Python's grammar, in exact fractions."""

import ast
import operator
import re
from fractions import Fraction
from itertools import pairwise

from posg_sim.game.expressions import ExpressionError, as_fraction, parse_constraint

VALUES = {"a": Fraction(3), "lambda": Fraction(-5)}
CONSTRAINT = "-2*(a + 1.5e1) / 4 - lambda <= a*.5 < 9 == (1 - a)/3"

_IN_PYTHON = {"\u2212": "-", "\u00d7": "*", "\u2265": ">=", "\u2264": "<=", "lambda": "b"}
_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_RELATIONS = {ast.Gt: (">", 1), ast.GtE: (">=", 1), ast.Lt: (">", -1), ast.LtE: (">=", -1), ast.Eq: ("==", 1)}


def is_read_as_in_python(text):
    """Whether it is a constraint. Raises anything but an `ExpressionError`, and fails on another value."""
    try:
        links = parse_constraint(text, VALUES)
    except ExpressionError as error:
        assert all(error.args)
        return False
    for ours, pythons in _IN_PYTHON.items():
        text = text.replace(ours, pythons)
    text = re.sub(r"(?<![<>=])=(?!=)", "==", " ".join(text.split()))
    chain = ast.parse(re.sub(r"(?<![\d.])0+(?=\d)", "", text), mode="eval").body
    sides = pairwise(map(_value, [chain.left, *chain.comparators]))
    for link, sign, (left, right) in zip(links, chain.ops, sides, strict=True):
        relation, direction = _RELATIONS[type(sign)]
        difference = sum(term * VALUES.get(name, 1) for name, term in link.difference.terms.items())
        assert (link.relation, difference) == (relation, direction * (left - right))
    return True


def _value(node):
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_value(node.left), _value(node.right))
    if isinstance(node, ast.UnaryOp):
        return {ast.USub: -1, ast.UAdd: 1}[type(node.op)] * _value(node.operand)
    if isinstance(node, ast.Name):
        return {"a": VALUES["a"], "b": VALUES["lambda"]}[node.id]
    return as_fraction(float(node.value))
