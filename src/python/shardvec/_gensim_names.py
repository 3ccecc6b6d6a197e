"""The public names of gensim's classes that have nothing to act on here, each with the way to do its job."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

OF_VECTORS = {
    "index2entity index2word": "use index_to_key",
    "vocab": "use key_to_index, and get_vecattr for counts",
    "vectors_norm": "use get_normed_vectors()",
    "resize_vectors": "use add_vectors",
    "similarity_unseen_docs": "use n_similarity",
    "log_accuracy log_evaluate_word_pairs": "print what the evaluate_ call returns",
    "mapfile_path": "use save and load, which maps the file",
    "vectors_lockf": "every word is trained, so use to_gensim() on the model to freeze some",
}
OF_SUBWORD_VECTORS = {
    "adjust_vectors init_post_load recalc_char_ngram_buckets": "leave the call out, as the vectors are always complete",
    "buckets_word": "use to_gensim() on the model",
}
OF_MODELS = {
    "scan_vocab prepare_vocab prepare_weights init_weights update_weights": "use build_vocab, which does every step",
    "add_null_word create_binary_tree make_cum_table": "leave the call out, as train makes what it needs",
    "cum_table random seeded_vector": "use to_gensim()",
    "raw_vocab": "use shardvec.pack(...).counts()",
    "estimate_memory": "use shardvec.estimate",
    "min_alpha_yet_reached": "use min_alpha, which every training reaches",
}
OF_SUBWORD_MODELS = {
    "load_fasttext_format load_binary_data": "use shardvec.fasttext.load_facebook_model",
    "callbacks": "give them to train",
}


class Absent:
    """An AttributeError, so that code which probes with hasattr goes on."""

    def __init__(self, name: str, remedy: str) -> None:
        self.name, self.remedy = name, remedy

    def __get__(self, instance: Any, owner: type) -> Any:
        raise AttributeError(f"shardvec's {owner.__name__} has no {self.name}; {self.remedy}")


def without(remedies: dict[str, str]) -> Callable[[Class], Class]:
    def explain(kind: Class) -> Class:
        for names, remedy in remedies.items():
            for name in names.split():
                setattr(kind, name, Absent(name, remedy))
        return kind

    return explain
