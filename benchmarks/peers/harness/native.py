"""Builds the peers that are written in C++, with the flags that suit them best."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from harness.job import ROOT

PEERS = ROOT / "benchmarks/peers"


def conda_prefix(package: str, version: str) -> Path:
    """The folder of a conda-forge package and all that it needs, installed on first use."""
    prefix = Path(os.environ["RUNNER_BENCH_CACHE"]) / f"{package}-{version}"
    if not any(prefix.glob(f"conda-meta/{package}-{version}-*.json")):
        if not shutil.which("micromamba"):
            sys.exit(f"{package} {version} comes from conda-forge: put micromamba on the PATH")
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix), "-c", "conda-forge"]
        subprocess.run([*create, f"{package}={version}"], check=True, stdout=sys.stderr)
    return prefix


def compiled(name: str, flags: Sequence[str]) -> Path:
    """The program made from benchmarks/peers/<name>.cpp. It is kept until the preprocessed source changes."""
    processor = "haswell" if os.environ["RUNNER_SIMD"] else "native"
    command = ["g++", "-std=c++20", "-O3", f"-march={processor}", "-DNDEBUG", "-DARMA_NO_DEBUG"]
    command += ["-DARMA_DONT_USE_WRAPPER", str(PEERS / f"{name}.cpp"), *flags, "-lopenblas"]
    source = subprocess.run([*command, "-E"], check=True, stdout=subprocess.PIPE).stdout
    digest = hashlib.sha256(source + " ".join(command).encode()).hexdigest()[:16]
    path = Path(os.environ["RUNNER_BENCH_CACHE"]) / f"{name}-{digest}"
    if not path.exists():
        subprocess.run([*command, "-o", str(path)], check=True)
    return path
