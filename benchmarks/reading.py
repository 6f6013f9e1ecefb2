"""Does a large planning file load under the default limits, in time that grows with its size?

python -m benchmarks.reading [FILE]

FILE is MADP's fireFighting_2_4_3.dpomdp.gz, whose rewards depend on the next state. It is held against a copy
with a quarter of its transitions: those of the first agent's first action. A file's size is its lines
plus the outcomes that they give, which grow faster, since the copy reaches fewer states.
"""

import gzip
import re
import sys
import tempfile
import time
from pathlib import Path

import posg_sim
from tests.support.places import PUBLIC

MOST_GROWTH = 1.5  # of the time for each line or outcome


def seconds_for_its_size(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.dpomdp")
        path.write_text(text)
        start = time.process_time()
        tables = posg_sim.load(path, 2).tables
        seconds = time.process_time() - start
    print(f"{len(text) / 1e6:.1f} MB, {len(tables.outcomes):,} outcomes: {seconds:.1f} s of CPU", flush=True)
    return seconds / (len(text.splitlines()) + len(tables.outcomes))


def main():
    path = Path(sys.argv[1]) if sys.argv[1:] else PUBLIC / "planning" / "fireFighting_2_4_3.dpomdp.gz"
    whole = gzip.decompress(path.read_bytes()).decode()
    part = re.sub(r"(?m)^T: [1-9].*\n", "", whole).replace("actions:\ngo1 go2 go3 go4", "actions:\ngo1")
    small, large = map(seconds_for_its_size, (part, whole))
    met = large <= MOST_GROWTH * small
    print(f"{'met' if met else 'MISSED'} time by size grows {large / small:.2f}-fold (at most {MOST_GROWTH})")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
