from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import PathLike

_Floats = NDArray[np.float32]
_Path = PathLike | bytes
_Settings = dict[str, list[bytes]]
_Words = list[tuple[str, int]]

version: str

class Watch:
    def cancel(self) -> None: ...
    def poll(self) -> tuple[tuple[str, str, int, int], list[bytes]]: ...

class Documents: ...

class Summary:
    def parts(self) -> tuple[int, int, int, int, list[str]]: ...

class SentenceReader:
    def __init__(self, corpus: _Path, where: list[bytes], watch: Watch, /) -> None: ...
    def next(self) -> list[list[str]]: ...

class Packer:
    def __init__(self, output: bytes, settings: _Settings, watch: Watch, /) -> None: ...
    @staticmethod
    def fields_of(settings: _Settings, /) -> list[str]: ...
    def add(self, documents: Documents, /) -> int: ...
    def finish(self) -> Summary: ...
    def close(self) -> None: ...

class Ngrams:
    def __init__(self, minn: int, maxn: int, row_of_bucket: NDArray[np.uint32], rows: _Floats, /) -> None: ...
    def parts(self) -> tuple[int, int, NDArray[np.uint32], _Floats]: ...
    def compose(self, word: str, /) -> _Floats: ...

class Model:
    def __init__(
        self,
        words: list[str],
        rows: _Floats,
        counts: list[int],
        context: _Floats,
        ngrams: Ngrams | None,
        report: str,
        tree: _Floats,
        positions: _Floats,
        attachment: bytes,
        resampled: Model | None,
        /,
    ) -> None: ...
    def words(self) -> list[str]: ...
    def counts(self) -> NDArray[np.uint64]: ...
    def positions(self) -> _Floats: ...
    def attachment(self) -> bytes: ...
    def matrix(self) -> _Floats: ...
    def context(self) -> _Floats: ...
    def tree(self) -> _Floats: ...
    def ngrams(self) -> Ngrams | None: ...
    def resamples(self) -> int: ...
    def resample(self, index: int, /) -> Model: ...
    def report(self) -> str: ...
    def save(self, path: bytes, format: str, watch: Watch, /) -> None: ...

class Forms:
    text: str
    json: str
    html: str
    tables: str
    charts: str

class EpochTrainer:
    def train_epoch(self, alpha: float, min_alpha: float, watch: Watch, /) -> float: ...
    def weights(self) -> tuple[_Floats, _Floats, _Floats]: ...
    def finished(self, watch: Watch, /) -> Model: ...

class DocumentScores:
    def parts(
        self,
    ) -> tuple[Forms, list[int], list[tuple[str, list[str]]], list[int], list[int], list[str], _Floats]: ...

class NamedItems:
    def __init__(self, name: str, items: list[str], /) -> None: ...

class PeriodRuns:
    def __init__(self, name: str, runs: list[Model], /) -> None: ...

class Trials:
    def __init__(self, options: list[NamedItems], chosen: list[str], subjects: list[str], /) -> None: ...

class RatedItems:
    def __init__(self, items: list[str], targets: list[tuple[str, list[float]]], /) -> None: ...

def settings_of(call: str, /) -> list[tuple[str, str, str, str, list[str]]]: ...
def take_documents(source: Iterator[Any], are_texts: bool, /) -> Documents | None: ...
def tree_paths(words: _Words, /) -> list[tuple[list[int], int]]: ...
def spellings_of(word: str, /) -> list[str]: ...

# Long calls, which go through `run`. They take the arguments of the public C++ calls, with a Watch for the Monitor.
pack: Callable[..., Summary]
merge: Callable[..., Summary]
join_phrases: Callable[..., Summary]
preview: Callable[..., list[str]]
check_words: Callable[..., Forms]
word_counts: Callable[..., _Words]
describe: Callable[..., str]
load: Callable[..., Model]
nearest_rows: Callable[..., list[list[tuple[int, float]]]]
train: Callable[..., Model]
start_epochs: Callable[..., EpochTrainer]
estimate: Callable[..., str]
sweep: Callable[..., Forms]
read_sweep: Callable[..., Forms]
submit_training: Callable[..., str]
score: Callable[..., Forms]
align: Callable[..., tuple[Model, Forms]]
average: Callable[..., Model]
stability: Callable[..., Forms]
cosines: Callable[..., Forms]
similar: Callable[..., Forms]
analogy: Callable[..., Forms]
curve: Callable[..., Forms]
read_runs: Callable[..., list[Model]]
embed: Callable[..., tuple[Forms, list[list[float]]]]
predict: Callable[..., Forms]
predict_choices: Callable[..., Forms]
compare_on_ratings: Callable[..., Forms]
compare_on_choices: Callable[..., Forms]
associate: Callable[..., Forms]
axis: Callable[..., Forms]
compare: Callable[..., Forms]
embed_documents: Callable[..., DocumentScores]
axis_documents: Callable[..., DocumentScores]
drift: Callable[..., Forms]
methods: Callable[..., tuple[str, str]]
