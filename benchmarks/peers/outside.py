"""A sweep of one of scikit-learn's own models as a `python` cell, against its GridSearchCV."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.grid_search import grid_search_contest
from harness.job import Contest, Job


def prepare(folder: Path) -> Contest:
    """Both sides pass arrays. Our time includes starting Python and importing scikit-learn."""
    from sklearn.tree import DecisionTreeRegressor

    prunings = np.logspace(-3, 1, 200).tolist()
    model = {
        "type": "python",
        "python": sys.executable,
        "class": "sklearn.tree.DecisionTreeRegressor",
        "input": "array",
        "options": {"max_depth": 3, "random_state": 0, "min_impurity_decrease": {"sweep": prunings}},
    }
    estimator = DecisionTreeRegressor(max_depth=3, random_state=0)
    contest = grid_search_contest(folder, {"model": model}, estimator, {"min_impurity_decrease": prunings})
    return replace(contest, arguments=["--allow-commands"])


JOBS = [
    Job("python", "A scikit-learn tree, 900 rows", "200 settings x 5 folds", 1, prepare, pypi=["scikit-learn"])
]
