"""A search from the dataset file to its page and its trial lists."""

import pandas as pd
import pytest
import yaml

from search.builders import searched
from workflow.lab import new_study, pending, snakemake, write_dataset


@pytest.mark.slow
def test_a_plan_publishes_the_searched_design_and_its_lists_and_follows_an_edit(tmp_path):
    top = {"plan": {"participants": 3, "replications": 10, "control": False}, "models": []}
    dataset = searched(top=top, teach={"boundary": 0.5}, vary=["labeled", "lengths"], trials=101)
    keys = dataset.model_dump(mode="json", by_alias=True, exclude_unset=True)
    write_dataset(new_study(tmp_path), keys=keys)
    snakemake(tmp_path, "reports/plan/pilot.html", cores=1)
    folder = tmp_path / "results/pilot"
    design = yaml.safe_load((folder / "searched_design.yaml").read_text(encoding="utf-8"))["simulate"]
    items = {item["label"]: item["stimulus"] for item in design["blocks"][0]["items"]}
    trials = pd.read_csv(folder / "searched_trial_lists/psychopy/list-001.csv")
    assert trials.groupby("label")["stim_x"].first().to_dict() == items != {"a": -1, "b": 1}
    assert 91 < len(trials) <= 101
    assert "The target is 0.500" in (tmp_path / "reports/plan/pilot.html").read_text(encoding="utf-8")
    keys["simulate"]["blocks"][0]["copies"] += 1
    write_dataset(tmp_path, keys=keys)
    assert {"search", "replicate_candidate", "power"} <= pending(tmp_path, "reports/plan/pilot.html")
    del keys["search"]
    write_dataset(tmp_path, keys=keys | {"simulate": design})
    snakemake(tmp_path, "reports/plan/pilot.html", cores=1)
    assert "The target is" not in (tmp_path / "reports/plan/pilot.html").read_text(encoding="utf-8")
    assert not (folder / "searched_design.yaml").exists()
