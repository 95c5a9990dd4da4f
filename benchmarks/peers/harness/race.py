"""Runs a job's two sides in turn, and words the outcome as a row of the table."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.job import Contest, Job, Measurement, Peer, read_column

HEADER = (
    "| Job | Timed | Fastest peer | Peer | Ours | Ratio | Target | Metric | Peer's | Ours | Verdict |\n"
    "|---|---|---|--:|--:|--:|--:|---|--:|--:|---|"
)


class RunnerError(Exception):
    """The runner did not finish its side."""


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(side: Peer) -> Measurement:
    """Times one batch, unless it timed itself."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    result = side()
    if isinstance(result, Measurement):
        return result
    return Measurement(time.perf_counter() - wall, cpu_seconds() - cpu, result)


def warmed(timing: Callable[[], Measurement]) -> Measurement:
    """Times a short side again at once: a virtual machine is slow to hand back memory that lay idle."""
    first = timing()
    return timing() if first.cpu < 1 else first


def measure_peer(peer: Peer, contest: Contest) -> Measurement:
    """With the reading of the tables, which our side always does."""
    import polars as pl

    fitting = measure(peer)
    if contest.peers_read:
        return fitting
    spec = contest.spec.read_text()
    tables = [path for path in contest.spec.parent.glob("*.csv") if f'{path.name}"' in spec]

    def read() -> float:
        return sum(len(pl.read_csv(path).to_numpy()) for path in tables)

    reading = min((measure(read) for _ in range(2)), key=lambda one: one.cpu)
    return replace(fitting, wall=fitting.wall + reading.wall, cpu=fitting.cpu + reading.cpu)


def measure_command(command: Sequence[str | Path], printed: Path) -> Measurement:
    """Times one command of the runner."""

    def run() -> float:
        with printed.open("wb") as file:
            done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            words = " ".join(map(str, command))
            raise RunnerError(f"{words} ended with {done.returncode}\n{printed.read_text()}{done.stderr}")
        return 0.0

    return measure(run)


def measure_start_up(runner: Path) -> Measurement:
    """The least that the runner takes to start and stop. Like a peer's imports, it is not counted."""
    timings = [measure_command([runner, "--version"], Path(os.devnull)) for _ in range(9)]
    return Measurement(min(one.wall for one in timings), min(one.cpu for one in timings), 0.0)


def measure_runner(runner: Path, job: Job, contest: Contest, out: Path) -> Measurement:
    """Times the whole command line, up to the written report."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    folder = contest.spec.parent if contest.command else out
    options = ["--fresh", "--jobs", str(job.threads), *contest.arguments]
    run: list[str | Path] = [runner, contest.spec, "--out", folder, *options]
    timing = measure_command(run, out / "printed")
    if contest.command:
        timing = measure_command([runner, *contest.command], out / "printed")
    if contest.accuracy:
        return replace(timing, accuracy=contest.accuracy(out))
    figures = read_column(out / "summary.csv", job.metric)
    return replace(timing, accuracy=max(figures) if job.higher_is_better else min(figures))


def duration(seconds: float) -> str:
    """Three digits and a unit."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def verdict(job: Job, ratio: float, ours: float, theirs: float) -> str:
    """A ratio counts only at equal quality."""
    shortfall = theirs - ours if job.higher_is_better else ours - theirs
    if not shortfall <= job.slack * abs(theirs):
        return "less accurate"
    return "met" if ratio >= job.target else "missed"


def race(
    runner: Path, job: Job, rounds: int, clock: Callable[[Measurement], float], start_up: Measurement
) -> str:
    """The job's row. Each timing goes to standard error as it is made."""
    ours: list[Measurement] = []
    theirs: dict[str, list[Measurement]] = {}
    with tempfile.TemporaryDirectory() as folder:
        contest = job.prepare(Path(folder))
        for _ in range(rounds):
            for name, peer in contest.peers.items():
                theirs.setdefault(name, []).append(warmed(partial(measure_peer, peer, contest)))
            whole = warmed(partial(measure_runner, runner, job, contest, Path(folder) / "out"))
            ours.append(replace(whole, wall=whole.wall - start_up.wall, cpu=whole.cpu - start_up.cpu))
            times = (f"{name} {duration(clock(side[-1]))}" for name, side in {**theirs, "ours": ours}.items())
            print(f"{job.name}: {', '.join(times)}", file=sys.stderr)

    def seconds(side: Sequence[Measurement]) -> float:
        return statistics.median(map(clock, side))

    fastest = min(theirs, key=lambda name: seconds(theirs[name]))
    sides = (theirs[fastest], ours)
    ratio = seconds(theirs[fastest]) / seconds(ours)
    their_figure, our_figure = (statistics.median(one.accuracy for one in side) for side in sides)
    cells = [
        *(job.title, job.batch, fastest),
        *(duration(seconds(side)) for side in sides),
        *(f"{ratio:.{1 if ratio >= 0.2 else 2}f}x", f"{job.target:g}x"),
        *(job.metric, f"{their_figure:.6g}", f"{our_figure:.6g}"),
        verdict(job, ratio, our_figure, their_figure),
    ]
    return f"| {' | '.join(cells)} |"
