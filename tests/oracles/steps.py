"""Writes steps.json: scikit-learn's PCA and polynomial terms on small seeded tables."""

import json
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import PolynomialFeatures

rng = np.random.default_rng(12)


def pca_case(rows, columns):
    x = (
        rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns)) + 0.5 * rng.normal(size=(rows, columns))
    ).round(3)
    standard = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    pca = PCA(n_components=0.9, svd_solver="full").fit(standard)
    return {
        "x": x.tolist(),
        "cumulative": pca.explained_variance_ratio_.cumsum().tolist(),
        "scores": pca.transform(standard).tolist(),
    }


x = rng.normal(size=(4, 3)).round(2)
oracles = {
    "pca": [pca_case(20, 6), pca_case(7, 15)],
    "polynomial": {
        "x": x.tolist(),
        "terms": PolynomialFeatures(3, include_bias=False).fit_transform(x).tolist(),
    },
}
Path(__file__).with_suffix(".json").write_text(json.dumps(oracles) + "\n")
