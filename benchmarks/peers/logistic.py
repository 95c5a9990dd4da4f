"""Logistic regression under repeated cross-validation, against scikit-learn's solvers."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from harness.job import Array, Contest, Job, write_spec, write_table


def drawn_classes(rows: int, inputs: int, classes: int) -> tuple[Array, Array]:
    """Correlated measurements of four decimals. Up to twenty of them tell the classes apart, with overlap."""
    random = np.random.default_rng(1)
    x = np.round(random.normal(size=(rows, inputs)) + 0.5 * random.normal(size=(rows, 1)), 4)
    telling = min(inputs, 20)
    scores = x[:, :telling] @ random.normal(size=(telling, classes)) * 1.5 / np.sqrt(telling)
    return x, np.argmax(scores + random.gumbel(size=(rows, classes)), axis=1).astype(float)


def prepare(
    shape: tuple[int, int, int], folds: int, ridges: Sequence[float], solvers: Sequence[str], folder: Path
) -> Contest:
    """Both sides standardise inside each fold. Along a sweep the peer starts each fit from the last."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold

    x, y = drawn_classes(*shape)

    def least_log_loss(solver: str) -> float:
        losses = np.zeros(len(ridges))
        for train, test in KFold(folds).split(x):
            # Quicker than StandardScaler.
            train_x = x[train]
            mean = train_x.mean(axis=0)
            train_x -= mean
            spread = np.sqrt(np.einsum("ij,ij->j", train_x, train_x) / (len(train) - 1))
            train_x /= spread
            test_x = (x[test] - mean) / spread
            model = LogisticRegression(
                solver=solver, dual=solver == "liblinear", warm_start=True, max_iter=1000
            )
            for at, ridge in enumerate(sorted(ridges, reverse=True)):
                model.C = 1 / ridge
                probabilities = model.fit(train_x, y[train]).predict_proba(test_x)
                losses[at] -= np.log(probabilities[np.arange(len(test)), y[test].astype(int)]).sum()
        return float(losses.min() / len(y))

    spec = {
        "dataset": {**write_table(folder / "table.csv", x, y), "classes": list(range(shape[2]))},
        "split": {"type": "kfold", "folds": folds, "shuffle": False, "stratify": False},
        "model": {"type": "logistic", "ridge": {"sweep": ridges} if len(ridges) > 1 else ridges[0]},
        "metrics": ["log_loss"],
    }
    peers = {f"LogisticRegression(solver={name})": partial(least_log_loss, name) for name in solvers}
    return Contest(write_spec(folder, spec), peers)


def job(shape: tuple[int, int, int], folds: int, ridges: Sequence[float] = (1,)) -> Job:
    """`shape` is the rows, inputs and classes."""
    rows, inputs, classes = shape
    is_wide = inputs > rows
    sweeps = len(ridges) > 1
    solvers = ("lbfgs", "newton-cg", "liblinear") if is_wide else ("newton-cholesky", "lbfgs")
    return Job(
        f"logistic/{'sweep' if sweeps else 'fit'}/{rows}x{inputs}/{classes}",
        f"Logistic regression, {rows:,} x {inputs:,}, {classes} classes",
        f"{len(ridges)} penalties x {folds} folds" if sweeps else f"{folds} folds",
        2 if is_wide else 3,
        partial(prepare, shape, folds, ridges, solvers),
        pypi=["scikit-learn"],
        metric="log_loss",
    )


SWEEP = np.logspace(-2, 3, 20).tolist()
JOBS = [
    job((200, 4000, 2), 50),
    job((2000, 56, 2), 100),
    job((13_000, 11, 2), 100),
    job((2000, 56, 3), 50),
    job((13_000, 11, 4), 50),
    job((2000, 56, 2), 10, SWEEP),
    job((200, 4000, 2), 5, SWEEP),
]
