"""Seeded tables, and the scoring that several jobs share."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from harness.job import Array


def cohort(rows: int, inputs: int = 7, seed: int = 1) -> tuple[Array, Array]:
    """Like a table of fitness tests: correlated bell-shaped inputs and a noisy, mildly curved target.

    Every column is scaled to [0, 1].
    """
    random = np.random.default_rng(seed)
    x = 0.9 * random.normal(size=(rows, inputs)) + 0.4 * random.normal(size=(rows, 1))
    slope = x @ np.linspace(1, -0.6, inputs) / np.sqrt(inputs)
    y = slope + 0.4 * np.sin(1.5 * x[:, 0]) + 0.2 * x[:, 1] * x[:, -1] + random.normal(size=rows)
    table = np.column_stack([x, y])
    table = np.round((table - table.min(axis=0)) / np.ptp(table, axis=0), 5)
    return np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()


def write_measurements(path: Path, rows: int, inputs: int) -> dict[str, object]:
    """Writes counts and measurements of one to four decimals, some negative, and returns their `dataset`."""
    random = np.random.default_rng(1)
    x = random.normal(40, 30, size=(rows, inputs))
    y = x @ random.normal(size=inputs) / np.sqrt(inputs) + random.normal(0, 10, size=rows)
    names = [f"x{column + 1}" for column in range(inputs)] + ["y"]
    formats = [f"%.{column % 5}f" for column in range(inputs)] + ["%.4f"]
    np.savetxt(path, np.column_stack([x, y]), fmt=formats, delimiter=",", header=",".join(names), comments="")
    return {"path": str(path), "target": "y"}


def rmse(truth: Array, predicted: Array) -> float:
    """The root mean squared error."""
    return float(np.sqrt(np.mean((truth - predicted) ** 2)))


def kfold_rmse(x: Array, y: Array, folds: int, predict: Callable[[Array, Array, Array], Array]) -> float:
    """Scores `predict(train_x, train_y, test_x)` as the runner does for kfold with `shuffle: false`."""
    blocks = np.array_split(np.arange(len(y)), folds)
    predictions = [predict(np.delete(x, test, axis=0), np.delete(y, test), x[test]) for test in blocks]
    return rmse(y, np.concatenate(predictions))
