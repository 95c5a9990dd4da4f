"""Runs one command as a user at a terminal would, and says what it cost."""

import contextlib
import os
import pty
import resource
import signal
import subprocess
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float  # Of the CPU.
    megabytes: float  # At the peak.
    silence: float  # The longest wait, by the clock, for anything on standard error.
    cut_short: bool
    complaint: str  # The last words of a command that failed.


def measure(command: list[str], most_seconds: int) -> Cost:
    terminal, its_end = pty.openpty()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=its_end)
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (most_seconds, most_seconds))
    os.close(its_end)
    said, silence, last_heard = b"", 0.0, time.monotonic()
    with contextlib.suppress(OSError):  # It is how a terminal tells that the other end has closed.
        while words := os.read(terminal, 1 << 16):
            silence, last_heard = max(silence, time.monotonic() - last_heard), time.monotonic()
            said += words
    silence = max(silence, time.monotonic() - last_heard)
    os.close(terminal)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    cut_short = process.returncode == -signal.SIGKILL
    complaint = ""
    if process.returncode != 0 and not cut_short:
        lines = said.decode(errors="replace").replace("\x1b[K", "").splitlines()
        failures = [line for line in lines if " failed: " in line]
        complaint = " ".join(failures[:1] or lines) or f"status {process.returncode}"
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, silence, cut_short, complaint)
