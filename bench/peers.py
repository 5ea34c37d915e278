"""What the other tools do for each stage. Each run is one process, and prints its quality.

Imports are inside the functions, so that no peer pays for another's.
"""

import sys

THREADS = 2


def word2vec(model, corpus, out, seed):
    from gensim.models import Word2Vec

    skipgram = model == "skipgram"
    rate = 0.025 if skipgram else 0.05
    trained = Word2Vec(
        corpus_file=corpus, sg=int(skipgram), vector_size=300, window=5, negative=5, sample=1e-4, min_count=5,
        epochs=5, alpha=rate, min_alpha=rate * 1e-4, workers=THREADS, seed=int(seed),
    )
    trained.wv.save_word2vec_format(out, binary=True)


def load(path):
    from gensim.models import KeyedVectors

    print("%d × %d" % KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin")).vectors.shape)


def svd(folder, solver):
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import svds

    matrix = csr_array(tuple(np.load(f"{folder}/{part}.npy") for part in ("data", "indices", "indptr")))
    _, values, _ = svds(matrix, k=200, solver=solver, return_singular_vectors="u", rng=1)
    print(f"σ1 {values.max():.2f}, σ200 {values.min():.2f}")


def search(folder, scheme):
    """5 folds × 7 C × 2 scalings, warm-started along C, at scikit-learn's default tolerance."""
    import numpy as np
    from joblib import Parallel, delayed
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold
    from sklearn.preprocessing import normalize

    x, y, test_x, test_y = (np.load(f"{folder}/{name}.npy") for name in ("train-x", "train-y", "test-x", "test-y"))
    cs = 10.0 ** np.arange(-2, 5)

    def path(x, y, cs, held_x, held_y):
        targets = [y == k for k in np.unique(y)] if scheme == "one-vs-rest" else [y]
        models = [LogisticRegression(warm_start=True, max_iter=1000) for _ in targets]
        accuracies = []
        for c in cs:
            for model, target in zip(models, targets):
                model.set_params(C=c).fit(x, target)
            if scheme == "one-vs-rest":
                predicted = np.argmax([model.decision_function(held_x) for model in models], axis=0)
            else:
                predicted = models[0].predict(held_x)
            accuracies.append(np.mean(predicted == held_y))
        return accuracies

    scalings = [np.asarray, normalize]
    folds = list(StratifiedKFold(5, shuffle=True, random_state=1).split(x, y))
    scores = Parallel(THREADS)(
        delayed(path)(scale(x[fit]), y[fit], cs, scale(x[held]), y[held]) for scale in scalings for fit, held in folds
    )
    means = np.reshape(scores, (len(scalings), len(folds), -1)).mean(axis=1)
    best, c = np.unravel_index(means.argmax(), means.shape)
    print("accuracy %.4f" % path(scalings[best](x), y, [cs[c]], scalings[best](test_x), test_y)[0])


def known_tokens(folder, texts):
    """Returns the row of each token that has a vector, and where each text's tokens end."""
    import re
    from itertools import repeat

    import numpy as np

    with open(f"{folder}/words.txt", encoding="utf-8") as lines:
        rows = {word: row for row, word in enumerate(lines.read().split())}
    tokens, ids, ends = re.compile(r"[^\W_]+").findall, [], [0]
    with open(texts, encoding="utf-8", newline="\n") as lines:
        for line in lines:
            ids.extend(map(rows.get, tokens(line.lower()), repeat(-1)))
            ends.append(len(ids))
    ids = np.array(ids, dtype=np.int32)
    ends = np.concatenate([[0], np.cumsum(ids >= 0)])[ends].astype(np.int32)
    return ids[ids >= 0], ends


def embed(method, folder, texts, out):
    """Takes the vectors as NumPy arrays, which is the quickest way for it to load them."""
    import numpy as np
    from scipy.sparse import csr_array

    vectors, counts = np.load(f"{folder}/vectors.npy"), np.load(f"{folder}/counts.npy")
    ids, ends = known_tokens(folder, texts)
    weights = 1e-3 / (1e-3 + counts / counts.sum()) if method == "sif" else np.ones(len(counts))
    bags = csr_array((weights.astype(np.float32)[ids], ids, ends), shape=(len(ends) - 1, len(vectors)))
    np.save(out, (bags @ vectors) / np.maximum(1, np.diff(ends)).astype(np.float32)[:, None])


def model2vec(folder, texts, out):
    """What Model2Vec's library does, less its imports."""
    import numpy as np
    from tokenizers import Tokenizer

    tokeniser, vectors = Tokenizer.from_file(f"{folder}/tokenizer.json"), np.load(f"{folder}/embeddings.npy")
    unknown = tokeniser.token_to_id("[UNK]")
    with open(texts, encoding="utf-8", newline="\n") as file:
        lines = [line.removesuffix("\n") for line in file]
    means = np.zeros((len(lines), vectors.shape[1]), dtype=np.float32)
    for first in range(0, len(lines), 1024):
        for row, encoding in enumerate(tokeniser.encode_batch_fast(lines[first : first + 1024], add_special_tokens=False), first):
            if ids := [i for i in encoding.ids if i != unknown][:512]:
                means[row] = vectors[ids].mean(axis=0)
    np.save(out, means / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), 1e-32))


if __name__ == "__main__":
    {peer.__name__: peer for peer in (word2vec, load, svd, search, embed, model2vec)}[sys.argv[1]](*sys.argv[2:])
