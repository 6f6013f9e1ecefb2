"""Find the plainest reason why two aligned games are not equivalent."""

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from posg_sim.base.arrays import Flags, Floats
from posg_sim.base.tolerance import allowance
from posg_sim.comparison.counterfactuals import REACH_SLACK, conditionals, random_balanced
from posg_sim.comparison.links import Alignment
from posg_sim.comparison.transfer.carrying import carry
from posg_sim.comparison.transfer.precision import return_terms
from posg_sim.comparison.witness import (
    Choice,
    ExtraAction,
    ExtraDecision,
    History,
    SavedPolicy,
    Statement,
    Unexplained,
)
from posg_sim.extensive.form import ExtensiveForm
from posg_sim.extensive.infosets import InformationSets
from posg_sim.extensive.wording import listed, number
from posg_sim.solving.policy import TabularPolicy
from posg_solvers.sequence_form.form import Profile

_POINTS_FITTED = 12


def first_difference(
    alignment: Alignment, agents: list[tuple[int, int]] | None, tolerance: float
) -> Statement:
    """The first that applies of: what agents can do, what they know, when they decide, what they get."""
    directions = alignment, alignment.flipped()
    statements = (
        *(_extra_choices(direction) for direction in directions),
        *(_extra_knowledge(direction) for direction in directions),
        _other_reach(alignment, tolerance),
        _other_payoffs(alignment, agents or [link.agents for link in alignment.links], tolerance),
    )
    ours, theirs = (game.tables.agents for game in alignment.games)
    text = "No matching of agents, decisions and actions makes every profile pay the same."
    if len(ours) != len(theirs):
        text = f"The candidate pays {agents_text(ours)}; the reference pays {agents_text(theirs)}."
    return next((found for group in statements for found in group), Unexplained(kind="other", text=text))


def agents_text(names: Iterable[str]) -> str:
    return listed(names, " and ", "nobody")


def history_by_name(own: InformationSets, infoset: int) -> History:
    turns = map(own.named, own.history(infoset))
    return [{"observation": seen, "legal": legal, "action": action} for seen, legal, action in turns]


def policy_json(game: ExtensiveForm, original: Profile) -> SavedPolicy:
    return TabularPolicy(game.original.infosets, original).to_json()


def choice_text(own: InformationSets, sequence: int) -> str:
    return f"{own.action_text(sequence)} {own.infoset_text(own.tree.infoset_of.item(sequence))}"


def _choice(own: InformationSets, sequence: int) -> Choice:
    history = history_by_name(own, own.tree.infoset_of.item(sequence))
    return {"history": history, "actions": own.action_names(sequence)}


def _extra_choices(alignment: Alignment) -> Iterator[Statement]:
    role, other_role = alignment.roles
    for link in alignment.links:
        if not len(unmatched := alignment.unmatched(link, 0)):
            continue
        own, sequence = alignment.infosets(link, 0), int(unmatched[0])
        infoset, choice = own.tree.infoset_of.item(sequence), _choice(own, sequence)
        who = f"The {role}'s `{own.name}`"
        if infoset in link.infosets[:, 0]:
            text = f"{who} can choose {choice_text(own, sequence)}; the {other_role}'s cannot."
            yield ExtraAction(kind="action", text=text, game=role, agent=own.name, **choice)
        else:
            text = f"{who} has a choice {own.infoset_text(infoset)}; the {other_role}'s has none to match it."
            yield ExtraDecision(
                kind="decision", text=text, game=role, agent=own.name, history=choice["history"]
            )


def _extra_knowledge(alignment: Alignment) -> Iterator[Statement]:
    role, other_role = alignment.roles
    for link in alignment.links:
        own, other = alignment.infosets(link, 0), alignment.infosets(link, 1)
        seen: dict[int, int] = {}
        for infoset, other_infoset in link.infosets.tolist():
            if (earlier := seen.setdefault(other_infoset, infoset)) == infoset:
                continue
            look_alike = own.infoset_text(earlier) == own.infoset_text(infoset)
            first, second = (own.infoset_text(each, look_alike) for each in (earlier, infoset))
            yield {
                "kind": "knowledge",
                "text": f"The {role}'s `{own.name}` can tell its choice {first} from its choice {second}; "
                f"the {other_role}'s has just one, {other.infoset_text(other_infoset)}.",
                "game": role,
                "agent": own.name,
                "histories": [history_by_name(own, earlier), history_by_name(own, infoset)],
                "counterpart": history_by_name(other, other_infoset),
            }


def _other_reach(alignment: Alignment, tolerance: float) -> Iterator[Statement]:
    candidate, reference = alignment.games
    mixed = random_balanced(candidate.form, np.random.default_rng(0))
    for profile in (candidate.form.uniform(), mixed):
        ours = conditionals(candidate, profile).reach
        theirs = conditionals(reference, carry(alignment, profile).profile).reach
        for link in alignment.links:
            for infoset, other_infoset in link.infosets.tolist():
                one, other = ours[link.agents[0]].item(infoset), theirs[link.agents[1]].item(other_infoset)
                if abs(one - other) > REACH_SLACK * tolerance * max(one, other):
                    own = alignment.infosets(link, 0)
                    shown = _told_apart(one, other)
                    choice = f"the choice of `{own.name}` {own.infoset_text(infoset)}"
                    text = (
                        f"If the others play uniformly, {choice} comes up with probability {shown[0]} in the "
                        f"candidate and {shown[1]} in the reference."
                    )
                    if profile is mixed:
                        text = f"Other moves lead to {choice} in the candidate than in the reference."
                    yield {
                        "kind": "reach",
                        "text": text,
                        "agent": own.name,
                        "history": history_by_name(own, infoset),
                        "candidate": one,
                        "reference": other,
                        "policy": policy_json(candidate, candidate.to_original(profile)),
                    }


