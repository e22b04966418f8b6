"""Whole runs beside those of an earlier commit, in CPU time."""

import io
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.runs import FAMILIES, write_study
from semicat.resources import ROOT
from semicat.scaffold import create_study

PEOPLE, ROUNDS = 60, 3
RUN = ("-m", "snakemake", "--cores", "2")
CHECK = ("-c", "from semicat.cli import main; main()", "check")
TASKS = {
    "Three families": (FAMILIES, RUN),
    "No models": ([], RUN),
    "Nothing to do": (FAMILIES, RUN),
    "semicat check": (FAMILIES, CHECK),
}
LIBRARIES = ("-c", "import matplotlib.figure, numba, pandas, pydantic, scipy.special, os; os._exit(0)")
RECOVERED = "kleinschmidt2015"


def cpu_time(source: Path, study: Path, arguments: tuple[str, ...]) -> float:
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    environment["PYTHONPATH"] = str(source / "analysis")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], cwd=study, env=environment, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def show(task: str, then: float, now: float) -> None:
    print(f"{task:<16}{then:>14.1f}{now:>10.1f}{now / then:>8.2f}", flush=True)


def small_study(sources: dict[str, Path], scratch: Path) -> None:
    """The least of some runs of each in turn. The first round also compiles the models."""
    for task, (models, arguments) in TASKS.items():
        times: dict[str, list[float]] = {side: [] for side in sources}
        for side in [*sources] * ROUNDS:
            study = scratch / f"{side}_{len(models)}"
            if task in ("Three families", "No models"):
                shutil.rmtree(study, ignore_errors=True)
                write_study(study, PEOPLE, models)
            times[side].append(cpu_time(sources[side], study, arguments))
        show(task, *map(min, times.values()))
    (scratch / "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
    empty, imports = (min(cpu_time(ROOT, scratch, task) for _ in range(ROUNDS)) for task in (RUN, LIBRARIES))
    print(f"Snakemake takes {empty:.1f} s on an empty workflow, and importing the libraries {imports:.1f} s.")


def recovery(sources: dict[str, Path], scratch: Path, replications: int) -> None:
    """Of the models in the earlier commit's dataset file, once they are fitted."""
    path, command = Path(f"config/datasets/{RECOVERED}.yaml"), (*RUN, f"reports/recovery/{RECOVERED}.html")
    keys = (sources["then"] / path).read_text() + f"recovery: {{replications: {replications}}}\n"
    times, found = [], {}
    for side, source in sources.items():
        create_study(study := scratch / f"{side}_recovery", extra={path: keys})
        cpu_time(source, study, (*command, "--omit-from", "recover"))
        times.append(cpu_time(source, study, command))
        found[side] = accuracy(study / "results" / RECOVERED)
    show("Recovery", *times)
    print(pd.DataFrame(found).round(3).to_string())


def accuracy(results: Path) -> dict[str, float]:
    models, parameters = (pd.read_csv(results / f"recovery_{name}.csv") for name in ("models", "parameters"))
    named = models.query("criterion == 'verdict' and answer != 'cannot tell'")
    return {
        "studies": models.query("criterion == 'verdict'")["n"].sum(),
        "right model named": named.query("correct")["n"].sum(),
        "wrong model named": named.query("not correct")["n"].sum(),
        "right model scores best": models.query("criterion == 'best score' and correct")["n"].sum(),
        "median RMSE": parameters["rmse"].median(),
        "coverage": parameters["coverage"].mean(),
    }


def main(commit: str, replications: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sources = {"then": Path(scratch, "source"), "now": ROOT}
        packed = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(sources["then"], filter="data")
        print(f"{'':<16}{commit + ', s':>14}{'now, s':>10}{'ratio':>8}")
        small_study(sources, Path(scratch))
        if replications:
            recovery(sources, Path(scratch), replications)
