"""Keys for searching a better design than the one in `simulate`."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from semicat.settings.base import Names, OneOrMore, Settings
from semicat.settings.blocks import Point
from semicat.settings.simulate import MAX_TRIALS_EACH

Choice = Literal["labeled", "unlabeled", "order", "lengths"]


class Teach(Settings):
    boundary: float
    """Where the learner's boundary should lie after the last trial, in the stimulus's units."""
    learner: str | None = None
    """A name in `plan.learners`, or with `estimates` in `models`. The first by default."""


class Search(Settings):
    vary: Annotated[list[Choice], OneOrMore] = Field(default=list(get_args(Choice)), min_length=1)
    """What the search may change."""
    blocks: Names = Field(default_factory=list)
    """The blocks in which it may do so. All by default."""
    trials: int | None = Field(default=None, ge=1, le=MAX_TRIALS_EACH)
    """The most trials for one person. As many as the design's longest condition has by default."""
    low: Point | None = None
    """The lowest stimulus that it may choose, per dimension. The design's lowest by default."""
    high: Point | None = None
    """The highest."""
    round_to: float | None = Field(default=None, gt=0)
    """The stimuli that it chooses are multiples of this."""
    teach: Teach | None = None
    """Search for the design that teaches a boundary, and not for the one that tells `models` apart."""
    estimates: str | None = None
    """A fitted dataset of this study. Simulated people are then like its participants."""
    designs: int = Field(default=450, ge=30, le=100_000)
    """How many designs are tried."""
    accuracy: float = Field(default=0.9, gt=0, lt=1)
    """The share of studies that should name the right model."""
    replications: int = Field(default=20, ge=2, le=10_000)
    """How many studies per model test a design at one number of people."""


class SearchKeys(Settings):
    search: Search | None = None
    """Makes `snakemake plan` search for a better design."""

    @model_validator(mode="after")
    def _has_a_design_to_change(self) -> Self:
        designed = getattr(self, "simulate", None) and getattr(self, "kind", None) == "categorization"
        if self.search and not designed:
            raise ValueError("`search` needs a `simulate` block, in a dataset of kind categorization.")
        return self


def estimates_problems(dataset: Any, study: Mapping[str, Any]) -> Iterator[str]:
    """Why the dataset that `search.estimates` names, among those of `study`, cannot lend its estimates."""
    name = dataset.search and dataset.search.estimates
    if name is None:
        return
    fitted = [n for n, other in study.items() if other.kind == "categorization" and other.models]
    if name not in fitted:
        known = ", ".join(fitted) or "none"
        yield f"search.estimates: '{name}' is no valid dataset with `models`. This study has {known}."
        return
    other, teach = study[name], dataset.search.teach
    titles = [model.title for model in other.models]
    own = [model.title for model in dataset.recovery.plan_models or dataset.models]
    wanted = [teach.learner] if teach and teach.learner else own
    for title in (title for title in wanted[: 1 if teach else None] if title not in titles):
        yield f"search.estimates: '{name}' does not fit '{title}'. It fits {', '.join(titles)}."
    if len(other.stimulus) != len(dataset.stimulus) or other.categories != dataset.categories:
        yield f"search.estimates: '{name}' needs this design's `categories` and number of dimensions."
    if other.prior_items != dataset.prior_items:
        yield f"search.estimates: '{name}' needs this design's `prior_items`, on which its estimates depend."
