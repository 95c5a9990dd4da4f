"""The command line of scripts/bench."""

import argparse
import importlib
import os
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

from harness.machine import install, processor, set_environment


def parse_arguments() -> argparse.Namespace:
    """Reads the command line."""
    parser = argparse.ArgumentParser("scripts/bench", description="Times the runner against its peers.")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="such as rvm or rvm/900/wide; by default all")
    parser.add_argument("--list", action="store_true", help="name the jobs and stop")
    parser.add_argument(
        "--rounds", type=int, default=3, help="timings of each side, of which the median counts"
    )
    parser.add_argument(
        "--cpu", action="store_true", help="compare CPU time, not wall time: for a busy machine"
    )
    parser.add_argument("--avx2", action="store_true", help="hold Highway and both sides' OpenBLAS to AVX2")
    parser.add_argument(
        "--runner", type=Path, help="time this program; by default build/runner is built first"
    )
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main() -> int:
    """Prints the table. The exit status is 1 if a job could not be run; a missed target shows in its row."""
    arguments = parse_arguments()
    set_environment(avx2=arguments.avx2)
    from harness.job import ROOT, Job
    from harness.race import HEADER, RunnerError, duration, measure_start_up, race

    files = sorted(Path(__file__).parents[1].glob("*.py"))
    jobs: list[Job] = [job for file in files for job in importlib.import_module(file.stem).JOBS]
    chosen = {name: [job for job in jobs if f"{job.name}/".startswith(f"{name}/")] for name in arguments.jobs}
    if unknown := [name for name, found in chosen.items() if not found]:
        sys.exit(f"unknown job '{unknown[0]}'; the jobs are {', '.join(job.name for job in jobs)}")
    if chosen:
        jobs = [job for job in jobs if any(job in found for found in chosen.values())]
    if arguments.list:
        print("\n".join(f"{job.name:20} {job.title}" for job in jobs))
        return 0

    if arguments.runner is None:
        subprocess.run([ROOT / "scripts/run", "--help"], check=True, stdout=subprocess.DEVNULL)
    runner = (arguments.runner or ROOT / "build/runner").resolve()
    versions = install(
        {"polars", *(name for job in jobs for name in job.pypi)},
        {name for job in jobs for name in job.debian},
    )
    clock = "cpu" if arguments.cpu else "wall"
    start_up = measure_start_up(runner)
    rows = []
    for job in jobs:
        counted = clock if job.threads == 1 else "wall"
        try:
            rows.append(race(runner, job, arguments.rounds, attrgetter(counted), start_up))
        except (RunnerError, subprocess.CalledProcessError) as error:
            print(error, file=sys.stderr)
    print(HEADER, *rows, sep="\n")
    print(
        f"\nMedian {clock} time of {arguments.rounds} alternating rounds",
        f"on one thread of {processor('model name')};",
        f"the runner's start-up of {duration(getattr(start_up, clock))} is left out;",
        f"OpenBLAS kernel {os.environ.get('OPENBLAS_CORETYPE', 'as detected')};",
        f"Highway {'held to AVX2' if arguments.avx2 else 'unrestricted'}. Peers: {', '.join(versions)}.",
    )
    return 0 if len(rows) == len(jobs) else 1


sys.exit(main())
