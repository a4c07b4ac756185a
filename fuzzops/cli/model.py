"""`fuzzops model`."""

import math
import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fuzzops.cli.flags import ImportOption, Names
from fuzzops.config import backends, names
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.execute import environments
from fuzzops.models import saved
from fuzzops.models.checker import Request, examine
from fuzzops.models.inputs import Hints
from fuzzops.report import files
from fuzzops.report.console import Screen
from fuzzops.report.model import ModelReport, as_json

_SAMPLES, _PREDICTORS, _TIMEOUT = 8, 3, 120
_MOST_THREADS = 256


def _shapes(texts: Sequence[str]) -> dict[str, list[list[int | None]]]:
    shapes: dict[str, list[list[int | None]]] = {}
    for text in texts:
        name, _, value = text.rpartition("=")
        value = value.strip("[]() ")
        sizes = re.split(r"\s*[,x]\s*", value.removesuffix(",")) if value else []
        if not name or not all(re.fullmatch(r"\d{1,10}|\?|-1", size, re.ASCII) for size in sizes):
            raise UsageError(f"{text!r} is not a shape. Write NAME=1,3,224,224, with ? for an open axis.")
        shapes.setdefault(name, []).append([int(size) if size.isdigit() else None for size in sizes])
    return shapes


def _range(text: str) -> tuple[str, tuple[float, float]]:
    name, _, value = text.rpartition("=")
    try:
        low, high = map(float, value.split(":"))
    except ValueError:
        low = high = math.nan
    if not (name and 0 <= high - low < math.inf):
        raise UsageError(f"{text!r} is not a range. Write NAME=LOW:HIGH, as in pixels=0:255.")
    return name, (low, high)


def _threads(texts: Sequence[str]) -> list[int]:
    counts = names.split(map(str, texts))
    for count in counts:
        if not (re.fullmatch(r"\d{1,9}", count, re.ASCII) and 1 <= int(count) <= _MOST_THREADS):
            raise UsageError(f"--threads takes numbers from 1 to {_MOST_THREADS}, not {count!r}.")
    return list(map(int, counts))


def _thread_counts() -> list[int]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return [count for count in (1, 2, 4, 8) if count <= cores]


def model(
    path: Annotated[
        Path, Argument(help="An ONNX file, or a Paddle inference model: its file, prefix or folder.")
    ],
    samples: Annotated[
        int | None, Option(metavar="N", min=1, help=f"How many inputs to generate. Default: {_SAMPLES}.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", min=0, help="Default: a new one.")] = None,
    shape: Annotated[
        Names, Option(metavar="NAME=N,N", help="An input's shape, or a named axis's size. Repeatable.")
    ] = None,
    ranges: Annotated[
        Names, Option("--range", metavar="NAME=LOW:HIGH", help="An input's values. Repeatable.")
    ] = None,
    given: Annotated[
        list[Path] | None,
        Option("--input", metavar="FILE", help="Use this .npz file instead of generating. Repeatable."),
    ] = None,
    threads: Annotated[
        Names,
        Option(metavar="N", help="Repeatable. Default: 1, 2, 4 and 8, up to the cores."),
    ] = None,
    predictors: Annotated[
        int, Option(metavar="N", min=1, max=64, help="How many run at once.")
    ] = _PREDICTORS,
    repeats: Annotated[int, Option(metavar="N", min=1, help="Timed runs for each thread count.")] = 10,
    timeout: Annotated[
        int, Option(metavar="SECONDS", min=1, help="One load or run that takes longer is a hang.")
    ] = _TIMEOUT,
    env: Annotated[str, Option(metavar="NAME", help="Use the framework in this environment.")] = "",
    imports: ImportOption = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where failing inputs go.")] = Path("failing-inputs"),
    json: Annotated[Path | None, Option(metavar="FILE", help="Write the report as JSON.")] = None,
) -> None:
    """Check that a saved model gives the same answers however it is optimised and run."""
    if given and (samples or shape or ranges):
        raise UsageError(
            "--input replaces the generated inputs, so it goes without --samples, --shape or --range."
        )
    counts, imports = _threads(threads or ()), names.split_paths(imports or ())
    if env:
        environments.load(env)
    request = Request(
        model=saved.find(path),
        seed=secrets.randbelow(2**31) if seed is None else seed,
        samples=samples or _SAMPLES,
        hints=Hints(_shapes(shape or ()), dict(map(_range, ranges or ()))),
        given=given or (),
        threads=sorted(set(counts or _thread_counts())),
        predictors=predictors,
        repeats=repeats,
        timeout=timeout,
        out=out,
        env=env,
        imports=tuple(backends.module(name, Path()) for name in imports),
    )
    if json:
        files.check_writable(json)
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder.")
    repeated: dict[str, Sequence[object]] = {
        "--env": [env] if env else [],
        "--import": imports,
        "--threads": counts,
        "--predictors": [predictors] if predictors != _PREDICTORS else [],
        "--timeout": [timeout] if timeout != _TIMEOUT else [],
    }
    flags = [str(word) for flag, values in repeated.items() for value in values for word in (flag, value)]
    console = ModelReport(Screen(), flags)
    report = examine(request, console)
    try:
        if json:
            files.write(json, as_json(report))
    finally:
        console.summarise(report)
    if report.nothing_checked:
        raise FuzzopsError(report.nothing_checked)
    raise typer.Exit(int(bool(report.failures)))
