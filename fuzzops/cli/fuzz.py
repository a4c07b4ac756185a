"""`fuzzops run`."""

import signal
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from fuzzops.cli import config
from fuzzops.cli.corpus import CorpusOption
from fuzzops.engine.driver import Run
from fuzzops.errors import FuzzopsError
from fuzzops.finding import CHECKS
from fuzzops.report import files
from fuzzops.report.console import RunReport, Screen

Names = list[str] | None


def run(
    context: typer.Context,
    budget: Annotated[str | None, Option(metavar="TIME", help="90s, 10m, 1h or 1h30m. Default: 1m.")] = None,
    target: Annotated[
        Names,
        Option(metavar="T", help="framework[:device][@env]. Repeatable. Default: all that are installed."),
    ] = None,
    op: Annotated[Names, Option(metavar="GLOB", help="Only these ops. Repeatable.")] = None,
    dtype: Annotated[Names, Option(metavar="D", help="Only these dtypes. Repeatable.")] = None,
    check: Annotated[Names, Option(metavar="C", help=f"Only these: {', '.join(CHECKS)}. Repeatable.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Default: a new one.")] = None,
    max_cases: Annotated[int | None, Option(metavar="N", help="Stop after this many cases.")] = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Default: one for each core, up to 16.")] = None,
    corpus: CorpusOption = None,
    json: Annotated[Path | None, Option(metavar="FILE", help="Write the summary as JSON.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write the summary as JUnit XML.")] = None,
    fail_on: Annotated[
        str | None,
        Option(
            metavar="SEVERITY", help="Exit with 1 only from this severity up: crash, wrong, edge or inexact."
        ),
    ] = None,
) -> None:
    """Fuzz ops, and store what fails in the corpus."""
    lists = {"target": target, "op": op, "dtype": dtype, "check": check}
    paths = {"corpus": corpus, "json": json, "junit": junit}
    limits = {"budget": budget, "seed": seed, "max-cases": max_cases, "jobs": jobs, "fail-on": fail_on}
    options = config.run_options({**lists, **paths, **limits})
    for path in filter(None, (options.json, options.junit)):
        files.check_writable(path)
    with closing(RunReport(Screen())) as report:
        driver = Run(options.settings, report, context.obj)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: driver.interrupt())
        summary = driver.execute()
    # The files come first: they must not depend on anyone still reading the output.
    try:
        if options.json:
            files.write(options.json, files.as_json(summary))
        if options.junit:
            files.write(options.junit, files.as_junit(summary, options.fail_on))
    finally:
        report.summarise(summary)
    if summary.failure:
        raise FuzzopsError(summary.failure)
    raise typer.Exit(int(any(each.fails(options.fail_on) for each in summary.findings.values())))
