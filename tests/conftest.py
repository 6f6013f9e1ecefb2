import gc
import os

# Tests run side by side, and linear algebra threads that spin while they wait would starve each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Thousands of collected tests make each search for cycles slow.
gc.set_threshold(50_000)