def _other_payoffs(
    alignment: Alignment, agents: list[tuple[int, int]], tolerance: float
) -> Iterator[Statement]:
    ours, theirs = _returns_by_terminal(alignment, 0), _returns_by_terminal(alignment, 1)
    terminals = [terminal for terminal in ours if terminal in theirs]
    for agent, other in agents if terminals else ():
        one, our_terms = np.array([ours[terminal][agent] for terminal in terminals]).T
        two, their_terms = np.array([theirs[terminal][other] for terminal in terminals]).T
        if (odd := _odd_one_out(one, two, tolerance, (our_terms, their_terms))) is None:
            continue
        index, rescaled = odd
        aside = (
            "" if rescaled == two[index] else f", which the scale of its other payoffs makes {rescaled:.4g}"
        )
        plays = [
            (alignment.infosets(link, 0), link.flipped().counterpart.item(sequence))
            for link, sequence in zip(alignment.links, terminals[index], strict=True)
        ]
        moves = " and ".join(f"`{own.name}` chooses {choice_text(own, last)}" for own, last in plays if last)
        shown, name = _told_apart(one[index], two[index]), alignment.games[0].tables.agents[agent]
        yield {
            "kind": "payoff",
            "text": f"{f'When {moves}, ' if moves else ''}`{name}` expects {shown[0]} in the candidate and "
            f"{shown[1]} in the reference{aside}.",
            "agent": name,
            "play": {own.name: _choice(own, last) if last else None for own, last in plays},
            "candidate": float(one[index]),
            "reference": float(two[index]),
        }


def _returns_by_terminal(alignment: Alignment, side: int) -> dict[tuple[int, ...], np.ndarray]:
    """(agents, 2) each return and its terms, by the reference's sequences.

    At this stage every sequence has exactly one counterpart.
    """
    game = alignment.games[side]
    parts = [game.form.sequences[link.agents[side]] for link in alignment.links]
    if not side:
        parts = [link.counterpart[part] for link, part in zip(alignment.links, parts, strict=True)]
    terminals, which = np.unique(
        np.reshape(parts, (len(parts), game.form.entries)), axis=1, return_inverse=True
    )
    amounts = game.form.payoffs, return_terms(game) * game.chance
    sums = np.array([[np.bincount(which.ravel(), row) for row in rows] for rows in amounts])
    returns = sums / np.bincount(which.ravel(), game.chance)
    return dict(zip(map(tuple, terminals.T.tolist()), returns.T, strict=True))


def _odd_one_out(
    ours: Floats, theirs: Floats, tolerance: float, terms: tuple[Floats, Floats]
) -> tuple[int, float] | None:
    """The terminal history that worst fits the affine map of most others, and what that map pays it."""

    def fitting(scale: float, shift: float, largest: float = np.inf) -> Flags:
        # A constant that is added to every payoff must not widen the tolerance, so the range caps the size.
        size = np.minimum(np.maximum(np.abs(ours), abs(shift)), min(np.ptp(ours), largest))
        allowed = allowance(size, tolerance, terms[0] + scale * terms[1] + abs(shift))
        return np.asarray(np.abs(ours - (scale * theirs + shift)) <= allowed)

    points = np.unique(np.column_stack([theirs, ours]), axis=0)
    # The smallest carry the least rounding error into a fit.
    points = points[np.sort(np.abs(points[:, 0]).argsort(kind="stable")[:_POINTS_FITTED])].tolist()
    fits = [(1.0, 0.0), *((1.0, y - x) for x, y in points)]
    for (x, y), (other_x, other_y) in combinations(points, 2):
        if other_x - x > allowance(min(abs(other_x), np.ptp(theirs)), tolerance, abs(x)) and other_y > y:
            fits.append((scale := (other_y - y) / (other_x - x), y - scale * x))
    if any(fitting(*fit).all() for fit in fits):
        return None
    # The tolerance of a penalty would let it vote for any small shift.
    fitted = max(abs(y) for _, y in points)
    counts = [np.count_nonzero(fitting(*fit, fitted)) for fit in fits]
    best = fits[np.argmax(counts) if max(counts) > 2 else 0]  # any two points lie on a line

    def worst(scale: float, shift: float) -> tuple[int, float]:
        expected = scale * theirs + shift
        index = int(np.where(fitting(scale, shift), -1, np.abs(ours - expected)).argmax())
        return index, float(expected[index])

    odd = worst(*best)
    return worst(1, 0) if fitting(1, 0)[odd[0]] else odd  # a payoff that is the same in both explains nothing


def _told_apart(one: float, other: float) -> tuple[str, str]:
    """Both numbers, with as many digits as it takes to show that they differ."""
    digits = next((digits for digits in range(4, 17) if f"{one:.{digits}g}" != f"{other:.{digits}g}"), 4)
    return number(one, digits), number(other, digits)
