"""A dataset's statistics, from its trials and its boundaries."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from semicat.boundaries.cells import Answers
from semicat.boundaries.likeness import share_stimuli
from semicat.boundaries.people import STATUSES, against_majority, overlooking, unbounded
from semicat.boundaries.result import Boundaries, fit_boundaries
from semicat.errors import InputError
from semicat.job import Job
from semicat.settings.boundaries import BoundarySettings
from semicat.settings.dataset import Dataset
from semicat.settings.statistics import FITTED, Contrast, MixedSettings, StatisticsSettings
from semicat.stats import counts, factorial
from semicat.stats.contrasts import Tested, design_contrasts, run_contrast
from semicat.stats.design import Design, checked_design
from semicat.stats.means import cell_means
from semicat.stats.mixed.adjusted import Adjustment
from semicat.stats.mixed.result import Mixed, mixed_model
from semicat.stats.order import is_sorted
from semicat.stats.outcomes import Outcomes
from semicat.stats.outliers import Judged, Screened, Source, outlier_table
from semicat.stats.reversals import mirrored
from semicat.stats.taught import relabeling
from semicat.stats.ttests import ttest_table
from semicat.stats.unlabeled import Unlabeled, judge_unlabeled
from semicat.trials import EXCLUSION_COLUMNS, KEPT, Trials, no_exclusions

TABLES = (
    *("anova", "ttests", "cell_means", "anova_slopes", "anova_bounded", "gtests", "relabeling"),
    *("adjusted_boundaries", "mixed", "mixed_estimates", "same_stimulus", "outliers"),
)
MEAN_COLUMNS = ["n_people", "boundary", "boundary_sd", "ci_low", "ci_high"]
SLOPE_MEASURES = {"log": "log_slope", "raw": "slope", "jnd": "jnd"}


def _no_anova() -> pd.DataFrame:
    return pd.DataFrame(columns=factorial.COLUMNS)


@dataclass(frozen=True, eq=False)
class Statistics:
    """A table that does not apply has no rows. `fast` leaves `relabeling` and all after it None."""

    settings: StatisticsSettings
    design: Design
    anova: pd.DataFrame
    ttests: pd.DataFrame
    gtests: pd.DataFrame
    exclusions: pd.DataFrame
    problem: str = ""
    """Why there is no ANOVA, although the design has factors."""
    tested: list[Tested] = field(default_factory=list, repr=False)
    """The people behind each row of `ttests`."""
    outcomes: Outcomes | None = field(default=None, repr=False)
    """What the ANOVA was run on. Counts have none."""
    procedure: str = "two_step"
    shared: bool = True
    """Whether the cells that the tests compare share their stimuli."""
    model: MixedSettings = field(default_factory=MixedSettings)
    """The mixed model's settings, less the terms that these trials do not allow."""
    judged: tuple[Judged, ...] = field(default=(), repr=False)
    """What each outlier rule made of the values."""
    misshapen: pd.Series = None
    """The people whose fits `procedure: two_step` keeps, although their answers rise and fall."""
    relabeling: pd.DataFrame = None
    outliers: pd.DataFrame = None
    kept_reversed: pd.Series = None
    """The people in the ANOVA who have a reversed curve, under `keep_reversed`."""
    cell_means: pd.DataFrame = None
    anova_slopes: pd.DataFrame = None
    adjusted_boundaries: pd.DataFrame = None
    mixed: Mixed | None = None
    unlabeled: Unlabeled | None = None
    unbounded: pd.Series = None
    """The people whose own boundary is in the ANOVA, although its interval has no limits."""
    anova_bounded: pd.DataFrame = None
    ttests_bounded: pd.DataFrame = None
    """The tests again without those people, if there are any."""
    anova_unscreened: pd.DataFrame = None
    ttests_unscreened: pd.DataFrame = None
    """The tests again with the outliers, if there are any."""

    def tables(self) -> dict[str, pd.DataFrame]:
        found = vars(self) | {
            "mixed": self.mixed and self.mixed.tests,
            "mixed_estimates": self.mixed and self.mixed.estimates,
            "same_stimulus": self.unlabeled and self.unlabeled.same_stimulus.table,
        }
        return {name: found[name] for name in TABLES if found[name] is not None}


