"""Writes kernel_models.json: seeded tables, and what other programs make of them.

The support vector machines and the neighbours are scikit-learn's. The relevance vector machines are written
here straight from the papers, with dense matrices and none of the product's updates.
"""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC, SVR

ROWS = 160
random = np.random.default_rng(2001)
inputs = np.round(random.uniform(size=(ROWS + 20, 3)), 3)
x, new_x = inputs[:ROWS], inputs[ROWS:]
signal = np.sin(4 * x[:, 0]) + 2 * x[:, 1] * x[:, 2]
y = signal + 0.25 * random.normal(size=ROWS)
y = np.round((y - y.min()) / np.ptp(y), 3)
two = (y > np.median(y)).astype(int)
three = np.digitize(y, np.quantile(y, [0.25, 0.6]))
weights = random.integers(1, 4, size=ROWS)
weights = weights / weights.mean()


def square(a, b):
    return polynomial_kernel(a, b, degree=2, gamma=1, coef0=1)


KERNELS = {
    "{type: rbf, gamma: 2}": lambda a, b: rbf_kernel(a, b, gamma=2),
    "{type: polynomial, degree: 2, scale: 1}": square,
    "{type: combined, degree: 2, scale: 1, gamma: 2, rho1: 0.45, rho2: 0.55}": lambda a, b: (
        0.45 * square(a, b) + 0.55 * rbf_kernel(a, b, gamma=2)
    ),
}


def design(kernel, rows):
    """A column for each training row, and the bias last."""
    return np.column_stack([kernel(rows, x), np.ones(len(rows))])


def posterior(phi, alpha, noise):
    covariance = np.linalg.inv(phi.T @ phi / noise + np.diag(alpha))
    mean = covariance @ phi.T @ y / noise
    spread = noise * np.eye(ROWS) + phi / alpha @ phi.T
    likelihood = -(np.linalg.slogdet(2 * np.pi * spread)[1] + y @ np.linalg.solve(spread, y)) / 2
    return mean, covariance, likelihood


def fixed_precisions(kernel):
    bases, noise = [0, 1, 2, 3, 4, ROWS], 1 / 40
    mean, covariance, likelihood = posterior(design(kernel, x)[:, bases], np.ones(6), noise)
    new = design(kernel, new_x)[:, bases]
    sd = np.sqrt(noise + np.sum(new @ covariance * new, axis=1))
    return {"weights": mean, "log_ml": likelihood, "predictions": new @ mean, "sd": sd}


def reestimation(kernel):
    """Tipping (2001), equations 16 to 18."""
    phi, bases, alpha, noise = design(kernel, x), np.arange(ROWS + 1), np.ones(ROWS + 1), 0.1 * y.var()
    while True:
        mean, covariance, _ = posterior(phi[:, bases], alpha, noise)
        determined = 1 - alpha * np.diag(covariance)
        noise = np.sum((y - phi[:, bases] @ mean) ** 2) / (ROWS - determined.sum())
        before, alpha = alpha, determined / mean**2
        kept = (alpha > 0) & (alpha < 1e9)
        bases, alpha = bases[kept], alpha[kept]
        if kept.all() and np.abs(np.log(alpha / before)).max() < 1e-3:
            break
    mean, _, likelihood = posterior(phi[:, bases], alpha, noise)
    predictions = design(kernel, new_x)[:, bases] @ mean
    return {
        "rows": bases[bases < ROWS],
        "log_ml": likelihood,
        "noise_sd": noise**0.5,
        "predictions": predictions,
    }


def best_step(phi, alpha, noises, targets):
    """Tipping and Faul (2003): changes the precision that gains most, in place, and gives the gain."""
    inverse = np.linalg.inv(np.diag(noises) + phi / alpha @ phi.T)
    big_s, big_q = np.sum(phi * (inverse @ phi), axis=0), phi.T @ inverse @ targets
    s, q = big_s / (1 - big_s / alpha), big_q / (1 - big_s / alpha)
    best = np.where(q**2 > s, s**2 / (q**2 - s), np.inf)

    def worth(precision):
        return (q**2 / (precision + s) - np.log1p(s / precision)) / 2

    gains = worth(best) - worth(alpha)
    alpha[gains.argmax()] = best[gains.argmax()]
    return gains.max()


