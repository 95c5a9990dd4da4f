"""A worker (docs/worker-protocol.md) for any estimator with scikit-learn's interface.

The runner passes this text to `python -c`, with the estimator's dotted name and "frame" or "array".
"""

from __future__ import annotations

import ast
import contextlib
import functools
import hashlib
import importlib
import importlib.util
import inspect
import json
import os
import pickle
import random
import struct
import sys
import sysconfig
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Header = dict[str, Any]


class RefusalError(Exception):
    """A fault that its message explains without a traceback."""


def load_module(name: str) -> Any:  # noqa: ANN401
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise RefusalError(
            f"there is no module '{error.name}' for {sys.executable}, nor beside the spec; install it, "
            "or name another interpreter under 'python'"
        ) from None


def imported_names(source: Path) -> set[str]:
    """The top-level modules that a file imports, inside functions too."""
    names: set[str] = set()
    with contextlib.suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


def version_of(name: str, origin: str | None) -> str:
    stated = getattr(sys.modules.get(name), "__dict__", {}).get("__version__")
    if isinstance(stated, str):
        return stated
    from importlib import metadata

    with contextlib.suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return "sha256 " + hashlib.sha256(Path(origin).read_bytes()).hexdigest() if origin else "unknown"


def survey() -> tuple[dict[str, str], list[str]]:
    """The versions of the installed packages in use, and the source files that belong to none."""
    versions = {"python": sys.version.split()[0]}
    files: set[Path] = set()
    standard = sysconfig.get_path("stdlib") + os.sep
    pending = {name.partition(".")[0] for name in sys.modules}
    seen = {"__main__"}
    while pending - seen:
        name = min(pending - seen)
        seen.add(name)
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            continue
        if spec is None or spec.name != name:
            continue
        origin = spec.origin if spec.has_location else None
        for place in map(Path, spec.submodule_search_locations or ([origin] if origin else [])):
            if {"site-packages", "dist-packages"} & set(place.parts):
                if not name.startswith("_"):
                    versions[name] = version_of(name, origin)
            elif not str(place).startswith(standard):
                for source in place.rglob("*.py") if place.is_dir() else [place]:
                    files.add(source)
                    pending |= imported_names(source)
    return versions, sorted(os.path.relpath(file) for file in files)


def with_whole_keys(value: object) -> object:
    """JSON has only text for keys, where `class_weight` and the like want numbers."""
    if isinstance(value, dict):
        return {int(key) if key.isdecimal() else key: with_whole_keys(item) for key, item in value.items()}
    return value