def analyse(
    trials: Trials,
    boundaries: Boundaries | None,
    dataset: Dataset,
    *,
    fast: bool = False,
    rough: bool = False,
) -> Statistics:
    """The ANOVA, the t-tests and the other tests that `dataset` asks for. Fits `boundaries` if they are None.

    `fast` gives only the ANOVA on boundaries, the t-tests without Bayes factors and the G-tests, for use on
    many simulated studies. Where exclusions leave too few people, a test has no row or NaN; only a fault of
    the design or the settings raises `InputError`. `rough` is that of `fit_mixed`.
    """
    boundaries = boundaries or fit_boundaries(trials, dataset.boundaries, fast=fast)
    study = _Study(trials, boundaries, dataset, rough)
    result = study.tests(fast)
    if fast:
        return result
    result = replace(
        result,
        relabeling=relabeling(trials, boundaries.table, study.design),
        outliers=outlier_table(result.judged, study.design),
        kept_reversed=pd.Series(dtype="str"),
        cell_means=pd.DataFrame(columns=MEAN_COLUMNS),
        anova_slopes=_no_anova(),
        adjusted_boundaries=pd.DataFrame(columns=["participant", *trials.factors, *FITTED]),
        mixed=Mixed(),
        misshapen=pd.Series(dtype="str"),
        unbounded=pd.Series(dtype="str"),
        anova_bounded=_no_anova(),
    )
    if result.outcomes and study.answers.n.any():
        result = study.in_full(result, result.outcomes)
    unlabeled = study.unlabeled(result)
    names = trials.people()["participant"].iloc[unlabeled.same_stimulus.left_out]
    left = [(name, "same-stimulus test", "no curve, or too few stimuli answered twice") for name in names]
    return replace(result, unlabeled=unlabeled, exclusions=_exclusions(left, result.exclusions))


def unlabeled_effect(trials: Trials, dataset: Dataset, rough: bool = False) -> Unlabeled:
    """`analyse(...).unlabeled` without the rest. "Not tested" for a dataset that has no statistics."""
    if not dataset.has_boundary:
        return Unlabeled()
    try:
        study = _Study(trials, fit_boundaries(trials, dataset.boundaries, fast=True), dataset, rough)
        return study.unlabeled(study.tests(fast=True))
    except InputError:
        return Unlabeled()


def _exclusions(rows: list[tuple[str, str, str]], earlier: pd.DataFrame | None = None) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=EXCLUSION_COLUMNS, dtype="str")
    return table if earlier is None else pd.concat([earlier, table], ignore_index=True)


def _layout(
    trials: Trials, dataset: Dataset, fitting: BoundarySettings
) -> tuple[Design, Design, bool, list[Contrast]]:
    """The design, that with all groups that tests compare, whether those share stimuli, and the contrasts."""
    answers, settings = Answers.of(trials, fitting), dataset.statistics
    design = checked_design(trials, answers, dataset)
    compared = replace(design, between=_told_apart(design, trials, settings.contrasts))
    shared = share_stimuli(answers, compared.trial_cells(trials, answers.person))
    follow = settings.design_contrasts and answers.n.any()
    return design, compared, shared, [*settings.contrasts, *(design_contrasts(design) if follow else ())]


