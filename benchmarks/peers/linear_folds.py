"""Least squares over many folds, and on a category of many levels, against scikit-learn."""

from functools import partial
from pathlib import Path

import numpy as np

from harness.data import cohort, rmse
from harness.job import Contest, Job, write_spec, write_table


def prepare_leave_one_out(rows: int, inputs: int, folder: Path) -> Contest:
    """RidgeCV has a formula for every row's error at once."""
    from sklearn.linear_model import RidgeCV

    x, y = cohort(rows, inputs)

    def peer() -> float:
        return float(np.sqrt(-RidgeCV(alphas=[1.0]).fit(x, y).best_score_))

    peer()
    spec = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": "leave_one_out",
        "model": {"type": "linear", "ridge": 1},
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {"RidgeCV": peer})


def prepare_walk(rows: int, days: int, folder: Path) -> Contest:
    """The later half of the days is tested. Ridge with no penalty is scikit-learn's quickest exact fit."""
    import polars as pl
    import sklearn
    from sklearn.linear_model import Ridge

    x, y = cohort(rows, 10)
    day = np.arange(rows) * days // rows
    table = pl.DataFrame(x).with_columns(date=pl.Series(day + 15_000).cast(pl.Date), y=y)
    table.write_csv(folder / "days.csv")
    starts = np.searchsorted(day, np.arange(days // 2, days + 1))

    def peer() -> float:
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            forecasts = [
                Ridge(0, solver="cholesky").fit(x[:start], y[:start]).predict(x[start:end])
                for start, end in zip(starts, starts[1:], strict=False)
            ]
        return rmse(y[starts[0] :], np.concatenate(forecasts))

    spec = {
        "dataset": {"path": "days.csv", "target": "y"},
        "split": {"type": "walk_forward", "date": "date", "every": "day"},
        "model": "linear",
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {'Ridge(0, solver="cholesky"), once a day': peer})


def prepare_levels(rows: int, levels: int, folder: Path) -> Contest:
    """Each club shifts the target. The peer encodes the clubs once for all folds, as a sparse matrix."""
    import polars as pl
    from scipy import sparse
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import KFold

    random = np.random.default_rng(1)
    x, y = cohort(rows)
    club = random.integers(levels, size=rows)
    y = np.round(y + 0.1 * random.normal(size=levels)[club], 5)
    names = [f"club {number}" for number in club]
    pl.DataFrame(x).with_columns(club=pl.Series(names), y=y).write_csv(folder / "clubs.csv")

    def peer() -> float:
        table = pl.read_csv(folder / "clubs.csv")
        codes = table["club"].rank("dense").to_numpy() - 1
        one_hot = sparse.csr_array((np.ones(rows), codes, np.arange(rows + 1)))
        inputs = sparse.hstack([sparse.csr_array(table.drop("club", "y").to_numpy()), one_hot], format="csr")
        target = table["y"].to_numpy()
        forecasts = [
            Ridge(1.0).fit(inputs[train], target[train]).predict(inputs[test])
            for train, test in KFold(5).split(target)
        ]
        return rmse(target, np.concatenate(forecasts))

    peer()
    spec = {
        "dataset": {"path": "clubs.csv", "target": "y"},
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "model": {"type": "linear", "ridge": 1},
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {"Ridge on a sparse matrix": peer}, peers_read=True)


JOBS = [
    *(
        Job(
            f"linear/leave-one-out/{rows}x{inputs}",
            f"Leave-one-out of ridge, {rows:,} x {inputs}",
            f"{rows:,} folds",
            0.5,
            partial(prepare_leave_one_out, rows, inputs),
            pypi=["scikit-learn"],
        )
        for rows, inputs in ((5000, 10), (50_000, 10), (5000, 100))
    ),
    Job(
        "linear/walk",
        "Daily `walk_forward` of `linear`, 20,000 x 10",
        "1,000 folds",
        2,
        partial(prepare_walk, 20_000, 2000),
        pypi=["scikit-learn"],
    ),
    Job(
        "linear/levels",
        "Ridge on 20,000 rows with 5,000 categories",
        "5 folds",
        2,
        partial(prepare_levels, 20_000, 5000),
        pypi=["scikit-learn"],
    ),
]
