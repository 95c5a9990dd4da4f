"""A sweep of the number of neighbours, against one scikit-learn query at the largest."""

from functools import partial
from pathlib import Path

from harness.data import cohort, kfold_rmse
from harness.job import Array, Contest, Job, read_column, write_spec, write_table

MOST_NEIGHBOURS = 30


def prepare(rows: int, inputs: int, folder: Path) -> Contest:
    """We score every number of neighbours, and the peer only the largest, where the errors are compared."""
    from sklearn.neighbors import KNeighborsRegressor

    x, y = cohort(rows, inputs)

    def predict(train_x: Array, train_y: Array, test_x: Array) -> Array:
        predictions: Array = KNeighborsRegressor(MOST_NEIGHBOURS).fit(train_x, train_y).predict(test_x)
        return predictions

    spec = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "input_scaling": "none",
        "model": {"type": "knn", "neighbours": {"sweep": list(range(1, MOST_NEIGHBOURS + 1))}},
        "metrics": ["rmse"],
    }
    return Contest(
        write_spec(folder, spec),
        {"KNeighborsRegressor": lambda: kfold_rmse(x, y, 5, predict)},
        accuracy=lambda out: read_column(out / "summary.csv", "rmse")[-1],
    )


JOBS = [
    Job(
        f"knn/{rows}x{inputs}",
        f"Nearest neighbours, {rows:,} x {inputs}",
        f"{MOST_NEIGHBOURS} values x 5 folds",
        2,
        partial(prepare, rows, inputs),
        pypi=["scikit-learn"],
    )
    for rows, inputs in [(10_000, 7), (100_000, 3), (10_000, 50)]
]
