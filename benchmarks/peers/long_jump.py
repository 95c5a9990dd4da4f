"""The tuned models of configs/long-jump.yaml, against the same steps in scikit-learn and fastrvm."""

import json
import math
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from harness.data import cohort, kfold_rmse
from harness.job import ROOT, Array, Contest, Job, write_table

# These follow the config.
DEGREES = [1, 2, 3, 4]
GAMMAS = np.logspace(-2, 1, 7).tolist()
INNER_FOLDS = 3
PARTICLES = 8
ITERATIONS = 8
SPLITS = 10

# From the training kernel matrix, the targets, and the kernel between test and training rows.
Learner = Callable[[Array, Array, Array], Array]


def rvm(kernel: Array, y: Array, test_kernel: Array) -> Array:
    """Fits fastrvm to a precomputed kernel."""
    from fastrvm import RVR

    model = RVR(kernel="precomputed", fit_intercept=True).fit(kernel, y)
    return np.asarray(test_kernel[:, model.relevance_] @ model.dual_coef_.ravel() + model.intercept_)


def svr(kernel: Array, y: Array, test_kernel: Array) -> Array:
    """Fits scikit-learn's SVR to a precomputed kernel."""
    from sklearn.svm import SVR

    return np.asarray(SVR(kernel="precomputed", C=1, epsilon=0.1).fit(kernel, y).predict(test_kernel))


class Fold:
    """Scales a fold once and keeps each part of the kernel, so that the swarm only mixes two matrices."""

    def __init__(self, x: Array, y: Array, test_x: Array) -> None:
        from sklearn.decomposition import PCA
        from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import MinMaxScaler, StandardScaler

        steps = make_pipeline(StandardScaler(), PCA(0.9), MinMaxScaler()).fit(x)
        rows = steps.transform(np.vstack([x, test_x]))
        train = rows[: len(x)]
        self.polynomial = lru_cache(1)(lambda degree: polynomial_kernel(rows, train, degree, gamma=1))
        self.rbf = lru_cache(1)(lambda gamma: rbf_kernel(rows, train, gamma))
        self.y = y

    def predict(self, learner: Learner, degree: int, gamma: float, rho1: float, rho2: float) -> Array:
        """The test rows' predictions, in the target's units."""
        kernel = rho1 * self.polynomial(degree)
        kernel += rho2 * self.rbf(gamma)
        low, span, rows = self.y.min(), np.ptp(self.y), len(self.y)
        return np.asarray(low + span * learner(kernel[:rows], (self.y - low) / span, kernel[rows:]))


def swarm(loss: Callable[[float, float], float], random: np.random.Generator) -> tuple[float, float]:
    """The runner's particle swarm, on the unit square."""
    position = random.uniform(size=(PARTICLES, 2))
    velocity = (random.uniform(size=position.shape) - position) / 2
    best, best_loss = position.copy(), np.full(PARTICLES, math.inf)
    for _ in range(ITERATIONS):
        losses = np.array([loss(*point) for point in position])
        better = losses < best_loss
        best[better], best_loss[better] = position[better], losses[better]
        own, social = random.uniform(size=(2, PARTICLES, 2))
        pull = own * (best - position) + social * (best[best_loss.argmin()] - position)
        velocity = 0.7298 * velocity + 1.49618 * pull
        unbounded = position + velocity
        position = unbounded.clip(0, 1)
        velocity[position != unbounded] = 0
    rho1, rho2 = best[best_loss.argmin()]
    return rho1, rho2


def tune_and_predict(
    learner: Learner, random: np.random.Generator, x: Array, y: Array, test_x: Array
) -> Array:
    """The degree, then gamma, then the two weights, each by inner cross-validation."""
    blocks = np.array_split(np.arange(len(y)), INNER_FOLDS)
    folds = [Fold(np.delete(x, block, axis=0), np.delete(y, block), x[block]) for block in blocks]

    @cache
    def loss(degree: int, gamma: float, rho1: float, rho2: float) -> float:
        if rho1 == rho2 == 0:
            return math.inf
        predictions = np.concatenate([fold.predict(learner, degree, gamma, rho1, rho2) for fold in folds])
        return float(np.mean((predictions - y) ** 2))

    degree = min(DEGREES, key=lambda degree: loss(degree, GAMMAS[0], 1, 0))
    gamma = min(GAMMAS, key=lambda gamma: loss(degree, gamma, 0, 1))
    weights = swarm(partial(loss, degree, gamma), random)
    return Fold(x, y, test_x).predict(learner, degree, gamma, *weights)


def prepare(learner: Learner, folder: Path) -> Contest:
    """A seeded cohort stands in for the workbook, and ten folds give both sides the same 900 + 100 splits."""
    x, y = cohort(1000)
    Fold(x[:50], y[:50], x[50:60]).predict(learner, 2, 1, 1, 1)  # Keeps the imports out of the timing.

    def peer() -> float:
        return kfold_rmse(x, y, SPLITS, partial(tune_and_predict, learner, np.random.default_rng(1)))

    kernel = {
        "type": "combined",
        "degree": {"tune": DEGREES},
        "gamma": {"tune": GAMMAS},
        **{weight: {"tune": {"linear": [0, 1]}} for weight in ("rho1", "rho2")},
    }
    settings = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": {"type": "kfold", "folds": SPLITS, "shuffle": False},
        "repeats": 1,
        "variant": None,
        "model": {"type": learner.__name__, "kernel": kernel},
        "expect": [],
    }
    return Contest(
        ROOT / "configs/long-jump.yaml",
        {"scikit-learn + fastrvm" if learner is rvm else "scikit-learn": peer},
        [word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")],
    )


JOBS = [
    Job(
        f"long-jump/{learner.__name__}",
        title,
        "75 candidates x 3 folds x 10 splits",
        target,
        partial(prepare, learner),
        pypi=["fastrvm", "scikit-learn"],
    )
    for learner, title, target in [
        (rvm, "The long-jump pipeline, with swarm tuning", 5),
        (svr, "The same with its rival, the SVR", 2),
    ]
]
