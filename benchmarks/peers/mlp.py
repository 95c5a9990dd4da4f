"""Two multilayer perceptrons, against mlpack in double precision with the OpenBLAS that comes with it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from harness.data import cohort
from harness.job import Contest, Job, program, write_spec, write_table
from harness.native import compiled, conda_prefix

MLPACK = "4.7.0"
TEST_ROWS = 1000


@dataclass(frozen=True)
class Training:
    """A network of ReLU units and how both sides train it."""

    rows: int
    inputs: int
    hidden: tuple[int, ...]
    optimizer: str
    rate: float
    batch: int
    epochs: int
    init_range: float  # The same on both sides, since the size of the first weights moves the RMSE by 1-3%.
    fits: int


def prepare(training: Training, folder: Path) -> Contest:
    """Both sides get standardised columns, and average the test RMSE over several seeds."""
    table = np.column_stack(cohort(training.rows + TEST_ROWS, training.inputs))
    table = np.round((table - table.mean(axis=0)) / table.std(axis=0), 5)
    np.savetxt(folder / "table.txt", table)
    x, y = table[:, :-1], table[:, -1]
    write_table(folder / "test.csv", x[training.rows :], y[training.rows :])
    spec = {
        "dataset": write_table(folder / "training.csv", x[: training.rows], y[: training.rows]),
        "split": {"type": "file", "path": "test.csv"},
        "repeats": training.fits,
        "input_scaling": "none",
        "target_scaling": "none",
        "model": {
            "type": "mlp",
            "hidden": training.hidden,
            "optimizer": training.optimizer,
            "learning_rate": training.rate,
            "batch_size": training.batch,
            "epochs": training.epochs,
            "init_range": training.init_range,
        },
        "metrics": ["rmse"],
    }
    prefix = conda_prefix("mlpack", MLPACK)
    mlpack = compiled("mlp_mlpack", [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"])
    numbers = (training.rate, training.batch, training.epochs, training.init_range, *training.hidden)
    arguments = map(str, (training.rows, training.fits, training.optimizer, *numbers))
    return Contest(
        write_spec(folder, spec), {f"mlpack {MLPACK}": program(mlpack, folder / "table.txt", *arguments)}
    )


def job(name: str, target: float, training: Training) -> Job:
    """The row for one way of training."""
    shape = "-".join(map(str, (training.inputs, *training.hidden, 1)))
    optimizer = {"adam": "Adam", "sgd": "SGD"}[training.optimizer]
    title = (
        f"MLP {shape}, {optimizer}, batch {training.batch}, {training.rows:,} rows, {training.epochs} epochs"
    )
    return Job(f"mlp/{name}", title, f"{training.fits} fits", target, partial(prepare, training))


JOBS = [
    job("adam", 2, Training(9000, 10, (64, 32), "adam", 0.001, 32, 50, 0.1, 20)),
    job("sgd", 3, Training(900, 10, (8, 4), "sgd", 0.005, 1, 20, 0.3, 300)),
    job("shapes/3", 2, Training(900, 3, (64, 32), "adam", 0.001, 32, 50, 0.1, 50)),
    job("shapes/200", 2, Training(900, 200, (64, 32), "adam", 0.001, 32, 50, 0.1, 20)),
    job("shapes/14", 2, Training(14, 8, (8, 4), "sgd", 0.005, 1, 500, 0.3, 500)),
]
