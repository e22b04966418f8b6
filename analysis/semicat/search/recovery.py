"""How many people a design needs: model recovery by the report's own rules, at growing sizes."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from semicat.checks.generators import Generator
from semicat.checks.refit import Refitter
from semicat.fitting.progress import Progress
from semicat.fitting.surface import Map
from semicat.search.outcome import OWN, SEARCHED
from semicat.search.stage import Stage
from semicat.seeds import derive
from semicat.settings.simulate import Simulation

DESIGNS = {OWN: "your design", SEARCHED: "the searched design"}
FEWEST = 6
"""People in all. The comparison gives no verdict on fewer than five."""
AT_ONCE = 2
"""Studies per model, between two looks at whether a size can still be enough."""


def sizes_up_to(largest: int, conditions: int) -> list[int]:
    """People per condition, for about 6, 8, 12, 16, 24, ... in all."""
    totals = (first * 2**power for power in itertools.count() for first in (FEWEST, FEWEST * 4 // 3))
    each = (math.ceil(total / conditions) for total in totals)
    smaller = itertools.takewhile(lambda size: size < largest, each)
    return sorted({*smaller, max(largest, math.ceil(FEWEST / conditions))})


@dataclass(frozen=True, eq=False)
class Recoverer:
    """Study n of a model has the same true values in every design and at every size."""

    name: str
    design: Simulation
    stage: Stage
    generators: Sequence[Generator]
    replications: int
    accuracy: float
    seed: int
    each: Map = map

    def ladder(self, sizes: Sequence[int], whole: int = 0) -> Iterator[pd.DataFrame]:
        """The studies at each size, until one is enough. The last size, and `whole`, are never cut short."""
        for size in sizes:
            yield (studies := self.studies(size, size in (whole, sizes[-1])))
            if self.is_enough(studies):
                if size < whole:
                    yield self.studies(whole)
                return

    def is_enough(self, studies: pd.DataFrame) -> bool:
        """Or, of some of a size's studies, whether it can still be."""
        return bool((~studies["right"]).sum() <= (1 - self.accuracy) * self.total + 1e-9)

    @property
    def total(self) -> int:
        return self.replications * len(self.generators)

    def studies(self, size: int, whole: bool = True) -> pd.DataFrame:
        """A row per study. Unless `whole`, they end once too many have missed for `accuracy`."""
        data = self.stage.data(self.design, size, derive(self.seed, "sequences"))
        specs = [source.spec for source in self.generators]
        refit = Refitter(specs, data, self.stage.dataset.fitting, self.seed)
        task = f"studies of {len(data.names)} simulated people in {DESIGNS[self.name]}"
        meter = Progress(task, lambda: 0).meter([self.total])

        def study(which: tuple[int, Generator]) -> tuple:
            number, source = which
            name = source.spec.name
            _, counts, expected = source.study(data, derive(self.seed, name, number))
            ranking = refit(counts, expected).ranking
            meter.ran(1)
            right = ranking.clear and ranking.base_model == name
            return len(data.names), name, number, ranking.base_model, ranking.clear, right

        rows: list[tuple] = []
        numbers = range(1, self.replications + 1)
        for first in range(0, self.replications, AT_ONCE):
            rows += self.each(study, itertools.product(numbers[first : first + AT_ONCE], self.generators))
            table = pd.DataFrame(
                rows, columns=["participants", "generator", "replication", "best", "named", "right"]
            )
            if not (whole or self.is_enough(table)):
                break
        return table
