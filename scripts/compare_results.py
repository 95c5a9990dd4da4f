"""Compares fresh summary and check tables with the committed ones: compare_results.py COMMITTED FRESH."""

import csv
import math
import sys
from collections.abc import Iterator
from pathlib import Path

# Another CPU rounds differently. Closed-form fits then move in their last digits, but a solver may stop a
# step sooner and a tuner may break a near tie the other way, which moves a mean by part of its spread.
RELATIVE_TOLERANCE = 0.005
SHARE_OF_SPREAD = 0.5
EXACT_CHECK_COLUMNS = ("metric", "where", "published", "verdict")


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def agrees(column: str, old: dict[str, str], new: dict[str, str]) -> bool:
    """Labels must be equal, and a mean, its standard deviation or its interval close."""
    stem, _, ending = column.rpartition("_")
    measure = stem if ending in ("sd", "low", "high") and stem in old else column
    if measure + "_sd" not in old or not old[column] or not new[column]:
        return old[column] == new[column]
    if measure.startswith("model.") and float(old[measure + "_sd"] or 0) > 0:
        # A tuned setting that the runs disagree on may have no effect at all, as a kernel's scale has
        # none on an RVM. Rounding then chooses it, so only the metrics that it leads to are compared.
        return True
    slack = SHARE_OF_SPREAD * float(old[measure + "_sd"] or 0) + 1e-12
    return math.isclose(float(old[column]), float(new[column]), rel_tol=RELATIVE_TOLERANCE, abs_tol=slack)


def differences(committed: Path, fresh: Path) -> Iterator[str]:
    if not committed.exists():
        yield f"{committed} is missing"
        return
    old_rows, new_rows = read_rows(committed), read_rows(fresh)
    if [list(row) for row in old_rows] != [list(row) for row in new_rows]:
        yield f"{committed}: the rows or columns differ"
        return
    for line, (old, new) in enumerate(zip(old_rows, new_rows, strict=True), start=2):
        for column in EXACT_CHECK_COLUMNS if committed.name == "checks.csv" else old:
            if not agrees(column, old, new):
                yield f"{committed}:{line}: {column} was '{old[column]}' and is now '{new[column]}'"


def main(committed: Path, fresh: Path) -> int:
    tables = sorted([*fresh.glob("*/summary.csv"), *fresh.glob("*/checks.csv")])
    found = [text for table in tables for text in differences(committed / table.relative_to(fresh), table)]
    print(*found, f"{len(tables)} tables compared, {len(found)} differences", sep="\n")
    return 1 if found or not tables else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
