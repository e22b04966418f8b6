"""Runs one job: calls its step, stores the result, and turns bad input into one plain message."""

import gc
import json
import logging
import os
import pickle
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from semicat.errors import PROGRESS_LOG, PROGRESS_PREFIX, InputError, explained, for_terminal
from semicat.files import draft_of, flush, sha256
from semicat.job import WorkflowJob, run_step
from semicat.pipeline.lock import end_if_superseded
from semicat.pipeline.origins import RESULT, Origin, digest, origins_of, write_origins
from semicat.settings.config import Config
from semicat.settings.dataset import Dataset
from semicat.settings.reading import validate

_LIBRARY_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_IMPORTED_LATE = {"semicat.stats.mixed.fit": "scipy.optimize", "semicat.fitting.surface": "scipy.stats"}
"""The slow parts of SciPy that a module reaches only when it is used."""


def one_thread_for_libraries() -> None:
    """Call it before NumPy is imported.

    A step spends its threads itself. Threaded linear algebra under it would oversubscribe the cores, and
    would sum in an order that depends on them.
    """
    os.environ.update(dict.fromkeys(_LIBRARY_THREADS, "1"))


def prepare(order: str) -> None:
    """Do what any later job would do again: import the code of this one, and start the compiler."""
    one_thread_for_libraries()
    for module in json.loads(order)["modules"]:
        import_module(module)
    for module, needed in _IMPORTED_LATE.items():
        if module in sys.modules:
            import_module(needed)
    for settings in (Dataset, Config):
        settings.model_rebuild()
    if "semicat.models.kernels.compiling" in sys.modules:
        sys.modules["semicat.models.kernels.compiling"].start_compiler()


def run_job(
    order: str, inputs: Mapping[str, str | Sequence[str]], result: str, log: str, threads: int
) -> None:
    """Carry out `order` (see `semicat.pipeline.orders`). Make the folder of `result` whole or not at all."""
    one_thread_for_libraries()
    logging.basicConfig(filename=log, level=logging.WARNING, format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    spec, folder = json.loads(order), Path(result).parent
    show_progress(": ".join([*[*spec["wildcards"].values()][:1], spec["rule"]]))
    paths = [Path(p) for value in inputs.values() for p in ([value] if isinstance(value, str) else value)]
    origin = Origin(folder.as_posix(), spec["rule"], spec["wildcards"], digest(order))
    draft, files, reads = draft_of(folder), spec["paths"], spec["reads"]
    try:
        job = WorkflowJob(
            datasets={
                n: validate(Dataset, keys, files[n]).only(reads) for n, keys in spec["datasets"].items()
            },
            config=validate(Config, spec["config"], "config/config.yaml").only(reads),
            inputs=inputs,
            folder=draft,
            options=spec["options"],
            threads=max(1, min(threads, os.cpu_count() or 1)),
            origins=[*origins_of(path.parent for path in paths if path.name == RESULT), origin],
        )
        draft.mkdir(parents=True, exist_ok=True)
        _store(run_step(spec["step"], job), spec, job)
        end_if_superseded()
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except InputError as error:
        fail(str(error.within(*files.values()) if len(files) == 1 else error), Path(log))
    except OSError as error:
        fail(explained(error), Path(log))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    gc.freeze()  # the process ends here, and need not look for garbage first


def show_progress(job: str) -> None:
    """On the screen as well as in the log. Jobs share the screen, so each line names its own."""
    screen = logging.StreamHandler()
    screen.setFormatter(logging.Formatter(f"{PROGRESS_PREFIX}%(job)s. %(message)s", defaults={"job": job}))
    logging.getLogger(PROGRESS_LOG).handlers = [screen]


def fail(message: str, log: Path) -> None:
    """End the job with `message` on the screen and in its log."""
    text = for_terminal(message) + "\n"
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        file.write(text)
    sys.exit("\n" + text)


def _store(result: Any, spec: Mapping[str, Any], job: WorkflowJob) -> None:
    with (job.folder / RESULT).open("wb") as file:
        pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
    flush(job.folder / RESULT)
    if hasattr(result, "tables"):
        from semicat.tables import marked, write_table  # pandas loads after the thread limits are set

        tables, simulated = result.tables(), all(dataset.is_simulated for dataset in job.datasets.values())
        if tables.keys() - spec["tables_of_parts"] != set(spec["tables"]):
            raise RuntimeError(
                f"The rule {spec['rule']} lists the tables {spec['tables']}, but its result's `tables()` "
                f"gives {list(tables)}. Make the rule's outputs agree."
            )
        for name in spec["tables"]:
            write_table(marked(tables[name], simulated), job.folder / f"{name}.csv")
    *earlier, own = job.origins
    write_origins([*earlier, replace(own, result=sha256(job.folder / RESULT)[:32])], job.folder)
