"""Runs one job: calls its step, stores the result, and turns bad input into one plain message."""

import gc
import importlib
import json
import logging
import os
import pickle
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from semicat.errors import InputError, for_terminal
from semicat.pipeline.job import RESULT, Job
from semicat.settings.config import Config
from semicat.settings.dataset import Dataset
from semicat.settings.reading import validate

_LIBRARY_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
COLLECT_AFTER = 50_000
"""New objects. At Python's 700, a short job spends a sixth of its time looking for garbage."""


def one_thread_for_libraries() -> None:
    """Call it before NumPy is imported.

    A step spends its threads itself. Threaded linear algebra under it would oversubscribe the cores, and
    would sum in an order that depends on them.
    """
    os.environ.update(dict.fromkeys(_LIBRARY_THREADS, "1"))


def run_job(
    order: str,
    inputs: Iterable[tuple[str, str | Sequence[str]]],
    outputs: Iterable[tuple[str, Any]],
    log: str,
    threads: int,
) -> None:
    """Carry out `order` (see `semicat.pipeline.graph.Step.order`). The output `work` receives the result."""
    one_thread_for_libraries()
    gc.set_threshold(COLLECT_AFTER)
    logging.basicConfig(filename=log, level=logging.WARNING, format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    spec = json.loads(order)
    try:
        job = Job(
            datasets={n: validate(Dataset, keys, spec["origins"][n]) for n, keys in spec["datasets"].items()},
            config=validate(Config, spec["config"], "config/config.yaml"),
            inputs={key: [Path(p) for p in ([v] if isinstance(v, str) else v)] for key, v in inputs},
            outputs={key: Path(value) for key, value in outputs if isinstance(value, str)},
            options=spec["options"],
            threads=max(1, min(threads, os.cpu_count() or 1)),
        )
        result = importlib.import_module(spec["module"]).run(job)
    except InputError as error:
        origins = list(spec["origins"].values())
        fail(str(error.within(*origins) if len(origins) == 1 else error), Path(log))
    if "work" in job.outputs:
        _store(result, spec["tables"], _is_simulated(job), job.outputs["work"])
    gc.freeze()  # the process ends here, and need not look for garbage first


def fail(message: str, log: Path) -> None:
    """End the job with `message` on the screen and in its log."""
    text = for_terminal(message) + "\n"
    with log.open("a", encoding="utf-8") as file:
        file.write(text)
    sys.exit("\n" + text)


def _is_simulated(job: Job) -> bool:
    return bool(job.datasets) and all(dataset.is_simulated for dataset in job.datasets.values())


def _store(result: Any, names: Sequence[str], simulated: bool, folder: Path) -> None:
    from semicat.tables import marked, write_table  # pandas loads after the thread limits are set

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / RESULT).open("wb") as file:
        pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
    tables = result.tables() if names else {}
    for name in names:
        write_table(marked(tables[name], simulated), folder / f"{name}.csv")
