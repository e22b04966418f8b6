"""The vectorisable arithmetic, and the cache of compiled code."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import poch

from models.builders import WITH_KERNEL
from semicat.models import Sequences
from semicat.models.kernels import lanes, powers
from semicat.models.kernels.arithmetic import exp, log
from semicat.models.kernels.clusters import gamma_ratio

HELPER = "from semicat.models.kernels.compiling import inlined\n@inlined\ndef number():\n    return {}\n"
MIDDLE = "from inner import inlined, number\n@inlined\ndef passed_on():\n    return number()\n"
OUTER = """
from middle import passed_on
from semicat.models.kernels.compiling import kernel
@kernel
def run():
    return passed_on()
print(run(), "loaded" if run.stats.cache_hits else "compiled")
"""


def test_the_arithmetic_matches_numpy_and_scipy():
    each = numba.njit(lambda x, y: (exp(x), log(y)))
    x = np.linspace(-707, 707, 5001)
    found = np.array([each(*values) for values in zip(x, np.exp(x), strict=True)])
    assert_allclose(found[:, 0], np.exp(x), rtol=1e-12)
    assert_allclose(found[:, 1], x, rtol=1e-15, atol=1e-13)
    assert [each(far, 1.0)[0] for far in (-709.0, -1e300, -np.inf)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("ours", "theirs", "x"),
    [
        (powers.exp2, np.exp2, np.linspace(-125, 126, 4096)),
        (powers.log2, np.log2, np.geomspace(1e-37, 1e37, 4096)),
        (powers.log2_of_one_plus, lambda x: np.log1p(x) / np.log(2), np.geomspace(1e-30, 1e30, 4096)),
        (gamma_ratio, lambda a: poch(a, 0.5) ** 2, np.geomspace(1, 1e9, 4096)),
    ],
    ids=["exp2", "log2", "log2_of_one_plus", "gamma_ratio"],
)
def test_the_arithmetic_of_lanes_matches_numpy_and_scipy(ours, theirs, x):
    @numba.njit
    def apply(values):
        for place in range(0, len(values), lanes.WIDTH):
            lanes.store(values, place, ours(lanes.load(values, place)))
        return values

    assert_allclose(apply(x.copy()), theirs(x), rtol=1e-6 if ours is gamma_ratio else 1e-13)
    x = x.astype(np.float32)
    assert_allclose(apply(x.copy()), theirs(x.astype(float)), rtol=1e-6)


def test_equal_stimuli_share_a_level_within_their_sequence():
    stimuli = np.random.default_rng(0).integers(-9, 9, (2000, 2)) / 4
    batch = Sequences(stimuli, np.zeros(2000), [0, 1500, 2000], 2)
    for span in batch.spans:
        seen = {}
        assert batch.levels[span].tolist() == [seen.setdefault(tuple(x), len(seen)) for x in stimuli[span]]


@pytest.fixture
def run(tmp_path):
    """Runs a kernel whose helper's helper is in another file, in a new process with its own user cache."""
    for name, code in {"inner": HELPER.format(1), "middle": MIDDLE, "outer": OUTER}.items():
        (tmp_path / f"{name}.py").write_text(code)
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env |= {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home/cache")}
    command = [sys.executable, "-B", str(tmp_path / "outer.py")]
    return lambda: subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.slow
def test_an_edit_to_a_helper_in_another_file_recompiles(run, tmp_path):
    assert [run(), run()] == ["1 compiled", "1 loaded"]
    (tmp_path / "inner.py").write_text(HELPER.format(2))
    assert run() == "2 compiled"


@pytest.mark.slow
def test_a_read_only_install_caches_in_the_users_folder(run, tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even the superuser
    assert [run(), run()] == ["1 compiled", "1 loaded"]
    assert list((tmp_path / "home").rglob("outer*.nbc"))


@pytest.mark.slow
def test_with_nowhere_to_write_it_still_runs(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run() == "1 compiled"


@pytest.mark.slow
def test_of_processes_that_start_together_one_compiles(run):
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(lambda _: run(), range(3))) == ["1 compiled", "1 loaded", "1 loaded"]


@pytest.mark.slow
def test_after_each_learner_has_run_on_a_line_and_in_a_plane_another_process_compiles_nothing():
    for family in WITH_KERNEL.values():
        family().predict(np.zeros((1, family.fewest_dimensions)), [0])
        family().predict([[0.0, 0.0]], [0])
    code = f"""
from numba.core import event
from semicat.models import PriorItems, learner_class
with event.install_recorder("numba:compile") as compiled:
    for family in map(learner_class, {list(WITH_KERNEL)}):
        family(w=1, forgetting=0).typical([[0, 1], [2, 3]], [2, -1], prior=PriorItems([[0, 0]], [1]))
        family().predict([[0] * family.fewest_dimensions] * 2, [0, -1])
print(len(compiled.buffer))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "0\n"
