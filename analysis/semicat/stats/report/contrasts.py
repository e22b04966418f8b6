"""The t-tests, the share who relabel a taught item, and the tests on counts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semicat.boundaries.cells import cell_codes, cell_names
from semicat.boundaries.report.boundaries import named_people
from semicat.boundaries.report.curves import short_names
from semicat.report import apa
from semicat.report.apa import count, headings, listing, say
from semicat.report.blocks import Block, Bullets, Caution, Details, Finding, Note, Plot, Section, Table
from semicat.report.context import Context
from semicat.settings.statistics import Contrast
from semicat.stats.analysis import Statistics
from semicat.stats.contrasts import Tested
from semicat.stats.report.figures import against_values
from semicat.stats.report.finding import described, place, unlike_stimuli
from semicat.stats.report.planned import (
    MEASURES,
    aligned_plot,
    estimate_name,
    is_plain,
    named_sentence,
    planned_blocks,
)
from semicat.stats.report.screening import OVERTURNED, overturned_by_outliers
from semicat.stats.report.tests import Row, t_clause, ttests_table

MOST_SENTENCES = 6


def _own(result: Statistics) -> np.ndarray:
    """Which tests the dataset names."""
    return np.array([test.contrast in result.settings.contrasts for test in result.tested], dtype=bool)


def main_test(result: Statistics, context: Context) -> tuple[Tested, Row] | None:
    """The dataset's `main_effect`, where that is one test."""
    tests = zip(result.tested, result.ttests.to_dict("records"), strict=False)
    found = [
        (t, row) for t, row in tests if context.dataset.main_effect in (t.contrast.name, row["contrast"])
    ]
    return found[0] if len(found) == 1 and not np.isnan(found[0][1]["p"]) else None


def _is_an_effect(contrast: Contrast, result: Statistics) -> bool:
    """Whether it compares the same means as one of the ANOVA's effects."""
    design = result.design
    whole = all(
        f in design.between + design.within and len(design.levels_of(f)) == 2 for f in contrast.compare
    )
    plain = contrast.measure == ["boundary"] and is_plain(contrast) and not contrast.against
    return plain and whole and not result.anova.empty and {*contrast.factors} == {*contrast.compare} != set()


