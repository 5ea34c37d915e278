"""The trans. encoders' sweep, short texts, and the methods that find principal axes.

compare.py calls stages. Run as a program, this is the peer for the axes: encoders.py METHOD FOLDER TEXTS OUT.
"""

import shutil
import subprocess
import sys

import numpy as np

import peers

FIRST_RELEASE = "dd5878a"
SHORT_WORDS = 40
DIMENSIONS, WIDE_WORDS, WIDE_TEXTS = ("768", "1024", "2048"), 30_000, 20_000


def stages(timed, row, embed):
    """embed(texts, label) compares avg and sif on a file of texts."""
    import inputs
    from inputs import ROOT, SENTBENCH, WORK

    @inputs.kept
    def short_texts(path, count):
        """IMDb's reviews, joined and cut into texts of equal length."""
        words = inputs.texts("imdb").read_text().split()
        starts = range(0, len(words), SHORT_WORDS)[: None if count == "all" else int(count)]
        path.write_text("".join(" ".join(words[i : i + SHORT_WORDS]) + "\n" for i in starts))

    @inputs.kept
    def wide_vectors(folder, dim):
        """Generated values in the shape of a transformer's table: off centre, with variances that fall as 1/rank."""
        random, dim = np.random.default_rng(1), int(dim)
        axes, _ = np.linalg.qr(random.normal(size=(dim, dim)))
        values = (0.3 + random.normal(size=(WIDE_WORDS, dim))) / np.sqrt(1 + np.arange(dim))
        folder.mkdir(exist_ok=True)
        np.save(folder / "vectors.npy", (values @ axes).astype(np.float32))
        words = (inputs.vectors() / "words.txt").read_text().split()[:WIDE_WORDS]
        (folder / "words.txt").write_text("\n".join(words))
        counts = np.load(inputs.vectors() / "counts.npy")
        np.save(folder / "counts.npy", counts[:WIDE_WORDS])
        (folder / "counts.txt").write_text("".join(f"{word} {count}\n" for word, count in zip(words, counts)))

    @inputs.kept
    def released_sweep(path):
        source = WORK / FIRST_RELEASE
        source.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "x"], cwd=source, check=True, input=archive)
        shutil.copytree(ROOT / "bench/sweep", source / "bench/sweep", dirs_exist_ok=True)
        inputs.output("go", "build", "-C", source, "-o", path, "./bench/sweep")
        shutil.rmtree(source)

    def sweep():
        arguments = inputs.vectors() / "vectors.bin", inputs.texts("imdb")
        inputs.output("go", "build", "-C", ROOT, "-o", WORK / "sweep", "./bench/sweep")
        row("input-trans and output-trans, 4 λ, IMDb", timed(WORK / "sweep", *arguments), f"commit {FIRST_RELEASE}", timed(released_sweep(), *arguments))

    def short():
        embed(short_texts("all"), f"{SHORT_WORDS}-word texts")

    def axes():
        texts, out, peer_out = short_texts(str(WIDE_TEXTS)), WORK / "ours.npy", WORK / "peer.npy"
        for method in "usif", "all-but-the-top", "avg+whiten":
            for dim in DIMENSIONS:
                folder = wide_vectors(dim)
                source = "--vectors", folder / "vectors.npy", "--counts", folder / "counts.txt", "--case", "fold"
                run = timed(SENTBENCH, "embed", *source, "--method", method, "--in", texts, "--out", out, repeats=3)
                theirs = timed(sys.executable, __file__, method, folder, texts, peer_out, repeats=3)
                gap = np.abs(cosines(out) - cosines(peer_out)).max()
                row(f"{method}, dimension {dim}", run._replace(quality=f"cosines within {gap:.0e} of the peer's"), "NumPy, SciPy sparse", theirs)

    return sweep, short, axes


def cosines(path):
    """Those among the first texts. Unlike coordinates, they do not depend on the signs of the axes."""
    rows = np.load(path)[:1000]
    rows /= np.maximum(1e-30, np.linalg.norm(rows, axis=1, keepdims=True))
    return rows @ rows.T


def principal_axes(rows, count):
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return variances[::-1][:count], np.ascontiguousarray(axes[:, ::-1][:, :count])


def encode(method, folder, texts):
    from scipy.sparse import csr_array

    vectors = np.load(f"{folder}/vectors.npy")
    ids, ends = peers.known_tokens(folder, texts)
    lengths = np.maximum(1, np.diff(ends)).astype(np.float32)[:, None]

    def sums(weights, table):
        return csr_array((weights.astype(np.float32)[ids], ids, ends), shape=(len(lengths), len(table))) @ table

    ones, dim = np.ones(len(vectors)), vectors.shape[1]
    if method == "usif":
        counts = np.load(f"{folder}/counts.npy")
        shares, n = counts / counts.sum(), len(counts)
        alpha = np.count_nonzero(shares > 1 - (1 - 1 / n) ** lengths.mean()) / n
        a = (1 - alpha) / (alpha * n / 2)
        rows = sums(a / (a / 2 + shares), vectors) / lengths / np.sqrt(np.maximum(1e-30, sums(ones, vectors * vectors)))
        squares, axes = principal_axes(rows, 5)
        return rows - (rows @ axes * (squares / squares.sum())) @ axes.T
    rows = sums(ones, vectors) / lengths
    if method == "all-but-the-top":
        mean = vectors.mean(axis=0)
        _, axes = principal_axes(vectors - mean, (dim + 50) // 100)
        rows -= mean
        return rows - (rows @ axes) @ axes.T
    rows -= rows.mean(axis=0)
    variances, axes = principal_axes(rows, dim)
    return rows @ (axes / np.sqrt(variances))


if __name__ == "__main__":
    np.save(sys.argv[4], encode(*sys.argv[1:4]))
