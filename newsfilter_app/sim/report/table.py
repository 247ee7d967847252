"""A table of text, for the terminal, the window and the HTML report alike."""

from dataclasses import dataclass
from html import escape
from itertools import compress
from math import isnan

from newsfilter_app.sim.results import Run

NO_FIGURE = "–"


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def without_empty_columns(self) -> "Table":
        kept = [set(column) - {NO_FIGURE, ""} for column in zip(*self.rows, strict=True)]
        header, *rows = (list(compress(row, kept)) for row in (self.header, *self.rows))
        return Table(self.title, header, rows)

    def as_html(self) -> str:
        header = "".join(f'<th align="left">{escape(cell)}</th>' for cell in self.header)
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in self.rows)
        body = "".join(f"<tr>{row}</tr>\n" for row in (header, *rows))
        return f"<h3>{escape(self.title)}</h3>\n<table>\n{body}</table>"


def with_spread(run: Run, measure: str, scale: int = 100, digits: int = 2) -> str:
    mean, spread = scale * run.measures[measure], scale * run.spread[measure]
    if isnan(mean):
        return NO_FIGURE
    return f"{mean:.{digits}f}" + ("" if isnan(spread) else f" ± {spread:.{digits}f}")
