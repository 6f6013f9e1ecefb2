"""Fuzz one reader with coverage guidance: python -m benchmarks.fuzzing KIND [SECONDS]

Needs atheris, which is not a dependency. An input that gives anything but a result or one of our errors, or
takes more than ten seconds, stops the run and is saved in the folder that is printed. So does an expression,
a manifest or a state graph that is read otherwise than a second, simpler reader has it.
"""

import os
import random
import sys
import tempfile
from pathlib import Path

import atheris

# Low limits keep large but legal inputs from using up the run.
for limit in ("STATES", "JOINT_ACTIONS", "OUTCOMES", "VALUES", "TABLE_ENTRIES"):
    os.environ[f"POSG_SIM_MAX_{limit}"] = "20000"

with atheris.instrument_imports(include=["posg_sim"]):
    from tests.support.expressions import CONSTRAINT, is_read_as_in_python
    from tests.support.graphs import is_read_as_written, with_a_slip
    from tests.support.manifests import MANIFEST, read_manifest_text
    from tests.support.mutants import is_read, mutated, samples

CHECKS = {
    "expression": is_read_as_in_python,
    "manifest": read_manifest_text,
    "state_graph": is_read_as_written,
}


def mutate(content, most, seed):
    rng = random.Random(seed)
    if rng.random() < 0.5:
        return atheris.Mutate(content, most)
    damage = with_a_slip if sys.argv[1] == "state_graph" and rng.random() < 0.8 else mutated
    return damage(content.decode(errors="ignore"), rng).encode()[:most]


def read(content):
    CHECKS.get(sys.argv[1], is_read)(content.decode(errors="ignore"))


def main():
    texts = samples() | {"expression": CONSTRAINT, "manifest": MANIFEST}
    if len(sys.argv) < 2 or sys.argv[1] not in texts:
        sys.exit(f"{__doc__}\nKIND is one of {', '.join(texts)}.")
    folder = Path(tempfile.mkdtemp(prefix="posg-fuzz-"))
    (folder / "sample").write_text(texts[sys.argv[1]])
    print(folder)
    seconds = sys.argv[2] if len(sys.argv) > 2 else 30
    options = [f"-max_total_time={seconds}", "-timeout=10", f"-artifact_prefix={folder}/", str(folder)]
    atheris.Setup([sys.argv[0], *options], read, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
