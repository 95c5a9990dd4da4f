"""A sweep of one of scikit-learn's own models as a `python` cell, against its GridSearchCV."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from harness.data import cohort
from harness.job import Contest, Job, write_spec, write_table

SEARCH = """
import json, sys
import pandas
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor
x = pandas.read_csv(sys.argv[1])
y = x.pop("y")
grid = {"min_impurity_decrease": json.loads(sys.argv[2])}
tree = DecisionTreeRegressor(max_depth=3, random_state=0)
search = GridSearchCV(tree, grid, cv=5, scoring="neg_mean_squared_error", refit=False)
print((-search.fit(x, y).best_score_) ** 0.5)
"""


def prepare(folder: Path) -> Contest:
    """The runner has to start Python and import scikit-learn, so the peer is a whole program too."""
    table = folder / "cohort.csv"
    prunings = np.logspace(-3, 1, 200).tolist()
    spec = {
        "dataset": write_table(table, *cohort(900)),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "metrics": ["rmse"],
        "model": {
            "type": "python",
            "python": sys.executable,
            "class": "sklearn.tree.DecisionTreeRegressor",
            "options": {"max_depth": 3, "random_state": 0, "min_impurity_decrease": {"sweep": prunings}},
        },
    }

    def peer() -> float:
        return float(subprocess.check_output([sys.executable, "-c", SEARCH, table, json.dumps(prunings)]))

    return Contest(write_spec(folder, spec), {"GridSearchCV": peer}, ["--allow-commands"], peers_read=True)


JOBS = [
    Job(
        "python",
        "A scikit-learn tree as a cell, 900 rows",
        "200 settings x 5 folds",
        1,
        prepare,
        pypi=["scikit-learn", "pandas"],
    )
]
