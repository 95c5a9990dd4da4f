"""The settings that both sides run under, and the peers' installation."""

import fcntl
import os
import re
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

PINS = Path(__file__).resolve().parents[1] / "pins.txt"


def processor(field: str) -> str:
    """A field of /proc/cpuinfo; empty if this processor has none."""
    found = re.search(rf"^{field}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def set_environment(*, avx2: bool) -> None:
    """Gives both sides one thread and the same OpenBLAS kernel. It must run before NumPy loads."""
    for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{pool}_NUM_THREADS"] = "1"
    os.environ["POLARS_MAX_THREADS"] = "1"
    os.environ["RUNNER_SIMD"] = "avx2" if avx2 else ""
    os.environ.pop("OPENBLAS_L2_SIZE", None)
    os.environ.pop("OPENBLAS_CORETYPE", None)
    # The kernel is named because fastrvm's old OpenBLAS takes a new processor for one without AVX.
    flags = processor("flags").split()
    if "avx2" in flags:
        os.environ["OPENBLAS_CORETYPE"] = "SkylakeX" if "avx512vl" in flags and not avx2 else "Haswell"


def debian_version(package: str) -> str:
    """Empty if the package is not installed."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Version}", package]
    status, _, version = subprocess.run(query, capture_output=True, text=True, check=False).stdout.partition(
        " "
    )
    return version if status == "installed" else ""


def install(pypi: Collection[str], debian: Collection[str]) -> list[str]:
    """Installs what is missing, and returns each package's name and version."""
    pins = dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)
    if unpinned := sorted(set(pypi) - set(pins)):
        sys.exit(f"{PINS} has no version for {', '.join(unpinned)}")
    with (Path(os.environ["RUNNER_BENCH_CACHE"]) / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "-c", str(PINS), "numpy", *pypi], check=True, stdout=sys.stderr)
        if missing := [package for package in debian if not debian_version(package)]:
            apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
            subprocess.run([*apt, "update"], check=True, stdout=sys.stderr)
            subprocess.run(
                [*apt, "install", "-y", "--no-install-recommends", *missing], check=True, stdout=sys.stderr
            )
    versions = {name: pins[name] for name in pypi} | {name: debian_version(name) for name in debian}
    return [f"{name} {version}" for name, version in sorted(versions.items())]
