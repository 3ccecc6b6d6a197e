"""Training in other processes: grids of runs, and jobs for Slurm."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._calls import PathLike, pack_path, run, run_unwatched
from ._settings import as_texts, settings_for, takes_settings
from .results import Result

PACKAGE = Path(_core.__file__).parent


class Sweep(Result):
    """A row for each run, with its settings, state and scores. `job` is Slurm's id, if one was just submitted."""

    job: str | None

    def __init__(self, forms: _core.Forms) -> None:
        super().__init__(forms)
        self.job = self.data.get("job")
        columns, rows = self._tables["main"]["columns"], self._tables["main"]["rows"]
        # The table spells the settings as text.
        for row, listed, each in zip(rows, self, self.data["runs"]):
            row[:] = [each["settings"].get(name, None if cell == "" else cell) for name, cell in zip(columns, row)]
            listed.update(zip(columns, row))
        self._plots = columns[columns.index("state") + 1]

    def runs(self, **settings: Any) -> list[Path]:
        """The vectors of the trained runs that have these settings, as `load` and the analyses take them."""
        chosen = [row for row in self if row["vectors"] and settings.items() <= row.items()]
        if not chosen:
            raise ValueError(f"no run with the settings {settings} has finished; see the sweep's table")
        return [Path(row["vectors"]) for row in chosen]


def program() -> Path:
    """SHARDVEC names another than the package's own, as it does for the Slurm scripts."""
    if not (given := os.environ.get("SHARDVEC")):
        return PACKAGE / "shardvec"
    if not (found := shutil.which(given)):
        raise FileNotFoundError(f"SHARDVEC is {given!r}, which is no program; mend or unset it")
    return Path(found).absolute()


def sbatch_options(given: Mapping[str, Any] | Iterable[str] | None) -> list[str]:
    if not isinstance(given, Mapping):
        return [*map(os.fsdecode, as_texts(given or ()))]
    wanted = {
        name.replace("_", "-"): value for name, value in given.items() if value is not None and value is not False
    }
    return [name if value is True else f"{name}={value}" for name, value in wanted.items()]


@takes_settings
def sweep(
    corpus: PathLike,
    output: PathLike,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    sbatch: Mapping[str, Any] | Iterable[str] | None = None,
    **settings: Any,
) -> Sweep:
    """Trains every combination of `vary` on a pack, each in a folder of `output`. Finished runs are not repeated.

    With `slurm=True` or `sbatch`, such as {"partition": "short"}, it submits a job array and returns at once.
    """
    varied = [(name, as_texts(values)) for name, values in (vary or {}).items()]
    chosen = settings_for("sweep", {**settings, "sbatch": sbatch_options(sbatch)}, Path(output, "lists"))
    return Sweep(run(_core.sweep, program(), pack_path(corpus), output, varied, chosen))


def read_sweep(folder: PathLike) -> Sweep:
    """Every run that the folder holds, finished or not."""
    return Sweep(run_unwatched(_core.read_sweep, folder))


@takes_settings
def submit(
    corpus: PathLike, output: PathLike, *, sbatch: Mapping[str, Any] | Iterable[str] | None = None, **settings: Any
) -> str:
    """Has Slurm train on a pack, in a job that saves before its time limit and requeues itself. Returns its id."""
    chosen = settings_for("submit", settings, Path(f"{os.fspath(output)}.lists"))
    script = PACKAGE / "train.sbatch"
    return run(_core.submit_training, program(), script, pack_path(corpus), output, sbatch_options(sbatch), chosen)
