"""ARIMA(2,1,2) by exact likelihood, against R, statsmodels and statsforecast."""

import warnings
from pathlib import Path
from statistics import fmean

import numpy as np

from harness.job import Array, Contest, Job, program, read_column, write_spec, write_table
from harness.native import PEERS

SERIES = 100
ROWS = 900
STEPS = 100


def simulated(seed: int) -> Array:
    """A series from a process of its own, whose partial autocorrelations are drawn at random."""
    from scipy.signal import lfilter

    random = np.random.default_rng(seed)
    ar, ma = ([1, first * (second - 1), -second] for first, second in random.uniform(-0.8, 0.8, (2, 2)))
    differences = lfilter(ma, ar, random.normal(size=2 * (ROWS + STEPS)))[ROWS + STEPS :]
    return np.asarray(np.round(np.cumsum(differences), 4))


def prepare(folder: Path) -> Contest:
    """Each side fits every series with its default method, forecasts, and reports its mean log likelihood."""
    from statsforecast.models import ARIMA
    from statsmodels.tsa.arima import model as statsmodels

    table = np.column_stack([simulated(seed) for seed in range(SERIES)])
    np.savetxt(folder / "series.txt", table[:ROWS])
    training = np.ascontiguousarray(table[:ROWS].T)

    def by_statsforecast(series: Array) -> float:
        # When it takes the differences itself, it reports up to 0.5 more than R at the same coefficients.
        model = ARIMA(order=(2, 0, 2), include_mean=False).fit(np.diff(series))
        model.predict(STEPS)
        return float(model.model_["loglik"])

    def by_statsmodels(series: Array) -> float:
        result = statsmodels.ARIMA(np.diff(series), order=(2, 0, 2), trend="n", concentrate_scale=True).fit(
            cov_type="none"
        )
        result.forecast(STEPS)
        return float(result.llf)

    warnings.simplefilter("ignore")  # Of the peers' starting values and convergence.
    by_statsforecast(training[0])
    by_statsmodels(training[0])
    peers = {
        "R": program("Rscript", PEERS / "arima.R", folder / "series.txt", str(STEPS)),
        "statsforecast": lambda: fmean(map(by_statsforecast, training)),
        "statsmodels": lambda: fmean(map(by_statsmodels, training)),
    }
    datasets = [
        {
            "label": f"series {index}",
            **write_table(folder / f"{index}.csv", np.empty((len(table), 0)), series),
        }
        for index, series in enumerate(table.T)
    ]
    spec = {
        "dataset": {"sweep": datasets},
        "split": {"type": "holdout", "test": STEPS / len(table), "shuffle": False},
        "model": {"type": "arima", "order": [2, 1, 2]},
        "metrics": ["rmse"],
    }
    return Contest(
        write_spec(folder, spec),
        peers,
        accuracy=lambda out: fmean(read_column(out / "summary.csv", "log_likelihood")),
    )


JOBS = [
    Job(
        "arima",
        f"ARIMA(2,1,2), {ROWS} points",
        f"{SERIES} series",
        5,
        prepare,
        pypi=["scipy", "statsforecast", "statsmodels"],
        debian=["r-base-core"],
        metric="log_likelihood",
        higher_is_better=True,
        slack=1e-8,
    )
]
