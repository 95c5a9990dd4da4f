"""The four models that a Python user tries first."""

import time
from dataclasses import dataclass

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import ensemble, impute, linear_model, pipeline, preprocessing


@dataclass(frozen=True)
class Score:
    """The RMSE or log loss over all folds, and the CPU seconds that they took."""

    error: float
    seconds: float


def default_scores(table: pd.DataFrame, folds: NDArray[np.int64]) -> dict[str, Score]:
    """Predicts the column y, each fold from the others. Only fitting and predicting are timed."""
    classes = not pd.api.types.is_numeric_dtype(table["y"])
    y = pd.factorize(table["y"])[0] if classes else table["y"].to_numpy(float)
    x = pd.get_dummies(table.drop(columns="y")).to_numpy(float)
    linear = (
        linear_model.LogisticRegression(max_iter=1000)
        if classes
        else linear_model.RidgeCV(np.logspace(-6, 4, 21))
    )
    kind = "Classifier" if classes else "Regressor"
    models = {
        "linear": pipeline.make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler(), linear),
        "forest": getattr(ensemble, f"RandomForest{kind}")(random_state=0),
        "extra trees": getattr(ensemble, f"ExtraTrees{kind}")(random_state=0),
        "LightGBM": getattr(lightgbm, f"LGBM{kind}")(n_jobs=1, verbose=-1),
    }
    scores = {}
    for name, model in models.items():
        losses = np.empty(len(y))
        start = time.process_time()
        for fold in np.unique(folds):
            test = folds == fold
            model.fit(x[~test], y[~test])
            if classes:
                right = (model.predict_proba(x[test]) * (model.classes_ == y[test, None])).sum(axis=1)
                losses[test] = -np.log(np.maximum(right, 1e-15))
            else:
                losses[test] = (model.predict(x[test]) - y[test]) ** 2
        seconds = time.process_time() - start
        scores[name] = Score(float(losses.mean() if classes else np.sqrt(losses.mean())), seconds)
    return scores
