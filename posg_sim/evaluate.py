"""The main job: `python -m posg_sim.evaluate` is `posg-sim evaluate`."""

import sys

from posg_sim.cli.app import main

if __name__ == "__main__":
    sys.argv.insert(1, "evaluate")
    main()
