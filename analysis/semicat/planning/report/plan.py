"""A design's plan: its power, the effects that each model predicts, and where the models disagree."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from semicat.analyses import shown_in
from semicat.job import WorkflowJob
from semicat.planning.disagreement import EXACT, FEWEST, PEOPLE, Disagreement
from semicat.planning.power import PowerAnalysis
from semicat.planning.report import figures
from semicat.planning.tests import ESTIMATES, T_TEST
from semicat.report import provenance
from semicat.report.apa import bounded, fixed, headings, interval, listing, number, percent, say
from semicat.report.blocks import (
    Block,
    Bullets,
    Caution,
    Details,
    Finding,
    Note,
    Page,
    Plot,
    Section,
    Table,
    Text,
)
from semicat.report.context import Context
from semicat.report.listing import Listing
from semicat.report.pages import sections_of, write_job_page
from semicat.settings.plan import candidates
from semicat.simulate.design import design_of
from semicat.simulate.report.design import plan_section
from semicat.simulate.report.populations import describe_population
from semicat.trials import no_exclusions

WORTH_A_CAUTION = 0.1


def sections(result: PowerAnalysis, context: Context) -> list[Section]:
    found = [Section("Power", list(_power(result, context)))]
    if not (result.effects.empty and result.boundaries.empty):
        found.append(Section("Predicted effects", list(_effects(result, context))))
    if result.disagreement:
        blocks = _disagreement(result, result.disagreement, context)
        found.append(Section("Where the models disagree", list(blocks)))
    return [*found, Section("The candidate models", [_candidates(result, context)])]


def _candidates(result: PowerAnalysis, context: Context) -> Bullets:
    return Bullets(
        [
            say("<b>{}</b>: each simulated participant {}", name, describe_population(people[0]))
            if all(population == people[0] for population in people)
            else say("<b>{}</b>: each condition has a simulated population of its own.", name)
            for name, people in candidates(design_of(context.dataset), result.plan).items()
        ]
    )


def _share(row: pd.Series) -> str:
    text = f"{percent(row['power'])} [{percent(row['ci_low'])}, {percent(row['ci_high'])}]"
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _needs(result: PowerAnalysis, test: str, learner: str) -> str:
    """The smallest size from which on the power is reached."""
    rows = result.curve(test, learner)
    enough = rows[(rows["power"] >= result.plan.power)[::-1].cummin()[::-1]]
    row = rows.iloc[-1] if enough.empty else enough.iloc[0]
    outcome = "not even {:,} suffice" if enough.empty else "{:,} suffice"
    return say(
        "if people follow <i>{}</i>, {} ({})", learner, outcome.format(row["participants"]), _share(row)
    )


def _yours(context: Context) -> str:
    """On a page with a searched design, a headline says which one it is about."""
    return " in your own design" if context.dataset.search else ""


def _finding(result: PowerAnalysis, test: str, context: Context) -> str:
    rivals = [name for name in result.learners if not result.is_control(name)]
    text = say(
        "Participants per condition for {} power on “{}”{}: {}.",
        percent(result.plan.power),
        test,
        _yours(context),
        say("; ").join(_needs(result, test, name) for name in rivals),
    )
    for name in filter(result.is_control, result.learners):
        last = result.curve(test, name).iloc[-1]
        text += say(
            " If they ignore unlabeled trials, {} of the experiments with {:,} still find it.",
            _share(last),
            last["participants"],
        )
    return text


def _power(result: PowerAnalysis, context: Context) -> Iterator[Block]:
    plan, power = result.plan, result.power
    if not result.discussed:
        yield Text(
            "There is no test to plan for. Power needs one or two dimensions, two categories, enough answers "
            "to fit each person, and a factor or a contrast of your own."
        )
        return
    for index, test in enumerate(result.discussed):
        yield Finding(_finding(result, test, context), headline=index == 0)
    yield Plot(
        "power",
        figures.power_figure(result),
        f"The share of {plan.replications:,} simulated experiments in which the test is significant, with "
        f"its 95% Monte Carlo interval. Dotted lines mark {100 * plan.alpha:g}% and {percent(plan.power)}.",
        lead=1,
    )
    shown = power[power["test"].isin(result.discussed)]
    if (worst := (shown["untestable"] / shown["replications"]).max()) > WORTH_A_CAUTION:
        yield Caution(
            f"In up to {percent(worst)} of the replications a test could not be run, because too few people "
            "had a usable value. These count as finding nothing."
        )
    if opposed := result.opposed():
        yield Caution(
            say(
                "The candidates predict opposite directions for {}. Power counts either direction: see the "
                "predicted effects for which is which.",
                listing(say("“{}”", test) for test in opposed),
            )
        )
    yield Table(_wide(shown), "Power and its Monte Carlo interval, by participants per condition.")
    yield Note(
        "Each replication has equal groups and is analysed as real data would be. A result counts in either "
        f"direction, at α = {plan.alpha:g}: an ANOVA effect by its Greenhouse–Geisser p, and others by their "
        f"{'Holm-corrected' if plan.correction == 'holm' else 'uncorrected'} p. A test that could not be run "
        "counts as finding nothing. Intervals are Wilson's. Only the sizes shown were tried, and a smaller "
        "study is the start of a larger one. People who vary more than the candidates do need larger samples."
    )
    table = Table(_wide(power), "Power of every test.", context.file("plan_power"), limit=400)
    yield Details("Every test", [table])


def _wide(power: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {"Test": test, "Model": learner}
        | {f"{row['participants']:,}": _share(row) for _, row in own.iterrows()}
        for test, per_test in power.groupby("test", sort=False)
        for learner, own in per_test.groupby("learner", sort=False)
    ]
    return pd.DataFrame(rows)


def _effect(test: str, rows: pd.DataFrame) -> str:
    kind = rows["kind"].iloc[0]
    parts = [
        say("{} (<i>d</i> = {}) with <i>{}</i>", number(estimate), fixed(d), learner)
        if kind == T_TEST
        else say("{} with <i>{}</i>", bounded(estimate), learner)
        for learner, estimate, d in zip(rows["learner"], rows["estimate"], rows["d"], strict=True)
    ]
    return say("For “{}”, expect {} of {}.", test, ESTIMATES[kind], listing(parts))


def _effects(result: PowerAnalysis, context: Context) -> Iterator[Block]:
    effects = result.effects
    for test in result.discussed:
        if len(rows := effects[effects["test"] == test]):
            yield Finding(_effect(test, rows))
    if not result.boundaries.empty:
        yield from _boundaries(result, context)
    ranges = [interval(low, high) for low, high in zip(effects["low"], effects["high"], strict=True)]
    ordered = effects.assign(range=ranges).iloc[pd.factorize(effects["test"])[0].argsort(kind="stable")]
    kinds = listing(f"{ESTIMATES[kind]} ({kind})" for kind in effects["kind"].unique())
    shown = headings("test", "kind", "learner", estimate="Mean estimate")
    table = Table(
        ordered,
        say("With {:,} per condition. Estimates are {}.", result.plan.participants[-1], kinds),
        context.file("plan_effects"),
        shown | {"range": "95% of replications", "d": "Mean d"},
        {"d": fixed},
        limit=400,
    )
    yield Details("Every test's estimate", [table])
    yield Note("A partial η² or Cramér’s V is above zero even where there is no effect.")


def _boundaries(result: PowerAnalysis, context: Context) -> Iterator[Block]:
    dataset, table = context.dataset, result.boundaries
    factors = [*dataset.between, *dataset.within]
    if factors:
        spans = table.groupby("learner", sort=False)["boundary"].agg(["min", "max"])
        parts = [say("{} with <i>{}</i>", number(high - low), name) for name, low, high in spans.itertuples()]
        yield Text(say("The cells' mean boundaries lie up to this far apart: {}.", listing(parts)))
    yield Plot(
        "predicted_boundaries",
        figures.boundaries_figure(result, factors, context.look.label(dataset.stimulus[0])),
        "The mean fitted boundary in each cell, with one SD between people, over all replications. "
        "Only fits with the status ok are averaged.",
    )
    usable = table.groupby("learner", sort=False)["share_ok"].min()
    if len(few := usable[usable < 1 - WORTH_A_CAUTION]):
        yield Caution(
            say(
                "In its worst cell the design gives a usable boundary for only {}. The others are excluded "
                "from the tests, which costs power. More test items, over a wider range, may keep them in.",
                listing(say("{} with <i>{}</i>", percent(share), name) for name, share in few.items()),
            )
        )
    shown = headings("learner") | headings(factors=factors, boundary="Mean boundary", sd="SD")
    shown["share_ok"] = "Usable fits"
    file = context.file("plan_boundaries")
    numbers = Table(table, "Predicted boundaries.", file, shown, {"share_ok": percent})
    yield Details("The figure's numbers", [numbers])


def _disagreement(result: PowerAnalysis, disagreement: Disagreement, context: Context) -> Iterator[Block]:
    dataset, table = context.dataset, result.disagreement_table
    top, label = table.iloc[0], context.look.label(dataset.stimulus[0])
    yield Finding(
        say(
            "The models ({}) disagree most{} in block “{}” of condition “{}”, at {}. One answer there tells "
            "{} bits about which of them gave it.",
            listing(disagreement.expected),
            _yours(context) and ", in your own design,",
            top["block"],
            top["condition"],
            listing(f"{name} = {number(top[f'stimulus {name}'])}" for name in dataset.stimulus),
            fixed(top["bits"]),
        )
        if top["bits"] > 1e-9
        else "The models answer alike on every trial, so this design cannot tell them apart.",
        headline=True,
    )
    if dataset.has_boundary:
        figure = figures.curves_figure(result, disagreement, label, dataset.categories[1])
        caption = f"Answers by condition and block. The {figures.MARKED} most diagnostic stimuli are marked."
    else:
        figure = figures.map_figure(disagreement, dataset.stimulus, context.look)
        caption = "How much one answer tells about the model, by condition and block."
    if table.groupby(["condition", "block"]).ngroups > figures.MAX_PANELS:
        caption += f" Only the {figures.MAX_PANELS} blocks with the greatest disagreement are drawn."
    yield Plot("disagreement", figure, caption)
    shown = {name: name.removeprefix("stimulus ") for name in table} | headings("condition", "block", "bits")
    shown |= {"first_trial": "From trial", "last_trial": "To trial", "trials_each": "Trials per person"}
    formats = {name: bounded for name in table if name.startswith("P(")}
    file = context.file("plan_disagreement")
    yield Table(table, "The most diagnostic trials.", file, shown, formats, limit=figures.MARKED)
    yield Note(
        f"Probabilities are means over {PEOPLE} simulated people per condition. A block with more than "
        f"{EXACT} distinct stimuli is pooled in bins, each shown at its mean. Stimuli or bins with fewer "
        f"than {FEWEST} trials in all are left out. Bits are the Jensen–Shannon divergence between the "
        "models at these parameter values. Fitted to the same answers, they may come closer."
    )


def step(job: WorkflowJob) -> Listing:
    """A design's page of `snakemake plan`."""
    context = Context(job.name, job.dataset, cache(job.load), no_exclusions())
    sections = [s for name in shown_in(job.dataset, "plan") for s in sections_of(name, context, "plan")]
    page = Page(
        title=f"Plan: {job.dataset.title or job.name}",
        sections=[*sections, plan_section(context), provenance.section(job.datasets, job.config)],
        source=job.dataset.source,
        simulated=True,
        rests_on="simulated experiments",
        index="../plan.html",
    )
    return write_job_page(page, job)
