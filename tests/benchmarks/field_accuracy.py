"""A site's own fields, beside LightGBM: `python -m tests.benchmarks.field_accuracy [--noise] FILE...`

Five-fold log loss through `import_leads --add-fields`. --noise shows what 20 columns of noise cost.
"""

import sys
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd

from classifier.bayes import metrics
from tests.benchmarks.accuracy import read, through_commands
from tests.benchmarks.timing import print_table

_PEER = {"objective": "binary", "learning_rate": 0.05, "num_leaves": 8, "min_data_in_leaf": 10}
_PEER |= {"feature_fraction": 0.7, "lambda_l2": 1, "verbose": -1, "num_threads": 1}


def _ours(train, test):
    return through_commands(train, test, "--add-fields")["leadcheck"]


def _lightgbm(train, test):
    table = pd.concat([train, test]).drop(columns=["external_id", "label", "fold"], errors="ignore")
    for name, column in table.items():
        numbers = pd.to_numeric(column, errors="coerce")
        table[name] = numbers if numbers.notna().all() else column.astype("category")
    table.columns = [f"c{place}" for place in range(table.shape[1])]

    def data():
        return lightgbm.Dataset(table[: len(train)], train.label.to_numpy() == "fake")

    tried = lightgbm.cv(_PEER, data(), 2000, nfold=4, callbacks=[lightgbm.early_stopping(40, verbose=False)])
    return lightgbm.train(_PEER, data(), len(tried["valid binary_logloss-mean"])).predict(table[len(train) :])


def _with_noise(table):
    random, size = np.random.default_rng(0), len(table)
    values = [np.arange(1000) / 10, ["yes", "no"], [f"kind {n}" for n in range(30)]]
    noise = {f"Noise {n}": random.choice(values[n % 3], size) for n in range(19)}
    return table.assign(**noise, Serial=[f"serial-{n}" for n in random.permutation(size)])


def _loss(table, score):
    splits = [(table[table.fold != fold], test) for fold, test in table.groupby("fold")]
    fake = pd.concat(test for _, test in splits).label.to_numpy() == "fake"
    return metrics.log_loss(np.concatenate([score(*split) for split in splits]), fake)


def main():
    is_noise, rows = "--noise" in sys.argv, []
    for name in (name for name in sys.argv[1:] if name != "--noise"):
        table = read(name)
        ours = _loss(_with_noise(table) if is_noise else table, _ours)
        other = _loss(table, _ours if is_noise else _lightgbm)
        rows.append([Path(name).stem, f"{ours:.4f}", f"{other:.4f}", f"{ours / other:.3f}x"])
    print_table(
        ["Log loss", *(["With noise", "Without"] if is_noise else ["leadcheck", "LightGBM"]), "Ratio"], rows
    )


if __name__ == "__main__":
    main()
