"""Stages for other tools' models: the speed of embed, and agreement with those tools."""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import inputs
from inputs import SENTBENCH, STAGE, WORK, kept


def mirrored(name):
    return Path(os.environ["SENTBENCH_MIRROR"]) / "models" / name


@kept
def model2vec(folder):
    """potion-base-2M's tokeniser, with 256 generated dimensions."""
    folder.mkdir(exist_ok=True)
    for name in "tokenizer.json", "config.json":
        shutil.copyfile(mirrored("model2vec-float32") / name, folder / name)
    tokens = len(json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"])
    vectors = np.random.default_rng(1).normal(size=(tokens, 256)).astype(np.float32)
    header = json.dumps({"embeddings": {"dtype": "F32", "shape": vectors.shape, "data_offsets": [0, vectors.nbytes]}}).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + vectors.tobytes())
    np.save(folder / "embeddings.npy", vectors)


@kept
def fasttext(folder):
    """One epoch on IMDb's first 5,000 texts, in fastText's default shape: 100 dimensions and 2 million buckets."""
    folder.mkdir(exist_ok=True)
    (folder / "corpus.txt").write_bytes(b"\n".join(inputs.texts("imdb").read_bytes().split(b"\n")[:5000]))
    inputs.output("fasttext", "skipgram", "-input", folder / "corpus.txt", "-output", folder / "model", "-epoch", "1", "-thread", "2", "-verbose", "0")


@kept
def mirror_lines(path):
    """100,000 of the mirror's texts."""
    tasks = "imdb", "20news", "subj", "mr", "sick", "trec"
    lines = [line for task in tasks for line in inputs.texts(task).read_bytes().split(b"\n")]
    path.write_bytes(b"\n".join(random.Random(1).sample(lines, 100_000)) + b"\n")


@kept
def generated_lines(path):
    """Every character of Unicode's planes 0 to 3 and 14, and then words of many scripts, mixed with awkward pieces."""
    characters = [chr(c) for c in (*range(0xD800), *range(0xE000, 0x32400), *range(0xE0000, 0xE0200)) if c != 0x0A]
    lines = [" ".join(f"a{c}b {c}" for c in characters[i : i + 8]) for i in range(0, len(characters), 8)]
    scripts = [
        (0x20, 0x7E), (0x61, 0x7A), (0xA0, 0x24F), (0x300, 0x36F), (0x370, 0x3FF), (0x400, 0x4FF), (0x590, 0x6FF), (0x900, 0xDFF), (0xE00, 0xFFF),
        (0x1100, 0x11FF), (0x1E00, 0x1FFF), (0x2000, 0x215F), (0x3040, 0x30FF), (0x4E00, 0x4FFF), (0xAC00, 0xD7A3), (0xFB00, 0xFFFF), (0x1F300, 0x1F6FF),
    ]  # fmt: skip
    pieces = [" ", " ", " ", "  ", "", "\t", "\r", "\v", "\0", "\u00a0", "\u200d", "\u0301", "▁", "##", "[UNK]", "[CLS]", "[PAD]", "[pad]", "x" * 101, "the", "İ", "Σ"]
    rng = random.Random(1)

    def word():
        first, last = rng.choice(scripts)
        return "".join(chr(rng.randint(first, last)) for _ in range(rng.randint(1, 9))) + rng.choice(pieces) + rng.choice(pieces)

    lines += ["".join(word() for _ in range(rng.randint(0, 12))) for _ in range(50_000)]
    path.write_bytes("".join(line + "\n" for line in lines).encode())


def differing_lines(tokeniser_file, texts):
    """Returns the lines whose ids are not those of Hugging Face's tokenizers, and how many lines there are."""
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_file(str(tokeniser_file))
    lines = texts.read_bytes().decode().split("\n")[:-1]
    ours = subprocess.run([STAGE, "ids", tokeniser_file], input=texts.read_bytes(), check=True, stdout=subprocess.PIPE).stdout.splitlines()
    encodings = (e for first in range(0, len(lines), 4096) for e in tokeniser.encode_batch_fast(lines[first : first + 4096], add_special_tokens=False))
    return [line for line, ids, theirs in zip(lines, ours, encodings, strict=True) if list(map(int, ids[1:-1].split())) != theirs.ids], len(lines)


def agreement():
    """Fails unless the tokenisers and nearest agree with their peers."""
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    for model in "model2vec-float32", "model2vec-unigram":
        for texts in mirror_lines(), generated_lines():
            wrong, total = differing_lines(mirrored(model) / "tokenizer.json", texts)
            print(f"{model}, {texts.name}: {len(wrong)} of {total} lines differ from tokenizers", file=sys.stderr)
            if wrong:
                sys.exit(f"the first is {wrong[0]!r}")

    word2vec, subwords = mirrored("../vector-formats/gensim_euclidean_vectors.bin"), mirrored("fasttext/lee_fasttext_new.bin")
    for path, peer, unseen in (
        (word2vec, KeyedVectors.load_word2vec_format(word2vec, binary=True), []),
        (subwords, load_facebook_vectors(subwords), ["governmentally", "Naïve"]),
    ):
        queries = [word for word in peer.index_to_key if word.isalpha()][::10] + unseen
        rows = list(csv.DictReader(inputs.output(SENTBENCH, "nearest", "--vectors", path, "--top", "11", "--format", "csv", *queries).splitlines()))
        # gensim gives n-grams to fastText's end-of-line word, and fastText does not.
        rows = [row for query in queries for row in [r for r in rows if r["query"] == query and r["word"] != "</s>"][:10]]
        theirs = [(query, *near) for query in queries for near in [n for n in peer.most_similar(query, topn=11) if n[0] != "</s>"][:10]]
        for row, (query, word, cosine) in zip(rows, theirs, strict=True):
            # gensim works in float32, so it may put two words that nearly tie in the other order.
            ours = row["word"].removeprefix("'")
            if abs(float(row["cosine"]) - cosine) > 1e-5 or ours != word and abs(peer.similarity(query, ours) - cosine) > 1e-6:
                sys.exit(f"{path.name}: {row}, and gensim has {word} at {cosine}")
        print(f"{path.name}: nearest agrees with gensim on {len(queries)} queries", file=sys.stderr)


def stages(timed, row, peer):
    def compared(stage, run, rows, name, theirs, their_rows):
        same = np.mean(np.abs(rows - their_rows).max(axis=1) < 1e-4)
        row(stage, run._replace(quality=f"{same:.2%} of rows as the peer's"), name, theirs)

    def models():
        texts, out, peer_out = inputs.texts("imdb"), WORK / "ours.npy", WORK / "peer.npy"
        run = timed(SENTBENCH, "embed", "--vectors", model2vec(), "--in", texts, "--out", out, repeats=5)
        theirs = timed("env", "RAYON_NUM_THREADS=2", *peer, "model2vec", model2vec(), texts, peer_out)
        compared("embed, Model2Vec", run, np.load(out), "Python, tokenizers", theirs, np.load(peer_out))

        model, peer_out = fasttext() / "model.bin", WORK / "peer.txt"
        run = timed(SENTBENCH, "embed", "--vectors", model, "--in", texts, "--out", out, repeats=3)
        theirs = timed("sh", "-c", 'fasttext print-sentence-vectors "$0" < "$1" > "$2"', model, texts, peer_out)
        compared("embed, fastText", run, np.load(out), "fasttext", theirs, np.loadtxt(peer_out))

    return models, agreement
