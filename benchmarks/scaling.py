"""Times each command at a usual size and at larger ones: python3 benchmarks/scaling.py [RUNNER]."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 3


def write_table(path: Path, rows: int) -> None:
    draw = random.Random(rows)
    with path.open("w") as file:
        file.write(",".join(f"x{column}" for column in range(9)) + ",y\n")
        for _ in range(rows):
            inputs = [draw.gauss(0, 1) for _ in range(9)]
            file.write(",".join(f"{value:.3f}" for value in [*inputs, sum(inputs) + draw.gauss(0, 1)]) + "\n")


def sweep(cells: int, repeats: int, split: str = "kfold") -> list[str]:
    """Arguments for a grid of cheap runs."""
    ridges = f"{{sweep: {{log: [0.001, 1000], count: {cells}}}}}"
    return [
        "s.yaml",
        "--set",
        f"model.ridge={ridges}",
        "--set",
        f"repeats={repeats}",
        "--set",
        f"split={split}",
    ]


def jobs() -> Iterator[tuple[str, list[str], bool]]:
    """A title, the arguments, and whether to start without the results of the job before."""
    yield "Start-up (`--version`)", ["--version"], True
    for cells, repeats in (100, 20), (100, 200), (1000, 200):
        runs = f"{5 * cells * repeats:,} runs"
        yield f"Sweep of ridge on 50 rows, {runs}", sweep(cells, repeats), True
        yield f"Resumed with nothing to train, {runs}", sweep(cells, repeats), False
        yield f"`report`, {runs}", ["report", "results/s"], False
    yield "Sweep of 1,000,000 cells of one run", sweep(1_000_000, 1, "holdout"), True
    for cells in 100_000, 1_000_000:
        yield f"`--dry-run`, {cells:,} cells", [*sweep(cells, 1), "--dry-run"], True
    for rows in 100_000, 1_000_000:
        yield f"`inspect`, {rows:,} rows of 10 columns", ["inspect", f"{rows}.csv"], True
    for rows in 1, 100_000, 1_000_000:
        yield (
            f"`predict` with a linear model, {rows:,} row{'s' * (rows > 1)}",
            ["predict", "saved/models/cell-1.json", f"{rows}.csv"],
            True,
        )
    for threads in "1", "2":
        prueba = [str(ROOT / "configs/prueba2.yaml"), "--jobs", threads]
        yield f"Prueba 2, `--jobs {threads}`", prueba, True
        yield f"Prueba 2 with 10,000 repeats, `--jobs {threads}`", [*prueba, "--set", "repeats=10000"], True


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main(runner: str) -> None:
    for rows in 1, 50, 100_000, 1_000_000:
        write_table(Path(f"{rows}.csv"), rows)
    Path("s.yaml").write_text("dataset: {path: 50.csv, target: y}\nmodel: linear\n")
    measure([runner, "s.yaml", "--set", "save=all", "--out", "saved"])
    print("| Job | Seconds | Peak MB |\n|---|---|---|")
    for title, arguments, from_scratch in jobs():
        figures = []
        for _ in range(ROUNDS):
            if from_scratch:
                shutil.rmtree("results", ignore_errors=True)
            figures.append(measure([runner, *arguments]))
        seconds, megabytes = map(statistics.median, zip(*figures, strict=True))
        print(f"| {title} | {seconds:.3f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    program = str(Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/runner").resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(program)