def contrast_blocks(result: Statistics, context: Context) -> list[Block]:
    table, blocks = result.ttests, list[Block]()
    tests = list(zip(result.tested, table.to_dict("records"), strict=False))
    if (own := _own(result)).any():
        blocks += _named(table[own], result, context)
    elif tests:
        lines = [say("{}: {}.", _in_words(test, row, result), t_clause(row)) for test, row in tests]
        blocks += _summary(table, lines, "from the design", MOST_SENTENCES // 2)
    if main := main_test(result, context):
        first = _headline(*main, result, context)
        blocks = [first, *(block for block in blocks if block != Finding(first.text))]
    return blocks + _without_unbounded(result)


def _headline(test: Tested, row: Row, result: Statistics, context: Context) -> Finding:
    contrast, outcome = test.contrast, "reliable" if row["p_holm"] < 0.05 else "not reliable"
    estimate = estimate_name(test), apa.number(row["estimate"])
    words: str = say("The contrast “{}” was {}, with the {} {}", row["contrast"], outcome, *estimate)
    if (
        is_plain(contrast)
        and len(contrast.compare) == 1
        and contrast.measure[0] in MEASURES
        and not row["against"]
    ):
        words = _in_words(test, row, result)
    if _is_an_effect(contrast, result):
        term = tuple(f for f in result.design.between + result.design.within if f in contrast.compare)
        words = described(term, row["p_holm"] < 0.05, result, context)
    p = say("{}{}", "Holm " * (row["p_holm"] > row["p"]), apa.p_clause(row["p_holm"]))
    brief = say(
        "{} (by <i>t</i> test, {}, {}).{}", words, p, count(row["n"], "participant"), unlike_stimuli(result)
    )
    if row["contrast"] in overturned_by_outliers(result)[1]:
        brief += OVERTURNED
    if contrast in result.settings.contrasts:
        return Finding(named_sentence(test, row), True, brief)
    return Finding(say("{}: {}.", _in_words(test, row, result), t_clause(row)), True, brief)


def contrast_tables(result: Statistics, context: Context) -> list[Block]:
    own, tables = _own(result), list[Block]()
    captions = (
        "The named contrasts. A difference is the level named first less the other, less any test value.",
        "Contrasts that follow from the design. They use the same values as the ANOVA.",
    )
    for rows, caption in zip((result.ttests[own], result.ttests[~own]), captions, strict=True):
        if len(rows):
            sizes = rows.groupby("family", sort=False)["p"].count()
            families = listing(f"“{name}” ({size})" for name, size in sizes.items())
            note = say(caption + " Holm's correction runs within each family: {}.", families)
            tables.append(ttests_table(rows, note, context.file("ttests")))
    return tables


def _in_words(test: Tested, row: Row, result: Statistics) -> str:
    """What a contrast of the design found, with its means. Tables keep its short name."""
    if np.isnan(row["p"]):
        return row["contrast"]
    # In a difference of differences the change within people comes first, and the groups last.
    *change, (factor, levels) = test.contrast.compare.items()
    subject = "adjusted " * (result.procedure == "mixed") + MEASURES[test.contrast.measure[0]]
    for name, (later, earlier) in change:
        subject = f"signed changes in {subject} from {name} = {earlier} to {later}"
    subject = ", ".join([*(place(*level, result.design) for level in test.levels.items()), subject])
    first, second = (
        say("{} (<i>M</i> = {})", place(factor, level, result.design), apa.number(values.mean()))
        for level, values in zip(levels, test.sides, strict=True)
    )
    direction = "higher" if row["estimate"] > 0 else "lower"
    outcome = direction if row["p_holm"] < 0.05 else "not reliably higher or lower"
    return say("{} were {} {} than {}", subject[0].upper() + subject[1:], outcome, first, second)


def _without_unbounded(result: Statistics) -> list[Block]:
    if result.unbounded.empty or result.ttests.empty:
        return []
    before, after = result.ttests["p_holm"], result.ttests_bounded["p_holm"]
    changed = np.flatnonzero(((before < 0.05) != (after < 0.05)) & before.notna())
    if not len(changed):
        return []
    text = say(
        "Without {}, with an undetermined boundary, significance after Holm's correction changes for {}:",
        named_people(result.unbounded),
        count(len(changed), "t-test"),
    )
    lines = [
        say(
            "{}: {} without them, against {} with them.",
            result.tested[i].test.contrast,
            "no test" if np.isnan(after[i]) else apa.p_clause(after[i]),
            apa.p_clause(before[i]),
        )
        for i in changed
    ]
    return [Caution(text), Bullets(lines)]


def _summary(rows: pd.DataFrame, lines: Sequence[str], kind: str, most: int) -> list[Block]:
    """A count of the significant tests, and the sentences of all if they are `most` or fewer."""
    found = [line for line, p in zip(lines, rows["p_holm"], strict=True) if p < 0.05]
    untested = int(rows["p"].isna().sum())
    text = say(
        "Of {} {}, {} significant after Holm's correction.{}",
        count(len(rows), "t-test"),
        kind,
        {0: "none was", 1: "one was"}.get(len(found), f"{len(found)} were"),
        f" {count(untested, 'test')} had too few people or no variance." if untested else "",
    )
    if untested == len(rows):
        text = say("No t-test {} could be run.", kind)
    elif len(rows) == 1:
        return [Finding(lines[0])]
    if len(rows) <= most:
        return [Finding(text), Bullets(lines)]
    shown = [Bullets(found)] if 0 < len(found) <= MOST_SENTENCES // 3 else []
    return [Finding(text), *shown, Details("Every test as a sentence", [Bullets(lines)])]


def _named(rows: pd.DataFrame, result: Statistics, context: Context) -> list[Block]:
    named = result.tested[: len(rows)]
    lines = list(map(named_sentence, named, rows.to_dict("records")))
    blocks = _summary(rows, lines, "of named contrasts", MOST_SENTENCES)
    blocks += [*planned_blocks(named), *aligned_plot(named, result.design, context)]
    drawn = [t for t in named if not (t.contrast.compared or t.contrast.align) and t.people.any()]
    if drawn:
        figure = against_values(drawn, context.look, context.trials.stimulus[0])
        caption = (
            "Each participant's value in the tests against a value. Outlined marks are means, with 95% "
            "intervals. The dashed line is the test value, or its mean where it differs between people."
        )
        blocks.append(Plot("contrasts", figure, caption))
    return blocks


def relabeling_sections(result: Statistics, context: Context) -> list[Section]:
    table, trials = result.relabeling, context.trials
    if table.empty or not table["n_people"].any():
        return []
    cells = cell_codes(table, trials.within)
    last = table[cells == cells.max()]
    when = cell_names(last, trials.within)[0]
    groups = [
        f"{hits:,} of {n:,}" + (f" ({name})" if name else "")
        for hits, n, name in zip(
            last["n_relabeled"], last["n_people"], short_names(last, trials.between), strict=True
        )
    ]
    hits, total = int(last["n_relabeled"].sum()), int(last["n_people"].sum())
    text = say(
        "{}{:,} of {} ({}) had a psychometric function that puts a taught item in the other category{}.",
        f"At {when}, " if when else "",
        hits,
        count(total, "participant"),
        apa.percent(hits / total if total else np.nan),
        say(": {}", listing(groups)) if hits and 1 < len(groups) <= MOST_SENTENCES else "",
    )
    columns = headings(factors=trials.factors, n_relabeled="Relabeled", n_people="Of")
    columns |= {"share_relabeled": "Share"} | headings("ci_low", "ci_high", n_undecided="No curve")
    formats = dict.fromkeys(["share_relabeled", "ci_low", "ci_high"], apa.percent)
    caption = (
        "People whose fitted curve gives a labeled item the other label, with Wilson intervals. Fits "
        "that are reversed or out of range count too. People with no curve are outside the share."
    )
    shown = Table(table, caption, context.file("relabeling"), columns, formats)
    return [Section("Relabeling", [Finding(text), shown], folded=True)]


def count_blocks(result: Statistics, context: Context) -> list[Block]:
    trials = context.trials
    blocks: list[Block] = []
    text: str
    tests = result.gtests.dropna(subset="G")
    for index, row in enumerate(tests.to_dict("records")[:MOST_SENTENCES]):
        text = say(
            "At {} = {}{}, “{}” was chosen by {}. By a likelihood-ratio test the groups {}, {}{}.",
            trials.stimulus[0],
            apa.short(row["stimulus"]),
            f" ({row['cell']})" if row["cell"] else "",
            trials.categories[1],
            row["counts"],
            "differ" if row["p_holm"] < 0.05 else "do not differ reliably",
            apa.g_test(row["df"], row["G"], row["p"]),
            say(" (Holm {})", apa.p_clause(row["p_holm"])) if len(tests) > 1 else "",
        )
        blocks.append(Finding(text, headline=trials.aggregated and index == 0))
    if len(result.gtests):
        text = "That <i>p</i> holds only for a stimulus chosen before seeing the data.{}{}"
        sparse = " An expected count is below 5, so it is approximate." * bool(
            (tests["smallest_expected"] < 5).any()
        )
        rest = say(" The other tests are in <code>{}</code>.", context.file("gtests"))
        blocks.append(Note(say(text, sparse, rest * (len(result.gtests) > MOST_SENTENCES))))
    if trials.aggregated:
        for row in result.ttests.to_dict("records")[:MOST_SENTENCES]:
            text = "A t-test paired over {} compares the shares of “{}” answers ({}): {}."
            stimuli = count(row["n"], "stimulus", "stimuli")
            blocks.append(Finding(say(text, stimuli, trials.categories[1], row["contrast"], t_clause(row))))
        if len(result.ttests):
            text = (
                "A t-test over stimuli treats them as independent, but the same people answered all of them. "
                "It shows how steadily one curve lies above the other in this sample. Its <i>p</i> is no "
                "evidence that other people would differ.{}"
            )
            rest = say(" The other tests are in <code>{}</code>.", context.file("ttests"))
            blocks.append(Caution(say(text, rest * (len(result.ttests) > MOST_SENTENCES))))
        blocks.append(Note("Counts do not tell people apart, so there are no individual fits and no ANOVA."))
    return blocks
