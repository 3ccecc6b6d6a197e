"""Predicting ratings and choices. A mapping from names to runs sets those models side by side."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np

from . import _core
from ._calls import is_path, run
from ._settings import settings_for, takes_settings
from ._tables import Table, declared_table, field_text, items_in, plain, table_files, table_of, texts_of
from .analyses import models_of, named_runs
from .results import Result


def rating_of(cell: Any, name: str) -> float:
    with suppress(ValueError, TypeError):
        if cell is None or isinstance(cell, (Number, np.bool_, str)):
            return math.nan if cell in (None, "") else float(cell)  # type: ignore[arg-type]
    raise ValueError(f"the ratings' column '{name}' holds {cell!r:.60}; give numbers, or name the columns in target")


def require_same_order(ratings: Table, rated: Table, items: list[str]) -> None:
    """Ratings go with items by position, where pandas would go by the index."""
    if ratings.index is None or len(labels := [*map(plain, ratings.index)]) != len(items):
        return
    expected = items if rated.index is None else [*map(plain, rated.index)]
    if labels not in (items, expected) and not {*labels}.isdisjoint(items + expected):
        raise ValueError("the ratings' index is not in the items' order; reindex them, or pass arrays")


def targets_of(ratings: Table, target: Any, items: list[str], column: Any) -> list[tuple[str, list[float]]]:
    names = ratings.names if target is None else [target] if isinstance(target, (str, int)) else list(target)
    targets = []
    for key, cells in ratings.columns(names, "target").items():
        name = "rating" if key is None else f"rating {key}" if isinstance(key, int) else str(key)
        if (column is None or key != column) and [cell or "" for cell in cells] != items:
            targets.append((name, [rating_of(cell, name) for cell in cells]))
    return targets


@takes_settings
def predict(runs: Any, rated: Any, ratings: Any, new_items: Any = (), **settings: Any) -> Result:
    """Cross-validated ridge regression, with a row for each target.

    `ratings` has a number or NaN for each of the `rated` items: one column of them, or a table. Of tables, `column`
    names the items and `target` the ratings.
    """
    rated, ratings, column = table_of(rated), table_of(ratings), settings.pop("column", None)
    items = items_in(rated, column)
    require_same_order(ratings, rated, items)
    targets = targets_of(ratings, settings.pop("target", None), items, column)
    new = texts_of(new_items, column if column in getattr(declared_table(new_items), "names", ()) else None)
    table, given = _core.RatedItems(items, targets), settings_for("predict", settings)
    if not isinstance(runs, Mapping):
        return Result(run(_core.predict, models_of(runs), table, new, given), "targets")
    if new:
        raise ValueError("models side by side predict no new items; give one model")
    return Result(run(_core.compare_on_ratings, named_runs(runs), table, given), plots="difference")


def trials_in(source: Any, option: Sequence[Any], chosen: Any, subject: Any, are_new: bool = False) -> _core.Trials:
    table = table_of(source)
    if are_new:
        chosen, subject = None, subject if subject in table.names else None
    wanted = dict.fromkeys(name for name in (*option, chosen, subject) if name is not None)
    columns = table.columns([*wanted], "each of option, chosen and subject")
    cells = {name: [*map(field_text, column)] for name, column in columns.items()}
    options = [_core.NamedItems(name if isinstance(name, str) else f"column {name}", cells[name]) for name in option]
    return _core.Trials(options, cells.get(chosen, []), cells.get(subject, []))


@takes_settings
def predict_choices(
    runs: Any,
    trials: Any,
    option: Sequence[Any],
    chosen: Any,
    subject: Any = None,
    new_trials: Any = None,
    **settings: Any,
) -> Result:
    """A penalised conditional logit, with a row for new trials and one for new items; or for each new trial's options.

    `trials` is a table or its file, `option` its columns of items, and `chosen` the column with the name, or position
    from 1, of the one that was taken. `subject` says who chose. `to_pandas("items")` has the utilities.
    """
    if isinstance(option, str):
        raise TypeError(f"option is the one column {option!r}; give a list of two or more")
    tables = []
    for source, file_setting in ((trials, "choices"), (new_trials, "trials")):
        if is_file := is_path(source) and not table_files(source):
            settings.update({file_setting: source}, option=option, chosen=chosen, subject=subject)
        is_new = file_setting == "trials"
        tables.append(
            _core.Trials([], [], [])
            if is_file or source is None
            else trials_in(source, option, chosen, subject, is_new)
        )
    given = settings_for("predict_choices", settings)
    if not isinstance(runs, Mapping):
        return Result(run(_core.predict_choices, models_of(runs), *tables, given))
    if new_trials is not None:
        raise ValueError("models side by side predict no new trials; give one model")
    return Result(run(_core.compare_on_choices, named_runs(runs), tables[0], given), plots="difference")
