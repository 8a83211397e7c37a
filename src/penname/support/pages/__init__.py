"""Self-contained HTML reports, in which users' text stays text."""

from penname.support.pages.blocks import cards, coloured, figure, grid, heading, page, paragraph, table
from penname.support.pages.charts import bar_chart, line_chart

__all__ = [
    "bar_chart",
    "cards",
    "coloured",
    "figure",
    "grid",
    "heading",
    "line_chart",
    "page",
    "paragraph",
    "table",
]
