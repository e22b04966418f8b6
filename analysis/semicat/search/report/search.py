"""A plan's section on the searched design."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd

from semicat.checks.report.confusion import CELLS
from semicat.checks.report.recovery_figures import matrix
from semicat.report.apa import count, headings, listing, number, only_first, percent, say
from semicat.report.blocks import Block, Caution, Code, Details, Finding, Note, Plot, Section, Table, Text
from semicat.report.context import Context
from semicat.report.methods import method
from semicat.search.optimiser import FINALISTS, MEMBERS
from semicat.search.outcome import OWN, SEARCHED, Searched, Separation, Teaching
from semicat.search.predictions import BINS, STUDIES
from semicat.search.report import figures
from semicat.search.space import longest

WORTH_A_CAUTION = 0.05
NEAR = 0.01
"""A boundary within this share of the stimuli's range has reached its target."""
Formats = Mapping[str, Callable[[Any], str]]
_DESIGN: Formats = {"design": figures.TITLES.__getitem__}
_WIDEN = say(
    "Let it try more <code>designs</code>, or give it more room in <code>blocks</code>, <code>vary</code>, "
    "<code>low</code> and <code>high</code>."
)


def sections(result: Searched, context: Context) -> list[Section]:
    verdict = result.verdict
    blocks = (
        _teaching(result, verdict, context)
        if isinstance(verdict, Teaching)
        else _people(result, verdict, context)
    )
    return [
        Section("A searched design beside your own", list(blocks)),
        Section("The trials of the searched design", list(_design(result, context))),
    ]


def _lengths(result: Searched) -> Text:
    lengths = (longest(result.designs[name]) for name in (SEARCHED, OWN))
    return Text(say("A person gets up to {:,} trials in the searched design, and {:,} in yours.", *lengths))


def _rate(row: pd.Series) -> str:
    shares = (percent(row[column]) for column in ("share", "ci_low", "ci_high"))
    return say("{:,} of {:,} studies; {}, 95% CI {} to {}", row["n"], row["replications"], *shares)


def _needs(row: pd.Series, fewest: int) -> str:
    size = f"{row['participants']:,}"
    if not row["enough"]:
        return f"more than {size}"
    return f"{size} or fewer" if row["participants"] == fewest else f"about {size}"


def _people(result: Searched, verdict: Separation, context: Context) -> Iterator[Block]:
    people, accuracy = verdict.people, result.settings.accuracy
    found, own = verdict.needed(SEARCHED), verdict.needed(OWN)
    needs = [_needs(row, people["participants"].min()) for row in (found, own)]
    size = found["participants"]
    (same,) = (row for _, row in people.query("design == @OWN and participants == @size").iterrows())
    start = say("To name the right model in {} of simulated studies, the searched design", percent(accuracy))
    both = needs[0], size, _rate(found), needs[1], own["participants"], _rate(own)
    sizes = say(
        "{} needs {} participants in all (with {:,}: {}). Yours needs {} (with {:,}: {}).", start, *both
    )
    if found["ci_low"] > same["ci_high"]:
        brief = say("{} needs {} participants in all, and yours {}.", start, *needs)
        yield Finding(sizes, headline=True, brief=brief)
    else:
        doubt = say(
            "The searched design is <b>not shown to be better</b> than yours at telling the models apart."
        )
        yield Finding(
            say(
                "{} With {:,} participants in all, it names the right model in {}. Yours does in {}.",
                *(doubt, size, _rate(found), _rate(same)),
            ),
            headline=True,
            brief=doubt,
        )
        yield Text(
            say(
                "{} More <code>search.replications</code> sharpen this comparison, and more "
                "<code>search.designs</code> widen the search.",
                sizes,
            )
        )
    yield _lengths(result)
    confusion = verdict.confusion.query("criterion == 'verdict' and participants == @size")
    worst = confusion.query("design == @SEARCHED and correct").sort_values("share", kind="stable").iloc[0]
    if found["enough"] and worst["share"] < accuracy:
        yield Caution(
            say(
                "That share is over all models together. If people follow <i>{}</i>, the searched design "
                "with {:,} participants names it less often ({}).",
                *(worst["generator"], size, _rate(worst)),
            )
        )
    yield Plot(
        "search_people",
        figures.people_figure(people, accuracy),
        "The share of simulated studies in which the model comparison names the right model, with its 95% "
        f"Monte Carlo interval. The dotted line marks {percent(accuracy)}. At an open mark the simulations "
        "stopped early, because that share could no longer be reached.",
        lead=3,
        file=context.file("search_people"),
    )
    for name, title in figures.TITLES.items():
        caption = f"{title}, with {size:,} participants in all. " + CELLS.format(result.settings.replications)
        figure = matrix(confusion[confusion["design"] == name], f"Model named ({title.lower()})")
        yield Plot(f"search_confusion_{name}", figure, caption, file=context.file("search_confusion"))
    yield _predictions(
        result,
        context,
        "What each model predicts, in the block over whose trials they differ most. Points are means over "
        f"{STUDIES} sets of true values and trial orders, in {BINS} bins of the stimulus. Fitted to the "
        "same answers, the models come closer than this.",
    )
    yield from _recovery_notes(result, verdict, context)


