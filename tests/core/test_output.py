"""Users' text stays text in tables, pages and figures, and numbers print as APA style has them."""

import base64
import re

import pandas as pd
import pytest

from semicat.figures.style import panels
from semicat.files import replacing
from semicat.report import apa
from semicat.report.blocks import Details, Finding, Page, Plot, Section, Table
from semicat.report.render import write_page
from semicat.tables import write_table


@pytest.mark.parametrize("dtype", ["str", "category", "object"])
def test_formulas_are_disarmed_and_negative_numbers_stay_numbers(tmp_path, dtype):
    levels = ["=1+1", "+a", "-b", "@c", " =d", "-10", "-1.5e3", "a:b", "Größe", None]
    table = pd.DataFrame({"=name": pd.Series(levels, dtype=dtype), "value": -0.5})
    write_table(table, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text(encoding="utf-8").splitlines() == [
        "'=name,value",
        *(
            f"{cell},-0.5"
            for cell in ["'=1+1", "'+a", "'-b", "'@c", "' =d", "-10", "-1.5e3", "a:b", "Größe", ""]
        ),
    ]


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    path = tmp_path / "result.csv"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("result.csv", "earlier")]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (apa.p_value(0.0004), "< .001"),
        (apa.p_value(0.0126), ".013"),
        (apa.p_value(0.04996), ".0499"),
        (apa.p_value(1.0), "> .999"),
        (apa.number(-0.012345), "−0.0123"),
        (apa.number(1234.567), "1,234.57"),
        (apa.fixed(-0.001), "0.00"),
        (apa.bounded(-0.256), "−.26"),
        (apa.interval(float("-inf"), 2), "[−∞, 2.00]"),
        (apa.f_test(1.923, 590, 4.912, 0.0084).striptags(), "F(1.92, 590) = 4.91, p = .008"),
    ],
)
def test_numbers_follow_the_apa_manual(printed, expected):
    assert printed == expected


def test_a_page_escapes_text_and_marks_simulated_people_everywhere(tmp_path):
    name = "<script>$x^$"
    figure, (axes,) = panels()
    axes.set_title(name)
    blocks = [
        Finding(apa.say("<i>{}</i>", name), headline=True),
        Details(name, [Plot("curve", figure, name), Table(pd.DataFrame({name: [name] * 3}), name, limit=2)]),
    ]
    write_page(Page(name, [Section(name, blocks)], simulated=True), tmp_path / "a.html", tmp_path, ["pdf"])
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<script" not in html
    for place in ("&lt;script&gt;$x^$", "Figure 1", "Table 1"):
        assert f"{place} (simulated participants)" in html
    assert "The first 2 of 3 rows are shown" in html
    drawn = base64.b64decode(re.search(r"base64,([^\"]+)", html)[1]).decode()
    assert "(simulated participants)" in drawn or "Simulated participants" in drawn
    assert drawn == (tmp_path / "curve.svg").read_text(encoding="utf-8")
    assert (tmp_path / "curve.pdf").read_bytes().startswith(b"%PDF")


def test_a_statistic_is_kept_on_one_line_and_users_text_is_left_alone(tmp_path):
    findings = [Finding(apa.f_test(1, 20.5, 1234.5, 0.0001)), Finding("<i>p</i> = 1")]
    write_page(Page("Title", [Section("Tests", findings)]), tmp_path / "a.html")
    whole = re.findall(r'<span class="whole">(.*?)</span>', (tmp_path / "a.html").read_text(encoding="utf-8"))
    assert whole == ["<i>F</i>(1, 20.50) = 1,234.50, <i>p</i> &lt; .001"]
