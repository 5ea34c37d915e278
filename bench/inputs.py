"""Makes the benchmark's inputs, each once, in the work folder. None of this is timed."""

import functools
import io
import os
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array

ROOT = Path(__file__).resolve().parent.parent
SENTBENCH, STAGE, WORK = ROOT / "bin/sentbench", ROOT / "bin/stage", ROOT / "results/bench"


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def kept(make):
    """Turns make(path, ...) into a function that returns the path of what it made."""

    @functools.wraps(make)
    def get(*arguments):
        path = WORK / "-".join((make.__name__, *arguments))
        if not path.exists():
            partial = path.with_suffix(".partial")
            WORK.mkdir(parents=True, exist_ok=True)
            make(partial, *arguments)
            partial.rename(path)
        return path

    return get


@kept
def wiki17m(path):
    left = 17_000_000
    packed = Path(os.environ["SENTBENCH_MIRROR"]) / "wiki-50m/wiki-50m.txt.zst"
    with subprocess.Popen(["zstd", "-dcq", packed], stdout=subprocess.PIPE, text=True) as zstd, path.open("w") as out:
        while left:
            tokens = next(zstd.stdout).split()[:left]
            left -= len(tokens)
            print(*tokens, file=out)
        zstd.kill()


@kept
def held_out(path):
    """The last 10 million tokens of wiki-50m. The trainers' constants were chosen on its first 17 million."""
    left = 10_000_000
    articles = output("zstd", "-dcq", Path(os.environ["SENTBENCH_MIRROR"]) / "wiki-50m/wiki-50m.txt.zst").splitlines()
    with path.open("w") as out:
        while left:
            tokens = articles.pop().split()[:left]
            left -= len(tokens)
            print(*tokens, file=out)


@kept
def pmi(folder):
    """Positive PMI at window 2, shifted by log 5, of the 35,000 most frequent words."""
    text = wiki17m().read_text()
    ranked = sorted(Counter(text.split()).items(), key=lambda item: (-item[1], item[0]))[:35_000]
    rows = {word: row for row, (word, _) in enumerate(ranked)}
    lines = [np.array([rows[w] for w in line.split() if w in rows], dtype=np.int32) for line in text.splitlines()]
    left = np.concatenate([line[:-gap] for line in lines for gap in (1, 2)])
    right = np.concatenate([line[gap:] for line in lines for gap in (1, 2)])
    counts = coo_array((np.ones(len(left)), (left, right)), shape=(len(rows), len(rows))).tocsr()
    counts = (counts + counts.T).tocoo()
    margins = counts.sum(axis=1)
    counts.data = np.maximum(0, np.log(counts.data * margins.sum() / (5 * margins[counts.row] * margins[counts.col])))
    counts.eliminate_zeros()
    matrix = counts.tocsr()
    folder.mkdir(exist_ok=True)
    for part, kind in ("data", np.float32), ("indices", np.int32), ("indptr", np.int32):
        np.save(folder / part, getattr(matrix, part).astype(kind))


@kept
def text_vectors(path):
    """Generated values, in the shape and with the digits of GloVe 6B.50d."""
    values = np.random.default_rng(1).normal(scale=0.6, size=(400_000, 50))
    with path.open("w") as out:
        print(*values.shape, file=out)
        for i, row in enumerate(values):
            print(f"word{i}", " ".join("%.5g" % v for v in row), file=out)


@kept
def vectors(folder):
    """Skip-gram on wiki-17m, as sentbench saves it and as NumPy arrays."""
    from gensim.models import KeyedVectors

    folder.mkdir(exist_ok=True)
    output(SENTBENCH, "train", "--corpus", wiki17m(), "--out", folder / "vectors.bin")
    loaded, counts = KeyedVectors.load_word2vec_format(folder / "vectors.bin", binary=True), Counter(wiki17m().read_text().split())
    np.save(folder / "vectors.npy", loaded.vectors)
    np.save(folder / "counts.npy", [counts[word] for word in loaded.index_to_key])
    (folder / "words.txt").write_text("\n".join(loaded.index_to_key))


@kept
def texts(path, task):
    output(SENTBENCH, "data", "export", task, "--out", path)


@kept
def features(folder, task):
    """The first row of Table 2: plain averages of the skip-gram vectors."""
    folder.mkdir(exist_ok=True)
    output(SENTBENCH, "embed", "--vectors", vectors() / "vectors.bin", "--tokeniser", "text8", "--in", texts(task), "--out", folder / "all.npy")
    x, (y, is_test) = np.load(folder / "all.npy"), np.loadtxt(io.StringIO(output(STAGE, "labels", task)), dtype=np.int32).T
    for part, rows in ("train", is_test == 0), ("test", is_test == 1):
        np.save(folder / f"{part}-x.npy", x[rows])
        np.save(folder / f"{part}-y.npy", y[rows])
