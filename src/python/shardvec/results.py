"""What every analysis returns, and its frames and figures. pandas and Matplotlib are imported only when asked for."""

from __future__ import annotations

import json
import re
from typing import Any

import numpy as np

from . import _core
from ._settings import without_temporary_folders

# Okabe and Ito's, as on the pages.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555")
MOST_ROWS_PLOTTED = 60


class Result(list[dict[str, Any]]):
    """A list of rows. `data` is all that the command's --json prints, and `text` and `html` are its other forms."""

    data: dict[str, Any]
    text: str
    html: str
    vectors: Any

    def __init__(self, forms: _core.Forms, *keys: str, vectors: Any = None, plots: str = "") -> None:
        """The rows are under `keys` in `data`, or else the main table's. Without a chart, it `plots` that column."""
        self.text, self.html, data, tables = map(
            without_temporary_folders, (forms.text, forms.html, forms.json, forms.tables)
        )
        self.data, self.vectors = json.loads(data), vectors
        self._tables, self._charts, self._plots = json.loads(tables), json.loads(forms.charts), plots
        super().__init__(row for key in keys for row in self.data.get(key, ()))
        if not keys:
            self += (dict(zip(self._tables["main"]["columns"], row)) for row in self._tables["main"]["rows"])

    def __str__(self) -> str:
        return self.text or super().__str__()

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))

    @property
    def tables(self) -> list[str]:
        """The names that `to_pandas` takes."""
        return list(self._tables)

    @property
    def charts(self) -> list[str]:
        """The names that `plot` takes."""
        return list(self._charts)

    def to_pandas(self, table: str = "main") -> Any:
        """A flat DataFrame. "main" is the table that --csv prints, and "items" has a row for each item."""
        import pandas

        found = named(self._tables, table, "table")
        frame = pandas.DataFrame(found["rows"], columns=found["columns"])
        return frame.astype(dict.fromkeys(frame.columns[frame.isna().all() & (len(frame) > 0)], float))

    def plot(self, chart: str | None = None, ax: Any = None) -> Any:
        """Draws its first chart, or the one named, on `ax` or in a new figure. Returns Matplotlib's axes."""
        charts = self._charts or {self._plots: chart_of_rows(self._tables["main"], self._plots)}
        return draw(named(charts, chart or next(iter(charts)), "chart"), ax)


def scored_documents(scores: _core.DocumentScores) -> Result:
    """The forms show only the first documents, so the rows are made here. Vectors go apart, as a matrix."""
    forms, numbers, fields, tokens, known, figures, values = scores.parts()
    matrix, is_axis = values.reshape(len(numbers), len(figures)), "place" in figures
    columns = {"document": numbers, **{name: typed(cells) for name, cells in fields}, "tokens": tokens, "known": known}
    columns.update(zip(figures, matrix.T.tolist()) if is_axis else ())
    result = Result(forms, vectors=None if is_axis else matrix)
    rows = list(zip(*columns.values()))
    result[:] = (dict(zip(columns, row)) for row in rows)
    result._tables = {"main": {"columns": list(columns), "rows": rows}}
    result._charts = {"Documents": histogram(matrix[:, 0]) if is_axis else plane(matrix)}
    return result


def typed(cells: list[str]) -> list[Any]:
    """Fields are kept as text. They are numbers again if that changes no spelling, so 007 stays an id."""
    distinct = {*cells} - {""}
    if all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9]|\.0)?(e[-+]\d+)?", cell, re.ASCII) for cell in distinct):
        return [json.loads(cell or "null") for cell in cells]
    return [cell or None for cell in cells]


def histogram(places: Any) -> dict[str, Any]:
    counts, edges = np.histogram(places[np.isfinite(places)], 40)
    outline = np.column_stack([np.repeat(edges, 2), np.pad(np.repeat(counts, 2), 1)])
    return {"x": {"title": "Place"}, "y": {"title": "Documents"}, "height": 360, "lines": [[outline, 1.5, 0]]}