def _recovery_notes(result: Searched, verdict: Separation, context: Context) -> Iterator[Block]:
    if alike := [name for name in verdict.specs if name not in verdict.differing]:
        yield Caution(
            say(
                "The simulated people of {} do not differ from each other. Real people do, and so more of "
                "them are needed. {}",
                listing(alike),
                "The fitted dataset has no estimates per person."
                if result.settings.estimates
                else say("Give each model a <code>spread</code> in <code>plan.learners</code>."),
            )
        )
    yield Note(
        say(
            "These studies played no part in the search. “Cannot tell” counts as a miss. Only the sizes "
            "shown were tried, up to the largest in <code>plan.participants</code>. The first to reach the "
            "aim may have done so by luck, so mind the intervals."
        )
    )
    yield method(
        "Models",
        "We tested the searched and the original design by model recovery on new simulations, with {:,} "
        "studies per model and sample size. The studies of one size shared their trial sequences. Each had "
        "true values of its own, around {}. We fitted {} to every study, without their supervised versions. "
        "A study counted as right if the generating model was shown to predict better than each of the "
        "others.",
        result.settings.replications,
        say("the estimates of {}", _source(result))
        if result.settings.estimates
        else "those in the dataset file",
        listing(verdict.specs),
    )
    shown = headings("design", "participants", n="Right", replications="Studies") | headings(
        "share", "ci_low", "ci_high"
    )
    formats: Formats = {**_DESIGN, **dict.fromkeys(("share", "ci_low", "ci_high"), percent)}
    every = Table(
        verdict.people, "Studies that name the right model.", context.file("search_people"), shown, formats
    )
    shown = headings("generator", "parameter", true_low="From", true_high="To")
    ranges = Table(verdict.ranges, "True values, with distances in scaled units.", headings=shown, limit=400)
    yield Details("Every size, and the ranges of true values", [every, ranges])


def _source(result: Searched) -> str:
    return say("{}{}", result.settings.estimates, " (itself simulated)" if result.estimates_simulated else "")


def _predictions(result: Searched, context: Context, caption: str) -> Plot:
    planned = list(context.dataset.plan.learners) if context.dataset.plan else []
    figure = figures.predictions_figure(result, planned, context.look)
    return Plot("search_predictions", figure, caption + _cut(result), file=context.file("search_predictions"))


def _cut(result: Searched) -> str:
    return only_first(figures.MOST_ROWS, len(figures.rows_of(result)), "rows")


def _lands(rows: pd.DataFrame) -> str:
    """`rows` are a design's conditions. A mean over them could hit a target that each of them misses."""
    if rows["boundary"].isna().all():
        return "with no boundary"
    if len(rows) == 1:
        return say(
            "with a mean boundary of {} (<i>SD</i> = {})", *map(number, rows.iloc[0][["boundary", "sd"]])
        )
    places = (
        say("{} in “{}”", "none" if pd.isna(boundary) else number(boundary), condition)
        for condition, boundary in zip(rows["condition"], rows["boundary"], strict=True)
    )
    return say("with mean boundaries of {}", listing(places))


