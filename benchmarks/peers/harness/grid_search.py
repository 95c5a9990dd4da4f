"""A sweep under 5-fold cross-validation, against scikit-learn's GridSearchCV."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.data import cohort
from harness.job import Contest, write_spec, write_table


def grid_search_contest(
    folder: Path, spec: Mapping[str, object], estimator: object, grid: Mapping[str, Sequence[float]]
) -> Contest:
    """Both sides score every setting on the same five folds of 900 rows, and report the best RMSE."""
    from sklearn.model_selection import GridSearchCV

    x, y = cohort(900)

    def peer() -> float:
        search = GridSearchCV(estimator, grid, cv=5, scoring="neg_mean_squared_error", refit=False)
        return math.sqrt(-search.fit(x, y).best_score_)

    shared = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, {**shared, **spec}), {"GridSearchCV": peer})