def plane(vectors: Any) -> dict[str, Any]:
    """Of a few thousand rows, evenly spaced."""
    rows = vectors[:: len(vectors) // 2000 + 1].astype(float)
    rows = rows[np.isfinite(rows).all(axis=1)]
    rows -= rows.sum(axis=0) / max(len(rows), 1)
    points = rows @ np.linalg.eigh(rows.T @ rows)[1][:, [-1, -min(2, rows.shape[1])]]
    dots = [[x, y, 1.5, 0] for x, y in points.tolist()]
    return {"x": {"title": "First component"}, "y": {"title": "Second component"}, "height": 560, "dots": dots}


def named(choices: dict[str, Any], name: str, kind: str) -> Any:
    found = [name] if name in choices else [each for each in choices if each.lower() == name.lower()]
    if not found:
        raise ValueError(f"this result has no {kind} named {name!r}; choose among {list(choices)}")
    return choices[found[0]]


def chart_of_rows(table: dict[str, Any], column: str) -> dict[str, Any]:
    """A dot for each row, with its interval, and named by the columns before it."""
    columns = table["columns"]
    if column not in columns or not table["rows"]:
        raise ValueError("this result has nothing to plot; see to_pandas()")
    rows = [dict(zip(columns, row)) for row in table["rows"][:MOST_ROWS_PLOTTED]]
    keys = [key for key in columns[: columns.index(column)] if key not in ("rank", "token", "state")]
    names = [", ".join(row[key] if isinstance(row[key], str) else f"{key} {row[key]}" for key in keys) for row in rows]
    if more := len(table["rows"]) - len(rows):
        names.append(f"({more} more)")
    return {
        "x": {"title": column},
        "y": {"title": "", "categories": names},
        "height": 70 + 20 * len(names),
        "dots": [[row[column], at, 3.5, 0] for at, row in enumerate(rows)],
        "lines": [[[[row.get("low"), at], [row.get("high"), at]], 2, 0] for at, row in enumerate(rows)],
    }


def draw(chart: dict[str, Any], ax: Any) -> Any:
    from matplotlib import collections, lines, pyplot

    def literal(text: str) -> str:
        return text.replace("$", r"\$")

    def colour(series: float) -> str:
        return COLOURS[int(series) % len(COLOURS)]

    if ax is None:
        _, ax = pyplot.subplots(figsize=(6, max(chart["height"] / 110, 1.5)), constrained_layout=True)
    if chart.get("lines"):
        points, widths, series = zip(*chart["lines"])
        paths = [np.array(each, float).reshape(-1, 2) for each in points]
        paths = [path[np.isfinite(path).all(axis=1)] for path in paths]
        ax.add_collection(collections.LineCollection(paths, linewidths=widths, colors=[*map(colour, series)]))
    x, y, radius, series = np.array(chart.get("dots", ()), float).reshape(-1, 4).T
    ax.scatter(x, y, s=(1.5 * radius) ** 2, c=[*map(colour, series)], linewidths=0, zorder=3)
    ax.autoscale_view()
    for axis, given in ((ax.xaxis, chart["x"]), (ax.yaxis, chart["y"])):
        axis.set_label_text(literal(given["title"]))
        if categories := given.get("categories"):
            axis.set_ticks(range(len(categories)), [*map(literal, categories)])
    if categories := chart["y"].get("categories"):
        ax.set_ylim(len(categories) - 0.5, -0.5)
    if legend := chart.get("legend"):
        keys = [lines.Line2D([], [], color=colour(at), marker="o", linestyle="") for at in range(len(legend))]
        # Inside the axes, a key would pass for a point.
        ax.legend(keys, [*map(literal, legend)], frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    ax.spines[["top", "right"]].set_visible(False)
    place_labels(ax, [(x, y, literal(text)) for x, y, text in chart.get("labels", ()) if None not in (x, y)])
    return ax


def place_labels(ax: Any, labels: list[tuple[float, float, str]]) -> None:
    """Each goes to the corner of its point where it covers the fewest earlier ones."""
    taken: list[Any] = []
    for x, y, text in labels:
        label = ax.annotate(text, (x, y), xytext=(0, 0), textcoords="offset points", fontsize="small")
        corners = []
        for across, up in ((4, 2), (4, -9), (-4, 2), (-4, -9)):
            label.set(position=(across, up), horizontalalignment="left" if across > 0 else "right")
            corners.append((label.get_window_extent(), across, up))
        box, across, up = min(corners, key=lambda corner: int(corner[0].count_overlaps(taken)))
        label.set(position=(across, up), horizontalalignment="left" if across > 0 else "right")
        taken.append(box)
