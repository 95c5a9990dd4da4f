"""Stands for a paper's own code: an extreme learning machine, which knows nothing of Moviola."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class ExtremeLearningMachine:
    """A hidden layer of random weights, and ridge regression on its outputs."""

    def __init__(self, hidden: int = 100, ridge: float = 1.0, random_state: int | None = None) -> None:
        self.hidden = hidden
        self.ridge = ridge
        self.random_state = np.random.randint(2**31) if random_state is None else random_state

    def _layer(self, x: ArrayLike) -> NDArray[Any]:
        scaled = (np.asarray(x) - self.centre) / self.spread
        draw = np.random.RandomState(self.random_state)
        weights = draw.normal(size=(scaled.shape[1], self.hidden)) / (2 * np.sqrt(scaled.shape[1]))
        return np.asarray(np.tanh(scaled @ weights + draw.normal(size=self.hidden)))

    def fit(self, x: ArrayLike, y: NDArray[Any]) -> "ExtremeLearningMachine":
        x = np.asarray(x)
        self.centre = x.mean(axis=0).tolist()
        self.spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1).tolist()
        self.level = float(y.mean())
        layer = self._layer(x)
        gram = layer.T @ layer + self.ridge * np.eye(self.hidden)
        self.output = np.linalg.solve(gram, layer.T @ (y - self.level)).tolist()
        return self

    def predict(self, x: ArrayLike) -> NDArray[Any]:
        return np.asarray(self._layer(x) @ self.output + self.level)
