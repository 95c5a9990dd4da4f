"""Writes linear.json: seeded tables, and what scikit-learn and statsmodels make of them.

Run it before linear_r.R, which reads its tables.
"""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy.special import softmax
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge, RidgeCV
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from statsmodels.base.wrapper import ResultsWrapper

Array = np.ndarray
SHOWN = 5  # Rows whose predictions are kept.
rng = np.random.default_rng(14)
base = rng.normal(size=(72, 6)) + 0.8 * rng.normal(size=(72, 1))
x = np.round(base * [1, 10, 0.5, 3, 1, 2] + [0, 50, 2, -7, 0, 1], 2)
club = rng.integers(3, size=72)
signal = base @ [1.5, -1, 0, 0.4, 0, 0.2] + np.array([0, 1, -0.5])[club]
y = np.round(20 + signal + rng.normal(size=72), 2)
two = (signal + 1.5 * rng.normal(size=72) > 0).astype(int)
three = np.digitize(signal + 1.5 * rng.normal(size=72), [-0.8, 0.8])
weights = rng.integers(1, 5, size=72) / 1.0
weights /= weights.mean()
wide_x = np.round(rng.normal(size=(12, 30)), 2)
wide_y = np.round(wide_x[:, :3] @ [2, -1, 1] + 0.3 * rng.normal(size=12), 2)
wide_two = (wide_y > np.median(wide_y)).astype(int)
dummies = sm.add_constant(np.column_stack([x, club == 1, club == 2]))


def weights_of(model: LinearRegression | Ridge) -> Array:
    return np.append(model.coef_, model.intercept_)


def table_of(result: ResultsWrapper) -> dict[str, Array]:
    return {"values": np.ravel(result.params, order="F"), "errors": np.ravel(result.bse, order="F")}


def exact_least_squares(columns: Array, target: Array) -> list[float]:
    """The normal equations in rational arithmetic, with the constant last."""
    rows = np.array([[Fraction(v) for v in [*row, 1.0, t]] for row, t in zip(columns, target, strict=True)])
    system = (rows.T @ rows)[:-1]
    for pivot in range(len(system)):
        system[pivot] /= system[pivot, pivot]
        for other in set(range(len(system))) - {pivot}:
            system[other] -= system[other, pivot] * system[pivot]
    return [float(value) for value in system[:, -1]]


def leave_one_out(row_weights: Array) -> float:
    """Among the ridges that `ridge: auto` tries."""
    centred = np.sqrt(row_weights)[:, None] * (x - np.average(x, axis=0, weights=row_weights))
    ridges = np.linalg.norm(centred, 2) ** 2 * np.logspace(3, -10, 53)
    return RidgeCV(ridges, gcv_mode="svd").fit(x, y, row_weights).alpha_


def logistic(features: Array, labels: Array, row_weights: Array | None = None) -> Array:
    model = LogisticRegression(C=0.5, solver="newton-cg", tol=1e-12).fit(features, labels, row_weights)
    return model.predict_proba(features[:SHOWN])


def net(
    features: Array, target: Array, penalty: float, l1_ratio: float, row_weights: Array | None = None
) -> Array:
    model = ElasticNet(penalty, l1_ratio=l1_ratio, tol=1e-14, max_iter=10**6)
    return model.fit(features, target, row_weights).predict(features[:SHOWN])


def naive_bayes(row_weights: Array | None) -> Array:
    normal = GaussianNB(var_smoothing=0).fit(x, three, row_weights)
    levels = CategoricalNB().fit(club[:, None], three, row_weights)
    joint = normal.predict_joint_log_proba(x) + levels.predict_joint_log_proba(club[:, None])
    return softmax(joint - levels.class_log_prior_, axis=1)[:SHOWN]


abscissas = -np.arange(30, 70) / 8  # Eighths, so that every power is exact.
powers = abscissas[:, None] ** np.arange(1, 9)
curve = np.round(np.sin(abscissas) + 0.01 * rng.normal(size=40), 4)

oracle = {
    "x": x,
    "club": club,
    "y": y,
    "two": two,
    "three": three,
    "weights": weights,
    "wide_x": wide_x,
    "wide_y": wide_y,
    "wide_two": wide_two,
    "polynomial": {"x": abscissas, "y": curve, "weights": exact_least_squares(powers, curve)},
    "least_squares": weights_of(LinearRegression().fit(x, y)),
    "weighted_ridge": weights_of(Ridge(30).fit(x, y, weights)),
    "wide_ridge": weights_of(Ridge(2).fit(wide_x, wide_y)),
    "chosen_ridge": leave_one_out(np.ones(72)),
    "weighted_chosen_ridge": leave_one_out(weights),
    "ols": table_of(sm.OLS(y, dummies).fit()),
    "wls": table_of(sm.WLS(y, dummies, weights).fit()),
    "logit": table_of(sm.Logit(two, dummies).fit(disp=0, tol=1e-12)),
    "mnlogit": table_of(sm.MNLogit(three, dummies).fit(disp=0, tol=1e-12)),
    "weighted_logistic": logistic(x, three, weights),
    "wide_logistic": logistic(wide_x, wide_two),
    "lasso": net(x, y, 0.2, 1),
    "weighted_net": net(x, y, 0.3, 0.4, weights),
    "wide_lasso": net(wide_x, wide_y, 0.02, 1),
    "pls": PLSRegression(3, scale=False).fit(x, y).predict(x[:SHOWN]).ravel(),
    "wide_pls": PLSRegression(4, scale=False).fit(wide_x, wide_y).predict(wide_x[:SHOWN]).ravel(),
    "naive_bayes": naive_bayes(None),
    "weighted_naive_bayes": naive_bayes(weights),
}
lines = [f'"{key}": {json.dumps(value, default=np.ndarray.tolist)}' for key, value in oracle.items()]
Path(__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
