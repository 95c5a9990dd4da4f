"""A sweep of the lasso's penalty under 5-fold cross-validation, against glmnet."""

from functools import partial
from pathlib import Path

import numpy as np

from harness.job import Contest, Job, program, write_spec, write_table


def prepare(rows: int, inputs: int, family: str, folder: Path) -> Contest:
    """Correlated inputs, of which ten matter. The penalties span what glmnet would choose for the shape."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(rows, inputs)) + 0.5 * rng.normal(size=(rows, 1))
    y = x[:, :10] @ np.linspace(-1, 1.5, 10) + 2 * rng.normal(size=rows)
    classifies = family == "binomial"
    highest = 0.3 if classifies else 2
    lowest = highest * (1e-2 if inputs > rows else 1e-3)
    table = folder / "table.csv"
    dataset = write_table(table, x, np.where(y > 0, 1.0, 0.0) if classifies else y)
    spec = {
        "dataset": {**dataset, "classes": [0, 1]} if classifies else dataset,
        "split": {"type": "kfold", "folds": 5, "shuffle": False, "stratify": False},
        "model": {"type": "lasso", "penalty": {"sweep": {"log": [lowest, highest], "count": 100}}},
        "metrics": ["log_loss" if classifies else "rmse"],
    }
    peer = program("Rscript", Path(__file__).with_suffix(".R"), table, family, str(highest), str(lowest))
    return Contest(write_spec(folder, spec), {"glmnet": peer})


JOBS = [
    Job(
        f"lasso/{family}/{rows}",
        f"Lasso, {family}, {rows:,} x {inputs:,}",
        "100 penalties x 5 folds",
        2,
        partial(prepare, rows, inputs, family),
        debian=["r-cran-glmnet"],
        metric="log_loss" if family == "binomial" else "rmse",
    )
    for family in ("gaussian", "binomial")
    for rows, inputs in ((1000, 50), (20_000, 50), (200, 2000))
]
