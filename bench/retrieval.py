"""Retrieval from raw text: wiki-50m in 500,000 pieces, with 1,000 queries of 10 tokens.

compare.py calls stage. Run as a program, this is the peer: retrieval.py METHOD FOLDER VECTORS.
"""

import json
import re
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count, repeat

import numpy as np
from scipy.sparse import csr_array

DOCUMENTS, DOCUMENT_TOKENS, QUERIES, QUERY_TOKENS = 500_000, 100, 1_000, 10
METRICS = ("ndcg_at_10", "mrr_at_10", "recall_at_100")
THREADS, QUERIES_AT_ONCE, DEPTH = 2, 125, 100


def write_task(folder, articles):
    """A query is a run of tokens from one piece, which is the document to find."""
    random = np.random.default_rng(1)
    asked = set(random.choice(DOCUMENTS, QUERIES, replace=False).tolist())
    (folder / "qrels").mkdir(parents=True, exist_ok=True)
    with (folder / "corpus.jsonl").open("w") as corpus, (folder / "queries.jsonl").open("w") as queries, (folder / "qrels/test.tsv").open("w") as qrels:
        print("query-id", "corpus-id", "score", sep="\t", file=qrels)
        tokens = []
        for i in range(DOCUMENTS):
            while len(tokens) < DOCUMENT_TOKENS:
                tokens += next(articles).split()
            piece, tokens = tokens[:DOCUMENT_TOKENS], tokens[DOCUMENT_TOKENS:]
            print(json.dumps({"_id": f"d{i}", "title": "", "text": " ".join(piece)}), file=corpus)
            if i in asked:
                start = random.integers(DOCUMENT_TOKENS - QUERY_TOKENS)
                print(json.dumps({"_id": f"q{i}", "text": " ".join(piece[start : start + QUERY_TOKENS])}), file=queries)
                print(f"q{i}", f"d{i}", 1, sep="\t", file=qrels)


def stage(timed, row):
    import csv
    import os
    import subprocess

    import inputs

    @inputs.kept
    def pieces(folder):
        packed = os.path.join(os.environ["SENTBENCH_MIRROR"], "wiki-50m/wiki-50m.txt.zst")
        with subprocess.Popen(["zstd", "-dcq", packed], stdout=subprocess.PIPE, text=True) as zstd:
            write_task(folder, zstd.stdout)
            zstd.kill()

    for method, source in ("avg", ("--vectors", inputs.vectors() / "vectors.bin")), ("bm25", ()):
        run = timed(inputs.SENTBENCH, "eval", *source, "--tasks", pieces(), "--methods", method, "--format", "csv", repeats=3)
        values = {r["metric"]: float(r["value"]) for r in csv.DictReader(run.quality.splitlines())}
        ours = run._replace(quality=describe(values[metric] for metric in METRICS))
        row(f"retrieval, {method}", ours, "Python, SciPy and NumPy", timed(sys.executable, __file__, method, pieces(), inputs.vectors()))


def describe(scores):
    return "nDCG@10 %.4f, MRR@10 %.4f, recall@100 %.4f" % tuple(scores)


def read_bags(path, look_up):
    """Returns the ids, each token's column or -1, and where each text ends."""
    tokens, ids, columns, ends = re.compile(r"[^\W_]+").findall, [], [], [0]
    with open(path, encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            ids.append(record["_id"])
            columns.extend(look_up(tokens(f"{record.get('title', '')} {record['text']}".lower())))
            ends.append(len(columns))
    return ids, np.array(columns, dtype=np.int32), ends


def counts(columns, ends, words):
    known = columns >= 0
    ends = np.concatenate([[0], np.cumsum(known, dtype=np.int32)])[ends].astype(np.int32)
    return csr_array((np.ones(ends[-1], dtype=np.float32), columns[known], ends), shape=(len(ends) - 1, words))


def avg(folder, vectors_folder):
    """Takes the vectors as NumPy arrays, which is the quickest way for it to load them."""
    vectors = np.load(f"{vectors_folder}/vectors.npy")
    with open(f"{vectors_folder}/words.txt", encoding="utf-8") as lines:
        rows = {word: row for row, word in enumerate(lines.read().split())}

    def embed(name):
        ids, *bags = read_bags(f"{folder}/{name}.jsonl", lambda tokens: map(rows.get, tokens, repeat(-1)))
        sums = counts(*bags, len(vectors)) @ vectors
        sums /= np.maximum(np.sqrt(np.einsum("ij,ij->i", sums, sums)), 1e-30)[:, None]
        return ids, sums

    (document_ids, documents), (query_ids, queries) = embed("corpus"), embed("queries")
    return document_ids, query_ids, lambda block: queries[block] @ documents.T


def bm25(folder, _):
    columns = defaultdict(count().__next__)
    document_ids, *bags = read_bags(f"{folder}/corpus.jsonl", lambda tokens: map(columns.__getitem__, tokens))
    lengths, index = np.diff(bags[1]), counts(*bags, len(columns)).tocsc()
    index.sum_duplicates()
    held = np.diff(index.indptr)
    idf = np.log(1 + (len(lengths) - held + 0.5) / (held + 0.5)).astype(np.float32)
    damping = (1.5 * (0.25 + 0.75 * lengths / lengths.mean())).astype(np.float32)
    index.data *= np.repeat(idf, held) / (index.data + damping[index.indices])
    query_ids, *bags = read_bags(f"{folder}/queries.jsonl", lambda tokens: map(columns.get, tokens, repeat(-1)))
    queries = counts(*bags, len(columns))

    def score(block):
        for query in range(*block.indices(len(query_ids))):
            words = queries.indices[queries.indptr[query] : queries.indptr[query + 1]]
            yield index[:, words] @ np.ones(len(words), dtype=np.float32)

    return document_ids, query_ids, score


def peer(method, folder, vectors_folder):
    document_ids, query_ids, score = {"avg": avg, "bm25": bm25}[method](folder, vectors_folder)
    with open(f"{folder}/qrels/test.tsv", encoding="utf-8") as lines:
        wanted = dict(line.split()[:2] for line in lines)

    def places(start):
        block = slice(start, start + QUERIES_AT_ONCE)
        found = []
        for query, scores in zip(query_ids[block], score(block)):
            best = np.flatnonzero(scores >= np.partition(scores, -DEPTH)[-DEPTH])
            ranked = [name for _, name in sorted(((scores[i], document_ids[i]) for i in best), reverse=True)[:DEPTH]]
            found.append(ranked.index(wanted[query]) + 1 if wanted[query] in ranked else np.inf)
        return found

    with ThreadPoolExecutor(THREADS) as pool:
        place = np.concatenate(list(pool.map(places, range(0, len(query_ids), QUERIES_AT_ONCE))))
    print(describe(np.mean([(place <= 10) / np.log2(place + 1), (place <= 10) / place, place <= DEPTH], axis=1)))


if __name__ == "__main__":
    peer(*sys.argv[1:])