class _Study:
    def __init__(self, trials: Trials, boundaries: Boundaries, dataset: Dataset, rough: bool) -> None:
        self.rough = rough
        self.trials, self.boundaries, self.settings = trials, boundaries, dataset.statistics
        self.answers, self.numbered = Answers.of(trials, boundaries.settings), dataset.numbers_its_trials
        self.design, self.compared, self.shared, self.contrasts = trials.once(
            _layout, dataset, boundaries.settings
        )
        self.gtests = counts.g_tests(trials, self.settings.stimuli, self.design, boundaries.settings)
        self.everywhere = np.ones(len(self.design.cells), dtype=bool)
        automatic = "two_step" if self.shared else "mixed"
        self.procedure = automatic if self.settings.procedure == "auto" else self.settings.procedure

        # A published analysis had no test of shape, and `two_step` is there to redo one.
        table, keep = boundaries.table, self.settings.keep_reversed
        self.table = table.assign(status=overlooking(table, self.settings.procedure == "two_step", keep))
        self.misshapen = (table["status"] == "not_monotonic") & (self.table["status"] == "ok")
        self.reversed = against_majority(table) & keep

    @cached_property
    def model(self) -> MixedSettings:
        history = self.settings.mixed.history and not is_sorted(self.trials, self.answers)
        return self.settings.mixed.model_copy(update={"history": history})

    @cached_property
    def mixed(self) -> Mixed:
        fitted = Outcomes.of(self.design, self.boundaries.table)
        fitted = fitted.without_outliers(self.screened(self.everywhere).outliers)
        return mixed_model(*self.one_way, fitted, self.model)

    @cached_property
    def one_way(self) -> tuple[Trials, Answers]:
        return mirrored(self.trials, self.answers, self.reversed)

    @cached_property
    def screened(self) -> Screened:
        fitted = Outcomes.of(self.design, self.table)
        return Screened(self.settings.outliers, fitted, self.source, self.procedure == "mixed")

    def source(self, fitted: Outcomes) -> Source:
        if self.procedure == "two_step":
            return lambda _: fitted
        return Adjustment(fitted, *self.one_way, self.compared, self.model, self.rough)

    def run_contrasts(self, source: Source) -> list[Tested]:
        return [
            test for each in self.contrasts for test in run_contrast(each, self.design, source, self.trials)
        ]

    def tests(self, fast: bool) -> Statistics:
        return self.on_counts() if self.trials.aggregated else self.on_people(fast)

    def unlabeled(self, result: Statistics) -> Unlabeled:
        if result.outcomes and self.answers.n.any() and (self.model.covariates or self.trials.has_items):
            tables = {"mixed": self.mixed.tests}  # No other test allows for those.
        elif self.procedure == "two_step" and not self.shared:
            tables = {"gtests": result.gtests}  # Lapses alone would set these groups' own fits apart.
            if result.outcomes and self.answers.n.any():
                tables["mixed"] = self.mixed.tests
        else:
            slopes = self.on_slopes(result.outcomes) if result.anova_slopes is None else result.anova_slopes
            tables = {"anova": result.anova, "anova_slopes": slopes, "gtests": result.gtests}
        return judge_unlabeled(self.trials, self.answers, self.design, tables, self.numbered)

    def on_slopes(self, outcomes: Outcomes | None) -> pd.DataFrame:
        measure = SLOPE_MEASURES.get(self.settings.slopes)
        return _anova(outcomes, measure)[0].assign(measure=measure) if outcomes and measure else _no_anova()

    def on_counts(self) -> Statistics:
        # Stimuli are no sample of people, so a Bayes factor would only lend the test more weight.
        tests = list(counts.paired_over_stimuli(self.trials, self.design, self.boundaries.settings))
        tables = _no_anova(), ttest_table(tests, None), self.gtests, no_exclusions()
        return Statistics(self.settings, self.design, *tables)

    def on_people(self, fast: bool) -> Statistics:
        outcomes, judged = self.screened.with_judgements(self.everywhere)
        tested = self.run_contrasts(self.screened)
        anova, problem = _anova(outcomes, "boundary")
        left = _not_kept(self.trials, self.design, self.settings)
        if self.answers.n.any():
            incomplete = ~outcomes.complete()
            left += outcomes.leaving(incomplete, "ANOVA and t-tests", outcomes.reasons(incomplete))
        left += dict.fromkeys(row for test in tested for row in test.left_out)
        ttests = ttest_table([test.test for test in tested], None if fast else self.settings.bayes_scale)
        tables = anova, ttests, self.gtests, _exclusions(left)
        method = self.procedure, self.shared, self.model, judged
        return Statistics(self.settings, self.design, *tables, problem, tested, outcomes, *method)

    def in_full(self, result: Statistics, outcomes: Outcomes) -> Statistics:
        """With the cell means, the slopes, the mixed model and the tests without undetermined boundaries."""
        design, mixed, left = self.design, self.mixed, []
        kept = design.wide(self.misshapen).any(axis=1) & outcomes.complete()
        misshapen = design.people["participant"][kept]
        result = replace(result, cell_means=_cell_means(outcomes), mixed=mixed, misshapen=misshapen)
        if self.procedure == "mixed":
            result = replace(result, adjusted_boundaries=outcomes.table())
        if measure := SLOPE_MEASURES.get(self.settings.slopes):
            result = replace(result, anova_slopes=self.on_slopes(outcomes))
            steep = outcomes.complete() & ~outcomes.complete(measure) & bool(design.between + design.within)
            left = outcomes.leaving(steep, "ANOVA on slopes", outcomes.reasons(steep))
        turned = design.wide(pd.Series(self.reversed)).any(axis=1) & outcomes.complete()
        result = replace(result, kept_reversed=design.people["participant"][turned])
        reason = f"{STATUSES['reversed']}, which statistics.keep_reversed keeps in the tests"
        left += outcomes.leaving(turned, KEPT, [reason] * turned.sum())
        people = design.wide(pd.Series(unbounded(self.table))).any(axis=1) & outcomes.complete()
        if people.any() and self.procedure == "two_step":
            rest = self.source(outcomes.without(people))
            result = replace(
                result,
                unbounded=design.people["participant"][people],
                anova_bounded=_anova(rest(self.everywhere), "boundary")[0],
                ttests_bounded=ttest_table([test.test for test in self.run_contrasts(rest)], None),
            )
        if len(result.outliers):
            whole = Screened([], self.screened.fitted, self.source, self.procedure == "mixed")
            result = replace(
                result,
                anova_unscreened=_anova(whole(self.everywhere), "boundary")[0],
                ttests_unscreened=ttest_table([test.test for test in self.run_contrasts(whole)], None),
            )
        return replace(result, exclusions=_exclusions(left + mixed.left_out, result.exclusions))


