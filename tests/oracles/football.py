"""Writes football.json: margins by SciPy's root finder, and Poisson regressions by statsmodels."""

import json
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import poisson

odds = np.array([1.25, 6.0, 11.0])
booked = 1 / odds


def shin(z):
    return (np.sqrt(z * z + 4 * (1 - z) * booked**2 / booked.sum()) - z) / (2 * (1 - z))


def score_table(home, away, rho):
    table = np.outer(poisson.pmf(range(40), home), poisson.pmf(range(40), away))
    table[:2, :2] *= [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho]]
    return table


random = np.random.default_rng(1)
x = random.normal(size=(120, 2)).round(2)
start = random.uniform(0.8, 1.8, size=(120, 2)).round(2)
goals = random.poisson(start * np.exp(x @ [[0.3, -0.3], [0.1, 0.2]]))
design = sm.add_constant(x)
fits = [sm.GLM(goals[:, k], design, sm.families.Poisson(), offset=np.log(start[:, k])).fit() for k in (0, 1)]
means = np.column_stack([fit.mu for fit in fits])


def loss(rho):
    pairs = zip(means, goals, strict=True)
    return -sum(np.log(score_table(*mean, rho)[tuple(score)]) for mean, score in pairs)


rho = minimize_scalar(loss, bounds=(-0.2, 0.2), method="bounded", options={"xatol": 1e-9}).x
first = score_table(*means[0], rho)
oracle = {
    "odds": odds.tolist(),
    "power": (booked ** brentq(lambda k: (booked**k).sum() - 1, 1, 2, xtol=1e-14)).tolist(),
    "shin": shin(brentq(lambda z: shin(z).sum() - 1, 0, 0.5, xtol=1e-14)).tolist(),
    "rows": np.column_stack([x, start, goals]).tolist(),
    "rho": rho,
    "first_results": [np.tril(first, -1).sum(), np.trace(first), np.triu(first, 1).sum()],
    "first_columns": {
        "expected_home_goals": means[0, 0],
        "expected_away_goals": means[0, 1],
        "p_home_0": first[0].sum(),
        "p_away_M": first[:, 3:].sum(),
        "p_score_0_0": first[0, 0],
        "p_score_0_1": first[0, 1],
        "p_score_1_1": first[1, 1],
        "p_score_4_2": first[4, 2],
        "p_score_other": 1 - first[:6, :6].sum(),
    },
    "first_many_to_one": first[3:, 1].sum(),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(oracle) + "\n")
