"""Times every configuration of the peers on one workload, and writes the results as JSON.

`cargo xtask compare` writes the workload's folder and calls this with its path and the output's.
"""

import json
import signal
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from inputs import Inputs
from joblib import Parallel, delayed
from tasks.common import TASKS, Run, warm_up

MOST_RUNS = 7
PATIENCE_SECONDS = 1.5


class Outrun(BaseException):
    """A configuration has taken so long that it cannot be the fastest."""


def give_up(*_: object) -> None:
    raise Outrun


def measure(run: Run, limit: float) -> tuple[float, list[float]]:
    """The best of up to seven runs, and the answer."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < MOST_RUNS and sum(times) < PATIENCE_SECONDS):
        signal.setitimer(signal.ITIMER_REAL, limit)
        start = time.perf_counter()
        try:
            answer = run()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        times.append(time.perf_counter() - start)
    return min(times), np.asarray(answer, dtype=float).ravel().tolist()


def main() -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, give_up)
    inputs = Inputs(Path(sys.argv[1]))
    best = 60.0
    results = []
    for name, run in TASKS[inputs.task](inputs):
        if "2 jobs" in name:
            Parallel(n_jobs=2)(delayed(warm_up)() for _ in range(4))
        try:
            seconds, answer = measure(run, 1.3 * best + 0.3)
        except Outrun:
            continue
        if inputs.agrees(answer):
            best = min(best, seconds)
        results.append({"peer": name, "seconds": seconds, "answer": answer})
    Path(sys.argv[2]).write_text(json.dumps(results))


if __name__ == "__main__":
    main()
