"""tfidf with its classifier search, from a data set's archive to its test accuracy, beside scikit-learn.

compare.py calls stage. Run as a program, this file is the peer: tfidf.py ARCHIVE TOLERANCE
"""

import os
import sys

THREADS = 2
ARCHIVES = {"20news": "20news/20news-bydate.tar.gz", "imdb": "imdb/aclImdb_v1.tar.gz"}


def stage(sentbench, timed, row):
    """At its default tolerance scikit-learn stops early and scores lower, so it also runs at ours."""
    for task, archive in ARCHIVES.items():
        run = timed(sentbench, "eval", "--tasks", task, "--methods", "tfidf", "--format", "csv", repeats=3)
        values = dict(line.split(",")[-2:] for line in run.quality.splitlines())
        run = run._replace(quality=f"accuracy {float(values['accuracy']):.4f} at C = {values['chosen_c']}")
        for tolerance in "1e-4", "1e-6":
            theirs = timed(sys.executable, __file__, os.path.join(os.environ["SENTBENCH_MIRROR"], archive), tolerance, blas_threads=1)
            row(f"tfidf, {task}", run, f"scikit-learn, tolerance {tolerance}", theirs)


def read(archive):
    """Returns the texts and classes of each part, as sentbench reads them."""
    import re
    import tarfile

    wanted = re.compile(r"(?:20news-bydate-|aclImdb/)(train|test)/(?!unsup)([^/]+)/[\d_]+(?:\.txt)?$")
    parts = {"train": ([], []), "test": ([], [])}
    with tarfile.open(archive, "r|gz") as members:
        for member in members:
            if found := wanted.search(member.name):
                body = members.extractfile(member).read()
                texts, classes = parts[found[1]]
                texts.append(body.decode().replace("<br />", " ") if "aclImdb" in member.name else body.decode("latin-1"))
                classes.append(found[2])
    return *parts["train"], *parts["test"]


def peer(archive, tolerance):
    """5 folds × 7 C, by L-BFGS warm-started along C, which is quicker here than liblinear's dual solver."""
    import numpy as np
    from joblib import Parallel, delayed
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold

    texts, classes, test_texts, test_classes = read(archive)
    weighting = TfidfVectorizer(token_pattern=r"[^\W_]+", sublinear_tf=True)
    x, test_x = weighting.fit_transform(texts), weighting.transform(test_texts)
    y, test_y = (np.unique(names, return_inverse=True)[1] for names in (classes, test_classes))
    cs = 10.0 ** np.arange(-2, 5)

    def path(x, y, cs, held_x, held_y):
        """Returns the accuracy of one-vs-rest at each C. Two classes share one problem."""
        binary = y.max() == 1
        scores = np.zeros((len(cs), y.max() + 1, len(held_y)))
        for k in range(int(binary), y.max() + 1):
            model = LogisticRegression(tol=float(tolerance), warm_start=True, max_iter=1000)
            for i, c in enumerate(cs):
                scores[i, k] = model.set_params(C=c).fit(x, y == k).decision_function(held_x)
        return np.mean(scores.argmax(axis=1) == held_y, axis=1)

    folds = StratifiedKFold(5, shuffle=True, random_state=1).split(x, y)
    means = np.mean(Parallel(THREADS)(delayed(path)(x[fit], y[fit], cs, x[held], y[held]) for fit, held in folds), axis=0)
    best = cs[means.argmax()]
    print("accuracy %.4f at C = %g" % (path(x, y, [best], test_x, test_y)[0], best))


if __name__ == "__main__":
    peer(*sys.argv[1:])
