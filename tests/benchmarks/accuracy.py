"""Five-fold log loss through the product's commands: `python -m tests.benchmarks.accuracy [FILE...]`

A file has the public columns and a `fold`. By default, those in ../shared/data are used.
"""

import io
import shutil
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from classifier.bayes import metrics
from classifier.evidence.flags import FLAGS
from tests.benchmarks.timing import print_table
from tests.installation import ROOT, Installation


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@cache
def _migrated():
    folder = tempfile.TemporaryDirectory()
    Installation(Path(folder.name), on_postgresql=False).run("migrate")
    return folder


@contextmanager
def new_site():
    """A copy of an empty one, which is quicker than migrating again."""
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder), on_postgresql=False) as site:
        shutil.copytree(Path(_migrated().name, "data"), site.data)
        yield site


def through_commands(train, test, *options):
    with new_site() as site:
        train.drop(columns="fold").to_csv(site.folder / "train.csv", index=False)
        test.drop(columns="label").to_csv(site.folder / "test.csv", index=False)
        site.run("import_leads", "train.csv", *options)
        scores = pd.read_csv(io.StringIO(site.run("score_leads", "test.csv")))
    return {"leadcheck": scores.p_fake.to_numpy(), "Four flags": scores.p_fake_flags.to_numpy()}


def peers(train, test):
    table, size = pd.concat([train, test]), len(train)
    texts = table.get("product", "") + " " + table.get("details", "")
    is_chinese = texts.str.contains("[\u4e00-\u9fff]").mean() > 0.5
    flags = [table[[flag]].to_numpy() == ["yes", "no"] for flag in FLAGS if flag in table]
    quantity = np.log1p(pd.to_numeric(table.get("quantity", pd.Series(0, table.index))).fillna(0).to_numpy())
    quantity = (quantity - quantity[:size].mean()) / (quantity[:size].std() or 1)

    def chances(vectorizer, model, *columns):
        rows = sparse.hstack([vectorizer.fit(texts[:size]).transform(texts), *columns], "csr", float)
        return model.fit(rows[:size], train.label == "fake").predict_proba(rows[size:])[:, 1]

    words = CountVectorizer(analyzer="char", ngram_range=(1, 2)) if is_chinese else CountVectorizer()
    runs = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(1, 3) if is_chinese else (2, 5), min_df=2, sublinear_tf=True
    )
    return {
        "MultinomialNB": chances(words, MultinomialNB(), *flags),
        "TF-IDF + logistic": chances(
            runs, LogisticRegression(C=30, solver="liblinear"), *flags, quantity[:, None]
        ),
    }


def _measure(path):
    table = read(path)
    splits = [(table[table.fold != fold], test) for fold, test in table.groupby("fold")]
    folds = [through_commands(*split) | peers(*split) for split in splits]
    fake = pd.concat(test for _, test in splits).label.to_numpy() == "fake"
    chances = {name: np.concatenate([fold[name] for fold in folds]) for name in folds[0]}
    losses = {name: metrics.log_loss(found, fake) for name, found in chances.items()}
    return losses, metrics.calibration_error(chances["leadcheck"], fake)


def main():
    paths = [Path(name) for name in sys.argv[1:]] or sorted((ROOT.parent / "shared/data").glob("*.csv"))
    if not paths:
        sys.exit("Name the labelled files to measure on.")
    results = {path.stem: _measure(path) for path in paths}
    losses = pd.DataFrame([losses for losses, _ in results.values()])
    rows = [
        [name, *[f"{loss:.4f}" for loss in found.values()], f"{error:.4f}"]
        for name, (found, error) in results.items()
    ]
    ratios = np.exp(np.log(losses.div(losses.leadcheck, axis=0)).mean())
    rows.append(["Geometric mean of the ratio", *[f"{ratio:.2f}x" for ratio in ratios], ""])
    print_table(["Log loss", *losses, "leadcheck's calibration error"], rows)


if __name__ == "__main__":
    main()
