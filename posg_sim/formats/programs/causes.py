"""Why a program stopped, in words that say how to mend it."""

import re

from posg_sim.formats.programs.sandbox import MEGABYTES, NO_RANDOM, SECONDS, Stop

MODULES = "math, itertools, functools, collections, dataclasses and copy"
ENDLESS = "If there is no end to them, bound what a state holds, or lower the horizon."

_MANY_STATES = 1000
_INSTEAD = {
    r"posg_sim": "Leave it out, and define the arguments of build at the top level, by their names.",
    r"'fractions'": "Divide with /, as in 1 / 3.",
    r"'enum'": "Use strings.",
    r"'numpy'": "Use tuples, lists and math.",
    r"'replace'": "Use collections.namedtuple, which has _replace.",
    r"'NamedTuple'": "Use collections.namedtuple.",
    r"from 'typing'|'collections\.abc'": "Leave it out: annotations need no imports.",
    r"\byield\b": "Return a list.",
    r"'del'": "Use pop.",
    r"method decorators": "Use a plain method or function.",
    r"No module named": f"It has {MODULES}.",
}
_LACKING = re.compile(r"^(?:ModuleNotFound|Import)Error|Monty does not|does not yet support")


def cause_of(stop: Stop, states: int) -> tuple[str, str]:
    """A finding's code and message. `states` is how many had been found."""
    said = f"{stop.kind}: {stop.message}".rstrip(".: ")
    if stop.kind in ("TimeoutError", "MemoryError") and "limit exceeded" in stop.message:
        is_time = stop.kind == "TimeoutError"
        spent = f"took {SECONDS.explain()}" if is_time else f"needed {MEGABYTES.explain()}"
        if states >= _MANY_STATES:
            return "too_large", f"The program {spent}. It had reached {states:,} states. {ENDLESS}"
        advice = "a loop that never ends" if is_time else "a value that grows without end"
        return "too_large", f"The program {spent}. Look for {advice}."
    if NO_RANDOM in said or "os.urandom" in said:
        return "uses_random", "A game cannot use random. Give chance as a list of outcomes, each with its p."
    if stop.kind == "PermissionError" or "not supported in this environment" in said:
        return (
            "not_allowed",
            f"A program has no files, clock or environment ({said}). Write the values in it.",
        )
    if stop.kind == "SyntaxError":
        return "syntax", f"This is not Python: {stop.message.rstrip('.')}."
    if stop.kind == "RecursionError":
        return "program_error", f"{said}. Look for a function that calls itself without end."
    if _LACKING.search(said):
        lacking = re.sub(r"(?i)^(?:the )?monty[\w ]*? support | \(unknown location\)", "", stop.message)
        advice = next((text for sign, text in _INSTEAD.items() if re.search(sign, said)), "Do without it.")
        return (
            "unsupported",
            f"The sandbox lacks this: {lacking}. {advice}",
        )
    return "program_error", f"{said}." if stop.kind else f"The program broke its sandbox: {stop.message}."