def _teaching(result: Searched, taught: Teaching, context: Context) -> Iterator[Block]:
    table, cells = taught.summary("design", "learner"), taught.summary("design", "learner", "condition")
    found, own = (table.set_index(["design", "learner"]).loc[d, taught.learner] for d in (SEARCHED, OWN))
    rows = dict(list(cells[cells["learner"] == taught.learner].groupby("design")))
    yield Finding(
        say(
            "The target is {}. The searched design leaves simulated <i>{}</i> learners {}. "
            "Yours leaves them {}.",
            *(number(taught.target), taught.learner, _lands(rows[SEARCHED]), _lands(rows[OWN])),
        ),
        headline=True,
    )
    yield _lengths(result)
    span = result.predictions["stimulus"].max() - result.predictions["stimulus"].min()
    misses = (rows[SEARCHED]["boundary"] - taught.target).abs()
    if result.designs[SEARCHED] == result.designs[OWN]:
        yield Caution(say("The search found nothing better, and kept your design. {}", _WIDEN))
    elif own["distance"] <= found["distance"] and own["without_boundary"] <= found["without_boundary"]:
        yield Caution(
            say("The searched design brings this learner no closer to the target than yours. {}", _WIDEN)
        )
    elif (misses > rows[SEARCHED]["sd"].clip(lower=NEAR * span)).any():
        by = "up to " * (len(misses) > 1) + number(misses.max())
        yield Caution(
            say("The searched design's mean boundary still misses the target by {}. {}", by, _WIDEN)
        )
    if len(few := table[table["without_boundary"] > WORTH_A_CAUTION * table["people"]]):
        cases = (
            say("{} of <i>{}</i> learners in {}", percent(n / total), learner, figures.TITLES[design].lower())
            for design, learner, total, n, *_ in few.itertuples(index=False)
        )
        yield Caution(say("Some end without a boundary, and are in no mean: {}.", listing(cases)))
    yield Plot(
        "search_boundaries",
        figures.boundaries_figure(taught, context.look.label(context.dataset.stimulus[0])),
        say(
            "Each simulated person's boundary after the last trial, and the mean. The dotted line is the "
            "target. The search served <i>{}</i> alone.",
            taught.learner,
        ),
        lead=3,
    )
    yield _predictions(result, context, "Mean answers after the last trial. The dotted line is the target.")
    shown = headings("design", "learner", "condition", "people", "without_boundary", "boundary", "sd")
    yield Table(
        result.tables()["search_boundaries"],
        "Boundaries after the last trial. The distance from the target is a root mean square.",
        context.file("search_boundaries"),
        shown | headings("distance"),
        _DESIGN,
    )
    yield Note(
        say(
            "These people played no part in the search. {}A boundary is where the probability of an answer "
            "crosses one half. Someone has none if that happens nowhere among the stimuli, or if they end "
            "with the categories swapped.",
            say("They are like those of {}. ", _source(result)) if result.settings.estimates else "",
        )
    )


def _design(result: Searched, context: Context) -> Iterator[Block]:
    yield method(
        "Design",
        "We searched for a design {}, with at most {} a person. Differential evolution (SciPy) tried up to "
        "{} over {}. The best {} and the one nearest the original were then compared on new simulated "
        "people.",
        "that teaches the target boundary" if result.settings.teach else "that tells the models apart",
        count(result.settings.trials or longest(result.designs[OWN]), "trial"),
        count(result.settings.designs // MEMBERS * MEMBERS, "design"),
        *(count(result.choices, "free choice"), FINALISTS),
    )
    caption = "The first trial list of each condition. Vertical lines divide the blocks." + _cut(result)
    yield Plot(
        "search_trials", figures.trials_figure(result, context.dataset.categories, context.look), caption
    )
    yield Caution(
        "The search knows only the models: real people may notice a sorted block, or fail to tell close "
        "items apart. Nor does it protect your tests on boundaries. The rest of this page is about your own "
        "design, so paste the searched one into a dataset file and plan it too."
    )
    yield Text(
        say(
            "The searched trial lists are in <code>{0}/searched_trial_lists/</code>, and the design in "
            "<code>{0}/searched_design.yaml</code>.",
            f"results/{context.name}",
        )
    )
    yield Details("The searched design, to paste into a dataset file", [Code(result.text)])
