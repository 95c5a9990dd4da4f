"""Ten principal components and then ridge, on wide, tall and square tables, against scikit-learn."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from harness.data import kfold_rmse
from harness.job import Array, Contest, Job, write_spec, write_table

COMPONENTS = 10


def spectra(rows: int, inputs: int, factors: int) -> tuple[Array, Array]:
    """Noise, over so many common factors of fading strength. The target follows the first five."""
    random = np.random.default_rng(1)
    scores = random.normal(size=(rows, factors))
    x = scores / np.sqrt(1 + np.arange(factors)) @ random.normal(size=(factors, inputs))
    x += random.normal(size=(rows, inputs))
    return np.round(x, 3), np.round(scores[:, :5].sum(axis=1) + random.normal(size=rows), 3)


def prepare(rows: int, inputs: int, factors: int, folder: Path) -> Contest:
    """Both sides scale and rotate inside each fold. The peer tries every solver that suits the shape."""
    from sklearn import config_context
    from sklearn.decomposition import PCA, KernelPCA
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    x, y = spectra(rows, inputs, factors)

    def by(rotation: Callable[[], Any], rows: int = rows) -> float:
        def predict(train_x: Array, train_y: Array, test_x: Array) -> Array:
            pipeline = make_pipeline(StandardScaler(copy=False), rotation(), Ridge(1.0))
            return np.asarray(pipeline.fit(train_x, train_y).predict(test_x))

        with config_context(assume_finite=True):
            return kfold_rmse(x[:rows], y[:rows], 5, predict)

    solvers = ["randomized", "arpack", *(["covariance_eigh"] if rows > inputs else [])]
    rotations: dict[str, Callable[[], Any]] = {
        f"PCA(svd_solver={solver})": partial(PCA, COMPONENTS, svd_solver=solver, copy=False, random_state=1)
        for solver in solvers
    }
    if rows < inputs:
        rotations["KernelPCA(kernel=linear)"] = partial(KernelPCA, COMPONENTS, kernel="linear", copy_X=False)
    for rotation in rotations.values():
        by(rotation, 50)
    spec = {
        "dataset": write_table(folder / "table.csv", x, y),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "preprocess": [{"type": "pca", "components": COMPONENTS}],
        "model": {"type": "linear", "ridge": 1},
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {name: partial(by, make) for name, make in rotations.items()})


JOBS = [
    Job(
        f"pca/{name}",
        f"PCA to {COMPONENTS}, then ridge, {rows:,} x {inputs:,}{'' if factors else ' of pure noise'}",
        "5 folds",
        2,
        partial(prepare, rows, inputs, factors),
        pypi=["scikit-learn"],
    )
    for name, rows, inputs, factors in (
        ("wide", 300, 5_000, 40),
        ("tall", 20_000, 200, 40),
        ("square", 1_500, 1_500, 40),
        ("noise", 1_500, 1_500, 0),
    )
]
