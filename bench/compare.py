"""Times each stage of sentbench beside its peer, as whole processes on 2 threads.

usage: compare.py [STAGE...]      Run it through "make bench", on a quiet machine.
SEEDS=3 trains each model with 3 seeds, and averages the times and the scores.
"""

import csv
import functools
import io
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import encoders
import inputs
import models
import retrieval
import tfidf
from inputs import SENTBENCH, STAGE, WORK

PEER = (sys.executable, Path(__file__).with_name("peers.py"))
SEEDS = [str(seed + 1) for seed in range(int(os.environ.get("SEEDS", 1)))]
WORD_SETS = ("wordsim353", "men", "simlex999", "analogy-google", "analogy-msr")


class Run(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    quality: str


def timed(*command, repeats=1, blas_threads=2):
    """Returns the run with the median time."""
    # A forced core type would keep OpenBLAS from its best kernels.
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    environment |= {"GOMAXPROCS": "2", "OPENBLAS_NUM_THREADS": str(blas_threads), "OMP_NUM_THREADS": str(blas_threads)}
    runs = []
    for _ in range(repeats):
        # GNU time is small, so a child's peak does not begin at this process's size.
        with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryDirectory(dir=WORK) as cache:
            environment["SENTBENCH_CACHE"] = cache  # a cached step would take no time
            start = time.perf_counter()
            done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *command], env=environment, capture_output=True, text=True)
            seconds = time.perf_counter() - start
            if done.returncode:
                sys.exit(f"{command} failed:\n{done.stderr}")
            runs.append(Run(seconds, int(peak.read()) / 1024, done.stdout.strip()))
    return sorted(runs)[len(runs) // 2]


def row(stage, ours, peer, theirs):
    def cells(run):
        return f"{run.seconds:.2f} | {run.megabytes:.0f} | {run.quality}"

    print(f"| {stage} | {cells(ours)} | {peer} | {cells(theirs)} | {theirs.seconds / ours.seconds:.1f}× |", flush=True)


def evaluate(vectors, *flags):
    return csv.DictReader(io.StringIO(inputs.output(SENTBENCH, "eval", "--vectors", vectors, "--format", "csv", *flags)))


def average_on_sts(vectors):
    """Plain averages depend on the vectors' lengths and common direction, which word-level scores hardly see."""
    records = evaluate(vectors, "--tasks", "sts12,sts13,sts14,sts15", "--tokeniser", "text8", "--methods", "avg")
    return statistics.mean(float(r["value"]) for r in records if r["metric"] == "pearson")


def trained(name, command_for):
    """Averages over the seeds. command_for(out, seed) gives a command that writes vectors.

    The quality is the score on each of WORD_SETS, and then that of avg on STS.
    """
    runs, scores = [], []
    for seed in SEEDS:
        out = WORK / f"{name}-{seed}.bin"
        runs.append(timed(*command_for(out, seed), blas_threads=1))
        records = evaluate(out, "--tasks", ",".join(WORD_SETS), "--case", "fold")
        values = {r["task"]: float(r["value"]) for r in records if r["metric"] in ("spearman", "accuracy")}
        scores.append([100 * values[name] for name in WORD_SETS] + [100 * average_on_sts(out)])
    quality = " ".join(f"{score:.1f}" for score in np.mean(scores, axis=0))
    return Run(statistics.mean(run.seconds for run in runs), max(run.megabytes for run in runs), quality)


@functools.cache
def ours(model, jobs=2):
    return trained(model, lambda out, seed: (
        SENTBENCH, "train", "--model", model, "--corpus", inputs.held_out(), "--tokeniser", "text8", "--min-count", "5",
        "--seed", seed, "--jobs", str(jobs), "--out", out,
    ))


def gensim(model):
    return trained(f"gensim-{model}", lambda out, seed: (*PEER, "word2vec", model, inputs.held_out(), out, seed))


def train():
    row("skip-gram", ours("skipgram"), "gensim", gensim("skipgram"))
    row("CBoW", ours("cbow"), "gensim", gensim("cbow"))


def cores():
    for model in "skipgram", "cbow", "glove":
        row(f"{model}, 2 cores", ours(model), "itself on 1 core", ours(model, jobs=1))


def project():
    print("\n" + inputs.output(STAGE, "project", inputs.wiki17m()), flush=True)


def svd():
    fastest = min((timed(*PEER, "svd", inputs.pmi(), solver), solver) for solver in ("arpack", "propack"))
    row("truncated SVD", timed(STAGE, "svd", inputs.pmi(), repeats=3), f"SciPy svds, {fastest[1]}", fastest[0])


def search():
    for task, schemes in ("20news", ("one-vs-rest", "multinomial")), ("imdb", ("binary",)), ("subj", ("binary",)):
        folder = inputs.features(task)
        run = timed(STAGE, "search", folder, repeats=3)
        for scheme in schemes:
            row(f"classifier search, {task}", run, f"scikit-learn, {scheme}", timed(*PEER, "search", folder, scheme, blas_threads=1))


def embed(texts=None, label="IMDb"):
    folder, texts, out, peer_out = inputs.vectors(), texts or inputs.texts("imdb"), WORK / "ours.npy", WORK / "peer.npy"
    for method in "avg", "sif":
        run = timed(SENTBENCH, "embed", "--vectors", folder / "vectors.bin", "--method", method, "--in", texts, "--out", out, repeats=5)
        theirs = timed(*PEER, "embed", method, folder, texts, peer_out, repeats=3)
        same = np.mean(np.abs(np.load(out) - np.load(peer_out)).max(axis=1) < 1e-5)
        row(f"embed, {method}, {label}", run._replace(quality=f"{same:.2%} of rows as the peer's"), "Python, SciPy sparse", theirs)


def load():
    path = inputs.text_vectors()
    row("reading text vectors", timed(STAGE, "load", path, repeats=5), "gensim", timed(*PEER, "load", path))


if __name__ == "__main__":
    stages = {stage.__name__: stage for stage in (train, cores, svd, search, embed, load, *models.stages(timed, row, PEER))}
    stages |= {stage.__name__: stage for stage in encoders.stages(timed, row, embed)}
    stages["tfidf"] = lambda: tfidf.stage(SENTBENCH, timed, row)
    stages["retrieval"] = lambda: retrieval.stage(timed, row)
    stages["project"] = project  # last, since it prints a table of its own
    if unknown := set(sys.argv[1:]) - set(stages):
        sys.exit(f"unknown stage {', '.join(unknown)}; the stages are {', '.join(stages)}")
    print("| stage | seconds | MB | quality | peer | seconds | MB | quality | ratio |\n|---|--:|--:|---|---|--:|--:|---|--:|", flush=True)
    for name in sys.argv[1:] or stages:
        stages[name]()
