"""What it takes to get a page's numbers again: settings, versions and input checksums."""

import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version

import pandas as pd
import yaml

from semicat.report.blocks import Block, Code, Details, Section, Table, Text
from semicat.report.methods import method
from semicat.report.references import MOLDER
from semicat.settings.config import Config
from semicat.settings.dataset import Dataset
from semicat.trials import SourceFile

PACKAGES = ("semicat", "snakemake", "numpy", "scipy", "pandas", "numba", "matplotlib")


def section(datasets: Mapping[str, Dataset], config: Config, sources: Sequence[SourceFile] = ()) -> Section:
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    blocks: list[Block] = [Text(f"Seed {config.seed}. Python {platform.python_version()}, {versions}.")]
    software = (
        "The analyses were run with semicat {} under Python {} and Snakemake {} ({}), with the seed {}."
    )
    values = version("semicat"), platform.python_version(), version("snakemake"), MOLDER, config.seed
    blocks.append(method("Software", software, *values))
    for name, dataset in datasets.items():
        # Most defaults are those of categorization, and would mislead on a dataset of another kind.
        as_given = dataset.kind != "categorization"
        settings = dataset.model_dump(mode="json", by_alias=True, exclude_none=True, exclude_unset=as_given)
        used = {key: value for key, value in settings.items() if value not in ([], {}, "")}
        text = yaml.safe_dump(used, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
        title = f"Settings of {name}" + ("" if as_given else ", with defaults filled in")
        blocks.append(Details(title, [Code(text)]))
    if sources:
        files = pd.DataFrame({"File": [s.path for s in sources], "SHA-256": [s.sha256 for s in sources]})
        blocks.append(Details("Input checksums", [Table(files, "The files read.", limit=len(files))]))
    return Section("Settings and versions", blocks, folded=True)
