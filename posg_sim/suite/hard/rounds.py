"""The closing words of the families that are played for many rounds."""

from posg_sim.suite.hard.family import GROUND_RULES, ground_rules


def long_rules(period: str, discount: float = 1) -> str:
    weights = f"""the payoffs of the first {period} count in full, while all those of each later {period}
        count {discount} times as much as those of the {period} before"""
    rules = GROUND_RULES if discount == 1 else ground_rules(weights)
    return f"Each seeks the sum over all {period}s, and always knows which {period} it is. {rules}"
