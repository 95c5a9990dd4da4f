"""Forests against scikit-learn, its Intel extension and ranger; a sweep of boosting against LightGBM."""

from functools import partial
from pathlib import Path

import numpy as np

from harness.data import cohort, rmse
from harness.job import Contest, Job, Peer, program, write_spec, write_table
from harness.native import PEERS

INPUTS = 12
INPUTS_PER_SPLIT = 4
DEPTHS = [2, 4, 6]
ROUNDS = [25, 50, 100, 200, 400]


def forest(rows: int, trees: int, classifies: bool, folder: Path) -> Contest:
    """Each side grows full trees on bootstrap samples, and predicts a quarter as many new rows."""
    from sklearn import ensemble
    from sklearnex import ensemble as intel

    x, y = cohort(rows + rows // 4, INPUTS)
    if classifies:
        y = (y > np.median(y)).astype(float)
    dataset = write_table(folder / "train.csv", x[:rows], y[:rows])
    write_table(folder / "test.csv", x[rows:], y[rows:])

    def in_python(kind: type) -> Peer:
        def run(count: int = trees) -> float:
            model = kind(count, max_features=INPUTS_PER_SPLIT, n_jobs=1, random_state=1)
            predicted = model.fit(x[:rows], y[:rows]).predict(x[rows:])
            return float(np.mean(predicted == y[rows:])) if classifies else rmse(y[rows:], predicted)

        run(1)
        return run

    name = "RandomForestClassifier" if classifies else "RandomForestRegressor"
    settings = map(str, (trees, INPUTS_PER_SPLIT, classifies))
    peers = {
        "scikit-learn": in_python(getattr(ensemble, name)),
        "scikit-learn-intelex": in_python(getattr(intel, name)),
        "ranger": program(
            "Rscript", PEERS / "forest.R", folder / "train.csv", folder / "test.csv", *settings
        ),
    }
    spec = {
        "dataset": {**dataset, "classes": [0, 1]} if classifies else dataset,
        "split": {"type": "file", "path": str(folder / "test.csv")},
        "model": {"type": "random_forest", "trees": trees, "inputs_per_split": INPUTS_PER_SPLIT},
        "metrics": ["accuracy" if classifies else "rmse"],
    }
    return Contest(write_spec(folder, spec), peers)


def boosting(rows: int, folder: Path) -> Contest:
    """LightGBM scores every round of one run for each depth, on data that it has binned once.

    Both sides use every row and input, 255 or 256 bins, full depth and at least 20 rows in a leaf.
    """
    import lightgbm

    x, y = cohort(rows, INPUTS)
    folds = [(np.setdiff1d(np.arange(rows), test), test) for test in np.array_split(np.arange(rows), 5)]

    def peer() -> float:
        data = lightgbm.Dataset(x, y)
        errors = []
        for depth in DEPTHS:
            settings = {"objective": "l2", "learning_rate": 0.05, "max_depth": depth, "num_leaves": 2**depth}
            settings |= {"lambda_l2": 1, "num_threads": 1, "force_col_wise": True, "verbosity": -1}
            curve = np.asarray(lightgbm.cv(settings, data, max(ROUNDS), folds)["valid l2-mean"])
            errors += [curve[rounds - 1] for rounds in ROUNDS]
        return float(np.sqrt(min(errors)))

    model: dict[str, object] = {
        "type": "gradient_boosting",
        "max_depth": {"sweep": DEPTHS},
        "rounds": {"sweep": ROUNDS},
    }
    model |= {"learning_rate": 0.05, "min_child_weight": 20, "subsample": 1, "colsample_bynode": 1}
    spec = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "model": model,
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {"lightgbm.cv": peer})


JOBS = [
    Job(
        f"forest/{rows}/{'classes' if classifies else 'number'}",
        f"Random forest of {'two classes' if classifies else 'a number'}, {rows:,} x {INPUTS}",
        f"{trees} trees",
        2,
        partial(forest, rows, trees, classifies),
        pypi=["scikit-learn", "scikit-learn-intelex"],
        debian=["r-cran-ranger"],
        metric="accuracy" if classifies else "rmse",
        higher_is_better=classifies,
        slack=0.03,  # Two seeds of one forest differ by this much on the smallest test set.
    )
    for rows, trees in [(1000, 500), (10_000, 100), (100_000, 20)]
    for classifies in (False, True)
] + [
    Job(
        f"boosting/{rows}",
        f"Boosting, {rows:,} x {INPUTS}",
        f"{len(DEPTHS)} depths x {len(ROUNDS)} counts of rounds x 5 folds",
        1,
        partial(boosting, rows),
        pypi=["lightgbm"],
    )
    for rows in (1000, 10_000)
]
