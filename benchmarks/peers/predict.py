"""Predicting with a saved linear model, from file to file, against polars."""

from collections.abc import Callable
from pathlib import Path

from harness.data import rmse, write_measurements
from harness.job import Contest, Job, Peer, write_spec

ROWS = 200_000
INPUTS = 30


def prepare(folder: Path) -> Contest:
    """Both sides have the model already, and write every column of the file beside the predictions."""
    import polars as pl
    from sklearn.linear_model import LinearRegression

    path = folder / "table.csv"
    dataset = write_measurements(path, ROWS, INPUTS)
    known = pl.read_csv(path)
    model = LinearRegression().fit(known.drop("y").to_numpy(), known["y"].to_numpy())
    terms = [pl.col(name) * slope for name, slope in zip(known.columns[:-1], model.coef_, strict=True)]
    prediction = pl.sum_horizontal(terms) + model.intercept_

    def accuracy(out: Path) -> float:
        table = pl.read_csv(out / "printed", columns=["y", "prediction"])
        return rmse(table["y"].to_numpy(), table["prediction"].to_numpy())

    def in_memory() -> None:
        pl.read_csv(path).with_columns(prediction=prediction).write_csv(folder / "printed")

    def streamed() -> None:
        pl.scan_csv(path).with_columns(prediction=prediction).sink_csv(folder / "printed")

    def scored(write: Callable[[], None]) -> Peer:
        """Reading the result back is not timed."""
        write()
        figure = accuracy(folder)

        def peer() -> float:
            write()
            return figure

        return peer

    spec = {
        "dataset": dataset,
        "split": "holdout",
        "model": "linear",
        "metrics": ["rmse"],
        "save": {"best": "rmse"},
    }
    return Contest(
        write_spec(folder, spec),
        {"polars read_csv, write_csv": scored(in_memory), "polars scan_csv, sink_csv": scored(streamed)},
        accuracy=accuracy,
        command=["predict", folder / "models/best.json", path],
        peers_read=True,
    )


JOBS = [
    Job(
        "predict",
        f"`predict`, linear, {ROWS:,} x {INPUTS}",
        "1 file",
        1.5,
        prepare,
        pypi=["polars", "scikit-learn"],
    )
]
