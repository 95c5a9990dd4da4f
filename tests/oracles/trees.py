"""Writes trees.json: a seeded table, and what scikit-learn and ranger make of it. Run it from this folder."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from sklearn import ensemble, tree

TRAINING_ROWS = 240
SEEDS = 20
TREES = 50
INPUTS_PER_SPLIT = 2
COMPLEXITY = 0.01

random = np.random.default_rng(2001)
x = np.round(random.uniform(size=(2 * TRAINING_ROWS, 6)), 3)
signal = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
number = np.round(signal + random.normal(size=len(x)), 2)
label = np.digitize(number, np.quantile(number, [1 / 3, 2 / 3]))
weights = np.round(random.uniform(0.2, 1.8, TRAINING_ROWS), 3)
train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)


def spread(values: ArrayLike) -> dict:
    return {"mean": np.mean(values), "sd": np.std(values, ddof=1)}


def scikit_learn(kind: type, y: np.ndarray, bootstrap: bool) -> dict:
    errors, out_of_bag = [], []
    for seed in range(SEEDS):
        forest = kind(TREES, max_features=INPUTS_PER_SPLIT, oob_score=bootstrap, random_state=seed)
        forest.fit(x[train], y[train])
        if y is label:
            errors.append(np.mean(np.sum((forest.predict_proba(x[test]) - np.eye(3)[y[test]]) ** 2, axis=1)))
        else:
            errors.append(np.mean((forest.predict(x[test]) - y[test]) ** 2))
        if bootstrap:
            out_of_bag.append((1 - forest.oob_score_) * (1 if y is label else np.var(y[train])))
    return {"test": spread(errors)} | ({"out_of_bag": spread(out_of_bag)} if bootstrap else {})


def ranger(y: np.ndarray) -> dict:
    with tempfile.NamedTemporaryFile("w") as table:
        np.savetxt(table.name, np.column_stack([x, y]))
        arguments = [table.name, TRAINING_ROWS, SEEDS, TREES, INPUTS_PER_SPLIT, y is label]
        output = subprocess.check_output(["Rscript", "trees.R", *map(str, arguments)], text=True)
    errors, out_of_bag = np.loadtxt(output.splitlines()).T
    return {"test": spread(errors), "out_of_bag": spread(out_of_bag)}


def pruned(kind: type, y: np.ndarray) -> dict:
    """The training rows' predictions: a new row may lie on a threshold, which scikit-learn rounds."""
    root = kind(max_depth=1).fit(x[train], y[train], weights).tree_.impurity[0]
    model = kind(min_samples_leaf=8, ccp_alpha=COMPLEXITY * root, random_state=0)
    model.fit(x[train], y[train], weights)
    predictions = model.predict_proba(x[train])[:, 1] if y is label else model.predict(x[train])
    return {"leaves": int(model.get_n_leaves()), "predictions": np.round(predictions, 8).tolist()}


oracle = {
    "x": x.tolist(),
    "number": number.tolist(),
    "label": label.tolist(),
    "weights": weights.tolist(),
    "seeds": SEEDS,
    "trees": {
        "number": pruned(tree.DecisionTreeRegressor, number),
        "label": pruned(tree.DecisionTreeClassifier, label),
    },
    "forests": {
        "number": {
            "scikit-learn": scikit_learn(ensemble.RandomForestRegressor, number, True),
            "ranger": ranger(number),
        },
        "label": {
            "scikit-learn": scikit_learn(ensemble.RandomForestClassifier, label, True),
            "ranger": ranger(label),
        },
    },
    "extra_trees": {
        "number": {"scikit-learn": scikit_learn(ensemble.ExtraTreesRegressor, number, False)},
        "label": {"scikit-learn": scikit_learn(ensemble.ExtraTreesClassifier, label, False)},
    },
}
Path("trees.json").write_text(json.dumps(oracle, separators=(",", ":")) + "\n")
