"""Reports and CSV files keep users' text as text, and charts are drawn to scale."""

import csv
import math

import pytest
from bs4 import BeautifulSoup

from penname.studies.tables import save_csv
from penname.support import pages

TEXT = '"><script>alert(1)</script>'


def test_every_block_escapes_its_strings():
    page = pages.page(
        TEXT,
        pages.heading(TEXT),
        pages.paragraph(TEXT),
        pages.table([TEXT, TEXT], [[TEXT, (TEXT, TEXT)]], caption=TEXT),
        pages.cards([(TEXT, pages.coloured([(TEXT, 1), (TEXT, None)]))], title=TEXT),
        pages.grid(
            pages.figure(b"\x89PNG", TEXT),
            pages.bar_chart(TEXT, {TEXT: 1}, intervals={TEXT: (0, 2)}, marks={TEXT: 1}),
            pages.line_chart(TEXT, [(0, 1)], x_label=TEXT, x_marks={TEXT: 0}, y_marks={TEXT: 1}),
        ),
        subtitle=TEXT,
    )
    soup = BeautifulSoup(page, "html.parser")
    assert not soup.find("script")
    assert soup.h1.text == soup.mark.text == soup.td.text == soup.img["alt"] == TEXT
    assert soup.img["src"].startswith("data:image/png")


def test_bars_are_to_scale_and_missing_values_are_left_out():
    chart = pages.bar_chart("t", {"a": 1, "b": -0.5, "c": None, "d": math.nan}, intervals={}, marks={})
    up, down = BeautifulSoup(chart, "html.parser").find_all("rect")
    assert float(up["width"]) == pytest.approx(2 * float(down["width"]), abs=0.3)
    assert float(down["x"]) + float(down["width"]) == pytest.approx(float(up["x"]), abs=0.1)


def test_a_higher_value_is_drawn_higher():
    chart = pages.line_chart("t", [(0, 1), (1, None), (2, 5)], x_label="x", x_marks={}, y_marks={})
    first, second = BeautifulSoup(chart, "html.parser").find_all("circle")
    assert float(first["cx"]) < float(second["cx"])
    assert float(first["cy"]) > float(second["cy"])


def test_csv_neutralises_formulas_and_keeps_numbers(tmp_path):
    save_csv(tmp_path / "t.csv", [{"a": " @SUM(A1)", "b": -1.5}, {"a": "two\nlines", "b": None}])
    with open(tmp_path / "t.csv", newline="") as file:
        assert list(csv.reader(file)) == [["a", "b"], ["' @SUM(A1)", "-1.5"], ["two\nlines", ""]]
