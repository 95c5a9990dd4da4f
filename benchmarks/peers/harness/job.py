"""What a job file declares."""

import csv
import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Measurement:
    """Seconds taken, and the figure reached by the job's metric."""

    wall: float
    cpu: float
    accuracy: float


# Does the whole batch once. The harness times one that returns its accuracy; another program times itself.
Peer = Callable[[], float | Measurement]


@dataclass(frozen=True)
class Contest:
    """The two sides of a job, ready to run."""

    spec: Path
    peers: Mapping[str, Peer]  # By name. The ratio is against the fastest.
    arguments: Sequence[str] = ()  # More for the runner, such as --set.
    # Our figure, from the output folder. By default the best value of the job's metric in summary.csv.
    accuracy: Callable[[Path], float] | None = None
    # A command to time in place of the spec's run, which then only prepares for it, in the spec's folder.
    # What it prints becomes the file `printed` of the output folder.
    command: Sequence[str | Path] = ()
    # Otherwise the peers have their data in memory, and are charged polars's time to read the spec's tables.
    peers_read: bool = False


@dataclass(frozen=True)
class Job:
    """A row of the table."""

    name: str  # "rvm/900/wide". On the command line, "rvm" and "rvm/900" choose it too.
    title: str
    batch: str  # What one timing covers, such as "10 fits".
    target: float
    # Given an empty folder. Not timed, so it is the place to import, compile and warm up a peer.
    prepare: Callable[[Path], Contest]
    pypi: Sequence[str] = ()  # Their versions go in pins.txt.
    debian: Sequence[str] = ()
    metric: str = "rmse"
    higher_is_better: bool = False
    slack: float = 0.01  # The ratio counts only if our figure is no worse than the peer's by this share.
    threads: int = 1  # Ours; the peer sets its own. With more than one, wall time counts.


def write_spec(folder: Path, spec: Mapping[str, object]) -> Path:
    """Writes a spec as JSON, which is YAML."""
    path = folder / "spec.yaml"
    path.write_text(json.dumps(spec))
    return path


def write_table(path: Path, x: Array, y: Array) -> dict[str, object]:
    """Writes the columns x1, x2, ... and y without loss, and returns the spec's `dataset` for them."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([f"x{column + 1}" for column in range(x.shape[1])] + ["y"])
        writer.writerows(np.column_stack([x, y]).tolist())
    return {"path": str(path), "target": "y"}


def read_column(path: Path, name: str) -> list[float]:
    """The defined values in a column of one of the runner's tables."""
    with path.open(newline="") as file:
        return [float(row[name]) for row in csv.DictReader(file) if row[name]]


def program(*command: str | Path) -> Peer:
    """A peer in another language. It ends its output with its wall seconds, CPU seconds and accuracy."""

    def run() -> Measurement:
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        wall, cpu, accuracy = map(float, output.split()[-3:])
        return Measurement(wall, cpu, accuracy)

    return run
