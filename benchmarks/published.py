"""Our verdicts on other people's model-written games, beside their labels: the tables of docs/agreement.md.

python -m benchmarks.published
"""

from collections import Counter, defaultdict
from statistics import mean

import posg_sim
from posg_sim.comparison.equivalence.levels import is_right
from tests.support.places import PUBLIC, ROOT, rows_of

LOW_F1 = 0.5


def standing(candidate, reference, payoffs):
    try:
        game = posg_sim.load(candidate)
    except posg_sim.InputError:
        return "invalid"
    right = is_right(game, posg_sim.load(reference), payoffs=payoffs)
    return {True: "right", False: "wrong", None: "undecided"}[right]


def another_checker(folder):
    counts = defaultdict(Counter)
    for row in rows_of(folder / "labels.tsv"):
        standard = folder / row["reference"], row["payoffs"]
        if row["reference"].startswith("bagwell_c/"):  # its description also fixes two numbers
            standard = ROOT / "tests/data/noisy_leader.yaml", "affine"
        counts[row["their_verdict"]][standing(folder / row["candidate"], *standard)] += 1
    for verdict, own in counts.items():
        print(f"That checker's {verdict}: {own.total()} files, {dict(own)}")


def published_f1(folder):
    rows = [row for row in rows_of(folder / "labels.tsv") if row["read_as_right"]]
    by_model = defaultdict(list)
    for row in rows:
        row["right"] = (
            standing(folder / row["candidate"], folder / row["reference"], row["payoffs"]) == "right"
        )
        by_model[row["model"]].append(row)
    agreeing = sum(row["right"] == (row["read_as_right"] == "yes") for row in rows)
    low = [row["right"] for row in rows if float(row["published_f1"]) < LOW_F1]
    print(
        f"{agreeing} of {len(rows)} labels agree. Of {len(low)} with F1 below {LOW_F1}, {sum(low)} are right."
    )
    for model, own in by_model.items():
        f1 = mean(float(row["published_f1"]) for row in own)
        print(f"{model}: mean F1 {f1:.2f}, {sum(row['right'] for row in own)} of {len(own)} right")


def kuhn_pokers(folder):
    """The tests take only some of these as far as a verdict."""
    reference = posg_sim.load(folder / "reference.efg")
    valid = [path for path in (folder / "generated").iterdir() if posg_sim.audit(path).valid]
    verdicts = Counter(posg_sim.compare(posg_sim.load(path), reference).behavioural.verdict for path in valid)
    print(f"GameInterpreter's valid Kuhn pokers: {dict(verdicts)}")


if __name__ == "__main__":
    kuhn_pokers(PUBLIC / "llm_games/kuhn_poker")
    another_checker(PUBLIC / "checked_games")
    published_f1(PUBLIC / "world_models")
