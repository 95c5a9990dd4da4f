"""Times every model, step, split, search, metric, analysis and command at a usual size, and then at ten times
the rows and ten times the columns. It prints a Markdown table, and fails if a row has a verdict."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from growth.cases import Case, Job, all_cases
from growth.measure import Cost, measure

ROOT = Path(__file__).resolve().parent.parent
# Growth is taken from at least this many seconds, since less is mostly noise.
SHORTEST = 0.01
# Caches, and solvers that take more steps on more data, may cost this much beyond what the job needs.
ALLOWANCE = 2.5
LONGEST_SILENCE = 3.0


def cost_of(job: Job, runner: str, limit: int) -> Cost:
    shutil.rmtree("results", ignore_errors=True)
    Path("results").mkdir()
    Path("s.yaml").write_text(json.dumps(job.spec))
    for arguments in [*job.before, job.timed]:
        cost = measure([runner, *arguments], limit)
        if cost.complaint or cost.cut_short:
            break
    return cost


def time_case(case: Case, runner: str, limit: int, start_up: float) -> tuple[list[str], list[str]]:
    """The row's figures, and what is wrong with them."""
    first, second = case.usual
    usual = cost_of(case.job(first, second), runner, limit)
    size = f"{first:,} {case.units[0]}, {second:,} {case.units[1]}" if any(case.powers) else ""
    figures, faults, costs = [size, f"{usual.seconds:.2f}", f"{usual.megabytes:.0f}"], [], [usual]
    for sizes, power, unit in zip(
        [(10 * first, second), (first, 10 * second)], case.powers, case.units, strict=True
    ):
        if power == 0 or usual.complaint or usual.cut_short:
            figures += ["", "", ""]
            continue
        costs.append(cost := cost_of(case.job(*sizes), runner, limit))
        growth = max(cost.seconds - start_up, SHORTEST) / max(usual.seconds - start_up, SHORTEST)
        over = "over " * cost.cut_short
        figures += [f"{over}{cost.seconds:.2f}", f"{cost.megabytes:.0f}", f"{over}{growth:.1f}x"]
        if growth > ALLOWANCE * 10**power:
            faults.append(f"grows too fast with the {unit}")
    silence = max(cost.silence for cost in costs)
    faults += ["past the time limit"] * any(cost.cut_short for cost in costs)
    faults += ["silent for too long"] * (silence > LONGEST_SILENCE)
    faults += [f"failed: {cost.complaint[:200]}" for cost in costs if cost.complaint]
    return [*figures, f"{silence:.1f}"], faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of the cases' names, such as step, pca or lda/wide")
    parser.add_argument("--runner", type=Path, default=ROOT / "build/runner")
    parser.add_argument("--limit", type=int, default=10, help="CPU seconds for one command (default: 10)")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    options = parser.parse_args()
    runner = str(options.runner.resolve())
    cases = [
        case
        for case in all_cases(runner)
        if not options.names or any(f"/{name}/" in f"/{case.name}/" for name in options.names)
    ]
    if not cases:
        parser.error("no case has such a name; --list shows them")
    if options.list:
        print(*(case.name for case in cases), sep="\n")
        return 0

    start_up = min(measure([runner, "--version"], options.limit).seconds for _ in range(5))
    print(f"CPU seconds on one thread, and peak megabytes. Growth leaves out {start_up:.3f} s of start-up.\n")
    larger = [f"{size} size x 10: s | MB | Growth" for size in ("First", "Second")]
    print(f"| Case | Usual size | s | MB | {' | '.join(larger)} | Longest silence, s | Verdict |")
    print("|---|---|" + "--:|" * 9 + "---|")
    any_fault = False
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples/outside-models", folder, dirs_exist_ok=True)
        os.chdir(folder)
        for case in cases:
            figures, faults = time_case(case, runner, options.limit, start_up)
            print(f"| {case.name} | {' | '.join(figures)} | {'; '.join(faults)} |", flush=True)
            any_fault |= bool(faults)
    return int(any_fault)


if __name__ == "__main__":
    sys.exit(main())