@functools.lru_cache(maxsize=None)  # noqa: UP033 (papers' environments are often old)
def parameter_names(function: Any) -> frozenset[str]:  # noqa: ANN401
    try:
        return frozenset(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # Compiled code may have no signature.
        return frozenset()


def fit_takes(estimator: object, name: str) -> bool:
    return name in parameter_names(getattr(type(estimator), "fit", None))


class Adapter:
    """A method for each request."""

    def __init__(self, dotted_name: str, input_form: str) -> None:
        self.module_name, _, self.name = dotted_name.rpartition(".")
        self.wants_frames = input_form == "frame"
        self.models: dict[str, Any] = {}
        self.labels: dict[tuple[str, ...], Any] = {}

    def hello(self, _request: Header, _payload: bytearray) -> tuple[Header, bytes]:
        module = load_module(self.module_name)
        if not hasattr(module, self.name):
            raise RefusalError(f"the module '{self.module_name}' has no '{self.name}'")
        self.factory = getattr(module, self.name)
        self.numpy = load_module("numpy")
        self.pandas = (
            load_module("pandas") if self.wants_frames and importlib.util.find_spec("pandas") else None
        )
        self.versions, files = survey()
        return {"protocol": 1, "versions": self.versions, "files": files}, b""

    def make(self, request: Header, seed: int) -> Any:  # noqa: ANN401
        options = {key: with_whole_keys(value) for key, value in request["options"].items()}
        if options.get("random_state") is None and "random_state" in parameter_names(self.factory):
            options["random_state"] = seed
        estimator = self.factory(**options)
        if hasattr(estimator, "get_params") and hasattr(
            estimator, "set_params"
        ):  # Such as a pipeline's steps.
            unseeded = [
                key
                for key, value in estimator.get_params().items()
                if key.endswith("random_state") and value is None
            ]
            if unseeded:
                estimator.set_params(**{key: (seed + at) % 2**31 for at, key in enumerate(unseeded)})
        return estimator

    def check(self, request: Header, _payload: bytearray) -> tuple[Header, bytes]:
        try:
            estimator = self.make(request, 0)
        except TypeError as error:
            raise RefusalError(str(error)) from None
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise RefusalError("it needs the methods fit and predict")
        try:  # Since scikit-learn 1.6.
            tags = estimator.__sklearn_tags__()
            kind, takes_missing = tags.estimator_type, tags.input_tags.allow_nan
        except AttributeError:
            kind = getattr(estimator, "_estimator_type", None)
            takes_missing = hasattr(estimator, "_get_tags") and estimator._get_tags().get("allow_nan")
        reply: Header = {
            "takes_weights": fit_takes(estimator, "sample_weight"),
            "takes_missing": bool(takes_missing),
        }
        if kind == "regressor":
            reply["task"] = "regression"
        elif kind == "classifier" or hasattr(estimator, "predict_proba"):
            reply["task"] = "classification"
        return reply, b""

    def unpack(self, request: Header, payload: bytearray) -> tuple[Any, dict[str, Any]]:
        """Seeds the shared generators too, so that no result depends on what this worker did before."""
        random.seed(request["seed"])
        self.numpy.random.seed(request["seed"])
        if "torch" in sys.modules:
            sys.modules["torch"].manual_seed(request["seed"])
        names = tuple(request["columns"])
        columns = self.numpy.frombuffer(payload, dtype="<f8").reshape(-1, request["rows"])
        x = columns[: len(names)].T
        if self.pandas is not None:
            if names not in self.labels:
                self.labels = {names: self.pandas.Index(names, dtype=object)}
            x = self.pandas.DataFrame(x, columns=self.labels[names].view(), copy=False)
        return x, {name: columns[len(names) + at] for at, name in enumerate(request.get("vectors", []))}

    def fit(self, request: Header, payload: bytearray) -> tuple[Header, bytes]:
        x, vectors = self.unpack(request, payload)
        estimator = self.make(request, request["seed"])
        y = vectors["y"].astype(int) if request["classes"] else vectors["y"]
        extras = {"sample_weight": vectors["weights"]} if "weights" in vectors else {}
        if fit_takes(estimator, "groups"):
            extras["groups"] = vectors["groups"].astype(int)
        estimator.fit(x, y, **extras)
        self.models[request["model"]] = estimator, self.numpy.unique(y) if request["classes"] else None
        return {}, b""

    def predict(self, request: Header, payload: bytearray) -> tuple[Header, bytes]:
        x, _ = self.unpack(request, payload)
        estimator, seen_classes = self.models[request["model"]]
        classes = self.numpy.arange(len(request["classes"]))
        if not request["classes"]:
            numbers = estimator.predict(x)
        elif hasattr(estimator, "predict_proba"):
            order = self.numpy.asarray(getattr(estimator, "classes_", seen_classes))
            numbers = self.numpy.asarray(estimator.predict_proba(x)) @ (order[:, None] == classes)
        else:
            numbers = self.numpy.asarray(estimator.predict(x)).reshape(-1, 1) == classes
        return {}, self.numpy.asarray(numbers, dtype="<f8").tobytes(order="F")

    def save(self, request: Header, _payload: bytearray) -> tuple[Header, bytes]:
        return {}, pickle.dumps(self.models[request["model"]], protocol=4)

    def load(self, request: Header, payload: bytearray) -> tuple[Header, bytes]:
        # A pickle holds an estimator's private state, which another release may read wrongly.
        for package in ("sklearn", self.module_name.partition(".")[0]):
            then, now = request["versions"].get(package), self.versions.get(package)
            if then is not None and then != now:
                raise RefusalError(
                    f"the model was saved with {package} {then}, not {now}; install that, or train again"
                )
        self.models[request["model"]] = pickle.loads(payload)
        return {}, b""

    def answer(self, request: Header, payload: bytearray) -> tuple[Header, bytes]:
        for name in request["forget"]:
            self.models.pop(name, None)
        try:
            reply: tuple[Header, bytes] = getattr(self, request["request"])(request, payload)
            return reply
        except RefusalError as error:
            return {"error": str(error)}, b""
        except Exception as error:
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != "<string>"
            ]
            place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
            return {"error": " ".join(f"{type(error).__name__}: {error}".split())[:2000] + place}, b""


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path[0:0] = [os.getcwd()]
    adapter = Adapter(*sys.argv[1:])
    del sys.argv[1:]  # A paper's module may parse them as it loads.
    with open(3, "rb") as requests, open(4, "wb") as replies:
        while True:
            length = requests.read(4)
            if not length:
                os._exit(0)  # Tearing down large packages takes a tenth of a second.
            request = json.loads(requests.read(struct.unpack("<I", length)[0]))
            payload = bytearray(request["bytes"])
            requests.readinto(payload)
            reply, data = adapter.answer(request, payload)
            header = json.dumps({**reply, "bytes": len(data)}).encode()
            sys.stdout.flush()
            replies.write(struct.pack("<I", len(header)) + header + data)
            replies.flush()


main()
