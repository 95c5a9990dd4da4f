"""Plain and seasonal ARIMA by exact likelihood, against R, statsmodels and statsforecast."""

import warnings
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from harness.job import Array, Contest, Job, Peer, program, read_column, write_spec, write_table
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
        "R": program("Rscript", PEERS / "arima.R", folder / "series.txt", str(STEPS), "2", "1", "2"),
        "statsforecast": lambda: fmean(map(by_statsforecast, training)),
        "statsmodels": lambda: fmean(map(by_statsmodels, training)),
    }
    return contest(folder, table, STEPS, {"order": [2, 1, 2]}, peers)


def simulated_seasons(seed: int, rows: int, period: int, terms: int) -> Array:
    """From a process of order (terms, 1, 1)(terms, 1, 1), with coefficients drawn at random."""
    from scipy.signal import lfilter

    random = np.random.default_rng(seed)
    values = random.normal(size=2 * rows)
    for lag in 1, period:
        ar, ma, difference = (np.r_[1, np.zeros(lag)] for _ in range(3))
        ar[lag], ma[lag], difference[lag] = terms * random.uniform(-0.3, 0.3), random.uniform(-0.8, -0.4), -1
        values = lfilter(ma, np.convolve(ar, difference), values)
    return np.asarray(np.round(values[rows:], 4))


def prepare_seasonal(count: int, rows: int, period: int, terms: int, folder: Path) -> Contest:
    """The peers are handed the differences, which halves their state and makes their likelihood exact."""
    from statsforecast.models import ARIMA

    table = np.column_stack([simulated_seasons(seed, rows + period, period, terms) for seed in range(count)])
    differences = np.diff(table[period:rows] - table[: rows - period], axis=0)
    np.savetxt(folder / "series.txt", differences)
    order = (terms, 0, 1)

    def by_statsforecast(series: Array, period: int = period) -> float:
        model = ARIMA(order=order, seasonal_order=order, season_length=period, include_mean=False).fit(series)
        model.predict(period)
        return float(model.model_["loglik"])

    warnings.simplefilter("ignore")
    by_statsforecast(differences[:, 0].copy(), 2)
    orders = map(str, (period, *order, *order, period))
    peers = {
        "R": program("Rscript", PEERS / "arima.R", folder / "series.txt", *orders),
        "statsforecast": lambda: fmean(map(by_statsforecast, differences.T.copy())),
    }
    return contest(folder, table, period, {"order": [terms, 1, 1], "seasonal": [terms, 1, 1, period]}, peers)


def contest(
    folder: Path, table: Array, steps: int, orders: dict[str, list[int]], peers: Mapping[str, Peer]
) -> Contest:
    """Our side forecasts the last steps of each column."""
    datasets = [
        {
            "label": f"series {index}",
            **write_table(folder / f"{index}.csv", np.empty((len(table), 0)), series),
        }
        for index, series in enumerate(table.T)
    ]
    spec = {
        "dataset": {"sweep": datasets},
        "split": {"type": "holdout", "test_count": steps, "shuffle": False},
        "model": {"type": "arima", **orders},
        "metrics": ["rmse"],
    }
    return Contest(
        write_spec(folder, spec),
        peers,
        accuracy=lambda out: fmean(read_column(out / "summary.csv", "log_likelihood")),
    )


JOBS = [
    Job(
        "arima/plain",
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
] + [
    Job(
        f"arima/seasonal/{name}",
        f"ARIMA({terms},1,1)({terms},1,1), {rows} points, season of {period}",
        f"{count} series",
        5,
        partial(prepare_seasonal, count, rows, period, terms),
        pypi=["scipy", "statsforecast"],
        debian=["r-base-core"],
        metric="log_likelihood",
        higher_is_better=True,
        slack=1e-8,
    )
    for name, count, rows, period, terms in (
        ("airline", 100, 144, 12, 0),
        ("months", 50, 360, 12, 1),
    )
]
