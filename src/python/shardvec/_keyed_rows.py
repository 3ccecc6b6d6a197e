"""Words and their rows: how they are looked up, changed, saved and handed to the library."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from typing import Any, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._archive import Saved, read_archive
from ._calls import warn
from ._tables import plain

Key = Union[str, int]
Floats = NDArray[np.float32]
Self = TypeVar("Self", bound="KeyedRows")


def unit(vector: Floats) -> Floats:
    length = float(np.linalg.norm(vector))
    return vector / length if length > 0 else vector


def is_key(value: object) -> bool:
    return isinstance(value, (str, int, np.integer))


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind not in "USO"
    return [value] if is_key(value) or is_vector else [*map(plain, value)]


class KeyedRows(Saved):
    def __init__(self, vector_size: int, count: int = 0, dtype: Any = np.float32) -> None:
        self.vector_size = vector_size
        self.vectors: Floats = np.zeros((count, vector_size), dtype)
        self.index_to_key: list[Any] = [None] * count
        self.key_to_index: dict[Key, int] = {}
        self.expandos: dict[str, NDArray[Any]] = {}
        self.norms: Floats | None = None
        self.ngrams: _core.Ngrams | None = None
        self._report = ""

    @classmethod
    def _of(cls: type[Self], model: _core.Model) -> Self:
        made = cls(0)
        made._assign(model.words(), model.matrix())
        counts = model.counts().astype(np.int64)
        made.expandos = {"count": counts} if counts.any() else {}
        made.ngrams, made._report = model.ngrams(), model.report()
        return made

    def _assign(self, keys: list[Any], vectors: Floats) -> None:
        self.index_to_key, self.vectors, self.norms = keys, vectors, None
        self.key_to_index = {key: index for index, key in enumerate(keys) if key is not None}
        self.vector_size = vectors.shape[1]

    def _make_up_counts(self) -> None:
        """As gensim does where there are none: they fall with the row."""
        self.expandos.setdefault("count", np.arange(len(self), 0, -1))

    def _model(self, context: Floats | None = None, tree: Floats | None = None, attachment: bytes = b"") -> _core.Model:
        """A copy for the library, since the arrays may have been changed."""
        counts = self.expandos.get("count", np.zeros(0))
        # Counts may be made up, or left from before the words were cut by hand.
        is_real = len(counts) == len(self) and (self._report or not np.array_equal(counts, np.arange(len(self), 0, -1)))
        tables = (context, tree, vars(self).get("positions"))
        context, tree, positions = (self.vectors[:0] if rows is None else rows for rows in tables)
        words = [str(key) for key in self.index_to_key]
        return _core.Model(
            words,
            self.vectors,
            counts.tolist() if is_real else [],
            context,
            self.ngrams,
            self._report,
            tree,
            positions,
            attachment,
            vars(self).get("_resampled"),
        )

    def _without_missing(self: Self) -> Self:
        """A row of zeros, or with NaN, is no vector."""
        rows = np.flatnonzero(self.vectors.any(axis=1) & ~np.isnan(self.vectors.min(axis=1, initial=0)))
        if len(rows) == len(self.vectors) or len(self.vectors) != len(self):
            return self
        warn(f"rows left out because they are all zeros or hold NaN: {len(self) - len(rows)}")
        kept = copy(self)
        kept._assign([self.index_to_key[row] for row in rows], self.vectors[rows])
        kept.expandos = {name: each[rows] for name, each in self.expandos.items() if len(each) == len(self)}
        vars(kept)["tree"] = None
        vars(kept)["context"] = None if (context := vars(self).get("context")) is None else context[rows]
        return kept

    def _no_vector(self, why: str) -> Floats:
        """gensim's scripts count on zeros."""
        warn(f"{why}, so the vector is zero")
        return np.zeros(self.vector_size, self.vectors.dtype)

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __str__(self) -> str:
        return f"{type(self).__name__}<vector_size={self.vector_size}, {len(self)} keys>"

    __repr__ = __str__

    def __contains__(self, key: Any) -> bool:
        """As in gensim, a model with subwords has every word; `has_index_for` tells which were trained."""
        return self.has_index_for(key) or (self.ngrams is not None and isinstance(key, str))

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        if isinstance(keys, Iterable) and not isinstance(keys, str):
            return np.vstack([self.get_vector(key) for key in map(plain, keys)])
        return self.get_vector(keys)

    def __setitem__(self, keys: Any, weights: Any) -> None:
        self.add_vectors(as_list(keys), np.reshape(weights, (-1, self.vector_size)), replace=True)

    def get_index(self, key: Key, default: int | None = None) -> int:
        if key in self.key_to_index:
            return self.key_to_index[key]
        if isinstance(key, (int, np.integer)) and 0 <= key < len(self):
            return int(key)
        if default is None:
            raise KeyError(f"Key '{key}' not present")
        return default

    def has_index_for(self, key: Key) -> bool:
        return self.get_index(key, -1) >= 0

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        if self.ngrams is not None and isinstance(key, str) and not self.has_index_for(key):
            vector = self.ngrams.compose(key)
            if not vector.size:
                vector = self._no_vector(f"none of the n-grams of '{key}' was trained")
        else:
            vector = self.vectors[self.get_index(key)]
            vector.setflags(write=False)
        return unit(vector) if norm else vector

    def word_vec(self, key: Key, norm: bool = False) -> Floats:
        return self.get_vector(key, norm)

    @property
    def next_index(self) -> int:
        return len(self.key_to_index)

    def allocate_vecattrs(self, attrs: Iterable[str] | None = None, types: Iterable[Any] = ()) -> None:
        for name, kind in zip(attrs, types) if attrs else [(name, each.dtype) for name, each in self.expandos.items()]:
            earlier = self.expandos.get(name, np.zeros(0, kind))[: len(self)]
            self.expandos[name] = np.pad(earlier, (0, len(self) - len(earlier)))

    def sort_by_descending_frequency(self) -> None:
        order = np.argsort(-self.expandos["count"], kind="stable") if len(self) else np.zeros(0, int)
        self._assign([self.index_to_key[row] for row in order], self.vectors[order])
        self.expandos = {name: each[order] for name, each in self.expandos.items()}
        if vars(self).get("context") is not None:
            vars(self)["context"] = vars(self)["context"][order]

    def get_vecattr(self, key: Key, attr: str) -> Any:
        return self.expandos[attr][self.get_index(key)]

    def set_vecattr(self, key: Key, attr: str, val: Any) -> None:
        if attr not in self.expandos:
            self.expandos[attr] = np.zeros(len(self), object if isinstance(val, str) else type(val))
        self.expandos[attr][self.get_index(key)] = val

    def add_vectors(self, keys: Any, weights: Any, extras: Any = None, replace: bool = False) -> None:
        keys, weights = as_list(keys), np.asarray(weights, self.vectors.dtype).reshape(-1, self.vector_size)
        if len(keys) != len(weights):
            raise ValueError(f"there are {len(keys)} keys and {len(weights)} vectors; give one for each")
        fresh = list(dict.fromkeys(key for key in keys if key not in self.key_to_index))
        changed = [at for at, key in enumerate(keys) if replace or key not in self.key_to_index]
        # Rows that the constructor reserved are filled first.
        used = len(self.key_to_index)
        grown = max(used + len(fresh) - len(self), 0)
        if grown:
            self.vectors = np.pad(self.vectors, ((0, grown), (0, 0)))
            self.expandos = {name: np.pad(values, (0, grown)) for name, values in self.expandos.items()}
        self.index_to_key[used : used + len(fresh)] = fresh
        self.key_to_index.update(zip(fresh, range(used, len(self))))
        self.vectors[[self.key_to_index[keys[at]] for at in changed]] = weights[changed]
        self.norms = None
        for name, values in (extras or {}).items():
            for at in changed:
                self.set_vecattr(keys[at], name, values[at])

    def add_vector(self, key: Key, vector: Any) -> int:
        self[key] = vector
        return self.key_to_index[key]

    def __getstate__(self) -> dict[str, Any]:
        ngrams = None if self.ngrams is None else list(self.ngrams.parts())
        return {
            # Such as context and vectors_lockf.
            **{name: value for name, value in vars(self).items() if name not in vars(KeyedRows(0))},
            "keys": self.index_to_key,
            "vectors": self.vectors,
            "attributes": self.expandos,
            "ngrams": ngrams,
            "report": self._report,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: state[name] for name in state.keys() - KeyedRows(0).__getstate__().keys()})
        self._assign(list(state["keys"]), state["vectors"])
        self.expandos = {
            name: np.asarray(values, object if isinstance(values, list) else None)
            for name, values in state["attributes"].items()
        }
        self.ngrams = _core.Ngrams(*state["ngrams"]) if isinstance(state["ngrams"], list) else state["ngrams"]
        self._report = state["report"]

    def _state(self) -> tuple[str, dict[str, Any]]:
        return "KeyedVectors", self.__getstate__()

    @classmethod
    def load(cls: type[Self], fname: Any, mmap: str | None = None) -> Self:
        """From what `save` wrote, here or on a model."""
        kind, state = read_archive(fname, mmap)
        made = cls(0)
        made.__setstate__(state if kind == "KeyedVectors" else state["wv"])
        return made
