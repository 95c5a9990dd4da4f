"""A worker that needs no package: least squares, or the misbehaviour that the option `fault` names."""

import json
import os
import signal
import struct
import subprocess
import sys
import time
from array import array


def note(name: str, text: str) -> None:
    with open(name, "a") as file:
        print(text, file=file)


def least_squares(columns: list[array], y: array) -> list[float]:
    """By Gauss-Seidel steps on centred columns, which a constant or a repeated column does not upset."""
    means = [sum(column) / len(y) for column in columns]
    level = sum(y) / len(y)
    left = [value - level for value in y]
    weights = [0.0] * len(columns)
    for _ in range(8):
        for at, column in enumerate(columns):
            centred = [value - means[at] for value in column]
            size = sum(value * value for value in centred)
            step = sum(centred[row] * left[row] for row in range(len(y))) / size if size > 1e-20 else 0
            weights[at] += step
            left = [left[row] - step * centred[row] for row in range(len(y))]
    return [level - sum(weights[at] * means[at] for at in range(len(means))), *weights]


def misbehave(fault: str | None) -> None:
    if fault:
        print("the last words", file=sys.stderr, flush=True)
    if fault == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "exit":
        sys.exit(3)
    if fault == "chatter":
        os.write(1, b"\x00\xff{" * 200_000)
        os.write(2, b"\x1b[2J" * 200_000)
    if fault == "garbage":
        os.write(4, b"Warning: not a message\n")
    if fault == "hang":
        child = subprocess.Popen(["sleep", "100"])
        note("hanging", f"{os.getpid()} {child.pid}")
        time.sleep(100)


def answer(request: dict, payload: bytes, models: dict) -> tuple[dict, bytes]:
    kind = request["request"]
    if kind == "hello":
        threads = os.environ["OMP_NUM_THREADS"]
        return {
            "protocol": 1,
            "versions": {"stub": os.environ.get("STUB_VERSION", "1"), "threads": threads},
        }, b""
    if kind == "check":
        return {"task": "regression"}, b""
    if kind == "save":
        return {}, json.dumps(models[request["model"]]).encode()
    if kind == "load":
        models[request["model"]] = json.loads(payload)
        return {}, b""
    numbers, rows, width = array("d", payload), request["rows"], len(request["columns"])
    columns = [numbers[at : at + rows] for at in range(0, len(numbers), rows)]
    if "--log" in sys.argv:
        note("received", json.dumps({**request, "held": len(models), "numbers": list(numbers)}))
    if kind == "fit":
        fault = request["options"].get("fault")
        misbehave(fault)
        if fault == "error":
            return {"error": "it will not fit"}, b""
        models[request["model"]] = fault, least_squares(columns[:width], columns[width])
        return {}, b""
    fault, (constant, *weights) = models[request["model"]]
    values = [constant + sum(weights[at] * columns[at][row] for at in range(width)) for row in range(rows)]
    if fault in ("short", "nan"):
        print("the last words", flush=True)
        values = values[1:] + ([float("nan")] if fault == "nan" else [])
    return {}, array("d", values).tobytes()


def main() -> None:
    if "--log" in sys.argv:
        note("started", json.dumps(sys.argv[1:]))
    models = {}
    with open(3, "rb") as requests, open(4, "wb") as replies:
        while length := requests.read(4):
            request = json.loads(requests.read(struct.unpack("<I", length)[0]))
            for name in request["forget"]:
                models.pop(name, None)
            reply, data = answer(request, requests.read(request["bytes"]), models)
            header = json.dumps({**reply, "bytes": len(data)}).encode()
            replies.write(struct.pack("<I", len(header)) + header + data)
            replies.flush()


main()