def starts():
    """A sequential solver's optimum depends on its path: it sets out from the bias and each of 20 rows."""
    for row in [ROWS, *range(20)]:
        alpha = np.full(ROWS + 1, np.inf)
        alpha[[row, ROWS]] = 1
        yield alpha


def sequential(kernel, alpha):
    phi, noise = design(kernel, x), 0.1 * y.var()
    while True:
        gain = best_step(phi, alpha, np.full(ROWS, noise), y)
        kept = np.isfinite(alpha)
        mean, covariance, likelihood = posterior(phi[:, kept], alpha[kept], noise)
        noise = np.sum((y - phi[:, kept] @ mean) ** 2) / (
            ROWS - np.sum(1 - alpha[kept] * np.diag(covariance))
        )
        if gain < 1e-3:
            return likelihood


def laplace(phi, alpha):
    """The mode, each row's probability there, and the approximate log marginal likelihood."""
    mode = np.zeros(len(alpha))
    for _ in range(50):
        p = expit(phi @ mode)
        hessian = phi.T * (p * (1 - p)) @ phi + np.diag(alpha)
        mode = mode + np.linalg.solve(hessian, phi.T @ (two - p) - alpha * mode)
    fit = np.sum(np.log(np.where(two == 1, p, 1 - p))) - alpha @ mode**2 / 2
    return mode, p, fit + (np.sum(np.log(alpha)) - np.linalg.slogdet(hessian)[1]) / 2


def fixed_classifier(kernel):
    """With the probabilities moderated as by MacKay (1992)."""
    bases = [0, 1, 2, 3, 4, ROWS]
    phi, new = design(kernel, x)[:, bases], design(kernel, new_x)[:, bases]
    mode, p, evidence = laplace(phi, np.full(6, 0.1))
    covariance = np.linalg.inv(phi.T * (p * (1 - p)) @ phi + 0.1 * np.eye(6))
    variance = np.sum(new @ covariance * new, axis=1)
    return {
        "weights": mode,
        "log_ml": evidence,
        "probabilities": expit(new @ mode / np.sqrt(1 + np.pi * variance / 8)),
    }


def sequential_classifier(kernel, alpha):
    """The mode is found anew after every step."""
    phi = design(kernel, x)
    for _ in range(1000):
        kept = np.isfinite(alpha)
        mode, p, evidence = laplace(phi[:, kept], alpha[kept])
        noises = 1 / (p * (1 - p))
        if best_step(phi, alpha, noises, phi[:, kept] @ mode + noises * (two - p)) < 1e-3:
            break
    return evidence


def support_vectors(kernel, row_weights):
    gram, new = kernel(x, x), kernel(new_x, x)
    svr = SVR(kernel="precomputed", C=2, epsilon=0.05, tol=1e-9).fit(gram, y, row_weights)
    svc = SVC(kernel="precomputed", C=2, tol=1e-9, decision_function_shape="ovo").fit(
        gram, three, row_weights
    )
    return {
        "svr": {"predictions": svr.predict(new), "vectors": len(svr.support_)},
        "svc": {
            "sums": -svc.decision_function(new),
            "classes": svc.predict(new),
            "vectors": len(svc.support_),
        },
    }


def neighbours(count, weighting):
    return {
        "options": f"neighbours: {count}, weighting: {weighting}",
        "values": KNeighborsRegressor(count, weights=weighting).fit(x, y).predict(new_x),
        "shares": KNeighborsClassifier(count, weights=weighting).fit(x, three).predict_proba(new_x),
    }


values = {
    "table": {"x": x, "y": y, "two": two, "three": three, "weights": weights, "new_x": new_x},
    "kernels": {
        name: {
            "unweighted": support_vectors(kernel, None),
            "weighted": support_vectors(kernel, weights),
            "fixed_precisions": fixed_precisions(kernel),
            "reestimation": reestimation(kernel),
            "sequential": [sequential(kernel, alpha) for alpha in starts()],
            "fixed_classifier": fixed_classifier(kernel),
            "sequential_classifier": [sequential_classifier(kernel, alpha) for alpha in starts()],
        }
        for name, kernel in KERNELS.items()
    },
    "knn": [neighbours(count, weighting) for count in (1, 6, 40) for weighting in ("uniform", "distance")],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(values, default=np.ndarray.tolist) + "\n")
