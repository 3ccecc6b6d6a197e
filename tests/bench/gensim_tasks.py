"""gensim's part in compare.py, a process for each task: `gensim_tasks.py scan|train|score JSON` prints JSON."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import gensim
from gensim.models import FastText, KeyedVectors, Word2Vec

Record = dict[str, Any]


def scan(request: Record) -> Record:
    """Counts once for all rounds, since the scan is no part of the training time."""
    model = Word2Vec()
    start = time.perf_counter()
    tokens, sentences = model.scan_vocab(corpus_file=request["text"])
    seconds = time.perf_counter() - start
    counts = {word: count for word, count in model.raw_vocab.items() if count >= request["min_count"]}
    Path(request["counts"]).write_text(json.dumps({"tokens": tokens, "sentences": sentences, "counts": counts}))
    return {"seconds": seconds, "words": sum(counts.values()), "version": gensim.__version__}


def train(request: Record) -> Record:
    model = (FastText if request["subwords"] else Word2Vec)(
        sg=int(request["model"] == "skipgram"),
        hs=int(request["hs"]),
        vector_size=request["dim"],
        min_alpha=request["alpha"] * 1e-4,
        workers=request["threads"],
        **{name: request[name] for name in ("window", "negative", "sample", "min_count", "epochs", "alpha", "seed")},
    )
    scanned = json.loads(Path(request["counts"]).read_text())
    model.build_vocab_from_freq(scanned.pop("counts"), corpus_count=scanned["sentences"])
    start = time.perf_counter()
    model.train(corpus_file=request["text"], total_words=scanned["tokens"], epochs=model.epochs)
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(request["vectors"], binary=True)
    return {"seconds": seconds}


def score(request: Record) -> Record:
    # word2vec.c cuts long words in the middle of a character.
    vectors = KeyedVectors.load_word2vec_format(request["vectors"], binary=True, unicode_errors="replace")
    scores = {}
    for file in request["analogies"]:
        scores[Path(file).name] = float(vectors.evaluate_word_analogies(file, restrict_vocab=request["restrict"])[0])
    for file in request["pairs"]:
        scores[Path(file).name] = float(vectors.evaluate_word_pairs(file)[1][0])
    return scores


if __name__ == "__main__":
    print(json.dumps({"scan": scan, "train": train, "score": score}[sys.argv[1]](json.loads(sys.argv[2]))))