def _told_apart(design: Design, trials: Trials, contrasts: list[Contrast]) -> tuple[str, ...]:
    """The between factors of the ANOVA, and those that a contrast on fitted values names."""
    named = {name for c in contrasts if c.measure[0] in FITTED for name in c.factors}
    return tuple(name for name in trials.between if name in {*design.between, *named})


def _anova(outcomes: Outcomes, measure: str) -> tuple[pd.DataFrame, str]:
    design, people = outcomes.design, outcomes.complete(measure)
    if outcomes.problem:
        return _no_anova(), (
            f"The tests rest on the mixed model, and there is none: {outcomes.problem}. "
            "`statistics: {procedure: two_step}` tests each person's own fit."
        )
    group = design.group[people]
    problems = factorial.size_problems(design.people, design.between, group)
    if problems or not design.between + design.within:
        return _no_anova(), "".join(problems)
    values = outcomes.of_curves(measure)[people]
    return factorial.anova_of(values, group, design.levels, design.between, design.within), ""


def _not_kept(trials: Trials, design: Design, settings: StatisticsSettings) -> list[tuple[str, str, str]]:
    if design.kept_people.all():
        return []
    rows = []
    for person in trials.people()[~design.kept_people].to_dict("records"):
        other = [
            f"{f} = {person[f]}" for f, kept in settings.keep.items() if person.get(f, kept[0]) not in kept
        ]
        rows.append((person["participant"], "statistics", f"{', '.join(other)} is not in statistics.keep"))
    return rows


def _cell_means(outcomes: Outcomes) -> pd.DataFrame:
    """The mean boundary of the ANOVA's people in each cell, with its t interval."""
    levels, means = cell_means(outcomes.boundary, outcomes.complete(), outcomes.design)
    return pd.concat([levels, means.set_axis(MEAN_COLUMNS, axis=1)], axis=1)


def step(job: Job) -> Statistics:
    return analyse(job.load("trials"), job.load("boundaries"), job.dataset)
