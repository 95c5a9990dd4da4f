"""Varied tables, each with its target in the column y. A target of text makes classes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import datasets


def framed(x: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    """Names the inputs x0, x1, ..."""
    return pd.DataFrame(x).add_prefix("x").round(6).assign(y=y)


def as_classes(table: pd.DataFrame) -> pd.DataFrame:
    """Turns the target's codes into text."""
    return table.assign(y="class " + table["y"].astype(str))


def spectra() -> pd.DataFrame:
    """100 collinear channels: overlapping peaks on a drifting baseline. The target is one peak's height."""
    random = np.random.default_rng(1)
    channel = np.linspace(0, 1, 100)
    peaks = np.exp(-(((channel - np.linspace(0.1, 0.9, 8)[:, None]) / 0.2) ** 2))
    heights = random.gamma(4, 0.05, (220, 8))
    x = heights @ peaks + random.normal(3, 0.5, (220, 1)) + random.normal(0, 2e-4, (220, 100))
    return framed(x, 100 * heights[:, 3] + random.normal(0, 0.5, 220))


def districts() -> pd.DataFrame:
    """A target without noise that is constant within each of 60 districts of a map."""
    random = np.random.default_rng(2)
    places, centres = random.uniform(size=(2000, 2)), random.uniform(size=(60, 2))
    nearest = np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1)
    return framed(places, random.normal(size=60)[nearest])


def clubs() -> pd.DataFrame:
    """Categories that interact with numbers, a tenth of which are missing."""
    random = np.random.default_rng(3)
    x = random.normal(size=(1500, 5))
    club, level = random.integers(25, size=1500), random.integers(4, size=1500)
    y = random.normal(size=25)[club] + x[:, 0] * level / 2 + np.abs(x[:, 1]) + random.normal(size=1500)
    x[random.uniform(size=x.shape) < 0.1] = np.nan
    return framed(x, y).assign(club=[f"club {one}" for one in club], level=[f"level {one}" for one in level])


def tables(data: Path) -> dict[str, Callable[[], pd.DataFrame]]:
    """By name. `data` holds the public files."""

    def public(name: str, target: str, *dropped: str) -> pd.DataFrame:
        return pd.read_csv(data / name).drop(columns=list(dropped)).rename(columns={target: "y"})

    def headless(name: str) -> pd.DataFrame:
        table = pd.read_csv(data / "classics" / name, header=None)
        return framed(table.iloc[:, :-1], table.iloc[:, -1])

    return {
        "Boston": lambda: public("classics/Boston.csv", "medv", "rownames"),
        "prostate": lambda: public("classics/prostate.txt", "lpsa", "id", "train"),
        "long jump": lambda: public("jiangxi_women1000.csv", "jump_cm"),
        # The wines' files repeat rows, which one side would keep together and the other not.
        "red wine": lambda: headless("winequality-red.csv").drop_duplicates(),
        "white wine": lambda: headless("winequality-white.csv").drop_duplicates(),
        "sonar": lambda: headless("sonar.csv"),
        "ionosphere": lambda: headless("ionosphere.csv"),
        "glass": lambda: as_classes(headless("glass.csv")),
        "Pima": lambda: as_classes(headless("pima-indians-diabetes.csv")),
        "heart": lambda: as_classes(public("classics/saheart.txt", "chd", "row.names")),
        "vowel": lambda: as_classes(public("classics/vowel.txt", "y", "row.names", "is_train")),
        "spectra": spectra,
        "districts": districts,
        "clubs": clubs,
        "Friedman": lambda: framed(*datasets.make_friedman1(1000, noise=1, random_state=4)),
        "wide": lambda: framed(*datasets.make_regression(200, 300, noise=80, random_state=5)),
        "clusters": lambda: as_classes(
            framed(*datasets.make_classification(10_000, 12, n_informative=6, n_classes=3, random_state=6))
        ),
    }
