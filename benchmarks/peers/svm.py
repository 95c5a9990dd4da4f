"""Support vector machines over a grid, against scikit-learn and its Intel extension."""

from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np

from harness.data import cohort
from harness.job import Contest, Job, write_spec, write_table

# By rows: the costs, and the kernel's gammas.
GRIDS = {
    900: ([0.1, 0.3, 1.0, 3.0, 10.0], [0.1, 0.3, 1.0, 3.0, 10.0]),
    3000: ([0.1, 1.0, 10.0], [0.3, 3.0]),
    10_000: ([0.1, 1.0, 10.0], [1.0]),
}


def prepare(model: str, rows: int, folder: Path) -> Contest:
    """The table is in [0, 1] already, so neither side scales it. Our SVC alone calibrates probabilities."""
    from sklearn import svm
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearnex import svm as intel

    costs, gammas = GRIDS[rows]
    classifies = model == "svc"
    x, y = cohort(rows)
    if classifies:
        y = (y > np.median(y)).astype(np.float64)

    def peer(library: ModuleType) -> float:
        estimator = library.SVC() if classifies else library.SVR()
        scoring = "accuracy" if classifies else "neg_mean_squared_error"
        search = GridSearchCV(
            estimator, {"C": costs, "gamma": gammas}, cv=KFold(5), scoring=scoring, refit=False
        )
        best = float(search.fit(x, y).best_score_)
        return best if classifies else float(np.sqrt(-best))

    spec = {
        "dataset": write_table(folder / "cohort.csv", x, y) | ({"classes": [0, 1]} if classifies else {}),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "input_scaling": "none",
        "model": {
            "type": model,
            "c": {"sweep": costs},
            "kernel": {"type": "rbf", "gamma": {"sweep": gammas}},
        },
        "metrics": ["accuracy" if classifies else "rmse"],
    } | ({} if classifies else {"target_scaling": "none"})
    intel.SVR().fit(x[:100], y[:100])  # Warms it up.
    peers = {"GridSearchCV": partial(peer, svm), "GridSearchCV, Intel extension": partial(peer, intel)}
    return Contest(write_spec(folder, spec), peers)


JOBS = [
    Job(
        f"{model}/{rows}",
        f"{model.upper()}, {rows:,} rows",
        f"{len(costs) * len(gammas)} settings x 5 folds",
        6,
        partial(prepare, model, rows),
        pypi=["scikit-learn", "scikit-learn-intelex"],
        metric=metric,
        higher_is_better=metric == "accuracy",
    )
    for model, metric in {"svr": "rmse", "svc": "accuracy"}.items()
    for rows, (costs, gammas) in GRIDS.items()
]
