"""`fuzzops import`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fuzzops.cli.flags import BatchOption
from fuzzops.config import options, workloads
from fuzzops.report import workloads as report
from fuzzops.report.console import Screen


def import_(
    paths: Annotated[
        list[Path], Argument(metavar="FILE...", help="Files of any of the formats, or folders.")
    ],
    batch: BatchOption = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show what each call becomes.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Read recordings, ATen logs, and Paddle's configs and traces, and say which of them can be run."""
    given = options.gathered({"workload": paths, "batch": batch})
    workload, bans = workloads.read(given), given.get("disable", ())
    if as_json:
        print(json.dumps(report.import_fields(workload, bans), indent=2))
    else:
        Screen().lines(report.imported(workload, bans, verbose))
    raise typer.Exit(0 if workload.entries else 2)
