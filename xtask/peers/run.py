"""Times every configuration of the peers on one workload, and prints the results as JSON.

`cargo xtask compare` writes the workload's folder and calls this with its path.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from inputs import Inputs
from joblib import Parallel, delayed
from tasks import TASKS, Run, warm_up

MOST_RUNS = 7
PATIENCE_SECONDS = 1.5


def measure(name: str, run: Run, best_so_far: float) -> tuple[float, dict[str, object]]:
    """The best of up to seven runs; a configuration far behind the leader gets one."""
    times: list[float] = []
    while len(times) < MOST_RUNS:
        start = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - start)
        is_hopeless = times[-1] > max(3 * best_so_far, 0.5)
        if is_hopeless or (len(times) > 1 and sum(times) > PATIENCE_SECONDS):
            break
    numbers = np.asarray(answer, dtype=float).ravel().tolist()
    return min(times), {"peer": name, "seconds": min(times), "answer": numbers}


def main() -> None:
    warnings.simplefilter("ignore")
    inputs = Inputs(Path(sys.argv[1]))
    configurations = dict(TASKS[inputs.task](inputs))
    if any("2 jobs" in name for name in configurations):
        Parallel(n_jobs=2)(delayed(warm_up)() for _ in range(4))
    best = float("inf")
    results = []
    for name, run in configurations.items():
        seconds, result = measure(name, run, best)
        best = min(best, seconds)
        results.append(result)
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
