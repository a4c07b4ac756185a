"""`fuzzops run`."""

import signal
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from fuzzops.checks.registry import CHECKS
from fuzzops.cli import run_reports
from fuzzops.cli.flags import (
    BatchOption,
    CorpusOption,
    ImportOption,
    Names,
    OpOption,
    PassOption,
    SanitizeOption,
    WorkloadOption,
)
from fuzzops.config import options, runner
from fuzzops.config.passes import checked_servers
from fuzzops.core.errors import FuzzopsError
from fuzzops.core.limits import PROFILES
from fuzzops.engine.driver import Run
from fuzzops.engine.stats import Summary
from fuzzops.report import files
from fuzzops.report.console import RunReport, Screen


def _replay_flags(given: Mapping[str, Any]) -> list[str]:
    """Those of the run that name code, which an entry never does."""
    named = [("--import", name) for name in given["import"] or ()]
    named += [("--op", name) for name in given["op"] or () if name.endswith(".py")]
    named += [("--pass", name) for name in given["pass"] or () if "::" in name]
    return [word for pair in named for word in pair]


def _checked(flags: Mapping[str, Any], verbose: int) -> options.RunOptions:
    given = options.gathered(flags)
    asked = options.run_options(given | {"values": verbose > 1})
    if asked.workload:
        Screen().read(asked.workload)
    if given.get("sanitize") and not asked.settings.sanitizer:
        Screen().problem("warning", runner.NO_SANITIZER)
    for path in filter(None, (asked.json, asked.junit, asked.html)):
        files.check_writable(path)
    return asked


def _execute(asked: options.RunOptions, report: RunReport, began: float) -> Summary:
    with checked_servers(asked.settings) as servers, closing(report):
        driver = Run(asked.settings, report, began)
        driver.summary.read = asked.workload or driver.summary.read
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup the run goes on.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: driver.interrupt())
        return driver.execute(servers)


def run(
    context: typer.Context,
    budget: Annotated[str | None, Option(metavar="TIME", help="90s, 10m, 1h or 1h30m. Default: 1m.")] = None,
    target: Annotated[
        Names,
        Option(
            metavar="T",
            help="framework[:device][/mode][@env], or a .py file of kernels. Repeatable. Default: all.",
        ),
    ] = None,
    baseline: Annotated[
        Names, Option(metavar="T", help="Report only what is worse than on this target.")
    ] = None,
    imports: ImportOption = None,
    workload: WorkloadOption = None,
    batch: BatchOption = None,
    op: OpOption = None,
    dtype: Annotated[Names, Option(metavar="D", help="Only these dtypes. Repeatable.")] = None,
    check: Annotated[Names, Option(metavar="C", help=f"Only these: {', '.join(CHECKS)}. Repeatable.")] = None,
    accuracy: Annotated[
        Names, Option(metavar="P", help=f"A profile for every target: {', '.join(PROFILES)}. Repeatable.")
    ] = None,
    nodes: Annotated[
        str | None, Option(metavar="N-M", help="Ops in a case. Default: 1 in eager mode, else 1-10.")
    ] = None,
    option: Annotated[
        Names, Option(metavar="NAME=VALUE", help="Fix a switch of a mode. Repeatable. Default: drawn.")
    ] = None,
    passes: PassOption = None,
    seed: Annotated[int | None, Option(metavar="N", help="Default: a new one.")] = None,
    max_cases: Annotated[int | None, Option(metavar="N", help="Stop after this many cases.")] = None,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Default: one for each core, up to 16 a GPU.")
    ] = None,
    size: Annotated[
        str | None, Option("--size", metavar="SIZE", help="large adds millions of elements. Default: small.")
    ] = None,
    sanitize: SanitizeOption = False,
    shard: Annotated[str | None, Option(metavar="I/N", help="Do the I-th of N parts of the work.")] = None,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster, or with local on a new one.")
    ] = None,
    state: Annotated[
        Path | None,
        Option(metavar="FILE", help="Where the search goes on from. Default: one for each corpus."),
    ] = None,
    corpus: CorpusOption = None,
    json: Annotated[Path | None, Option(metavar="FILE", help="Write the summary as JSON.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write the summary as JUnit XML.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write the report as one page.")] = None,
    fail_on: Annotated[
        str | None,
        Option(
            metavar="SEVERITY", help="Exit with 1 only from this severity up: crash, wrong, edge or inexact."
        ),
    ] = None,
    verbose: Annotated[
        int,
        Option("--verbose", "-v", count=True, help="Show every finding and call; twice, the calls' values."),
    ] = 0,
) -> None:
    """Fuzz ops, and store what fails in the corpus."""
    lists = {
        "target": target,
        "baseline": baseline,
        "import": imports,
        "op": op,
        "dtype": dtype,
        "check": check,
        "accuracy": accuracy,
        "option": option,
        "pass": passes,
        "workload": workload,
    }
    paths = {"corpus": corpus, "json": json, "junit": junit, "html": html, "state": state}
    limits = {
        "budget": budget,
        "seed": seed,
        "max-cases": max_cases,
        "jobs": jobs,
        "fail-on": fail_on,
        "nodes": nodes,
        "size": size,
        "batch": batch,
    }
    machines = {"shard": shard, "ray": ray, "sanitize": sanitize or None}
    flags = _replay_flags(lists)
    run_reports.keep_writing()
    with run_reports.even_on_failure(paths):
        asked = _checked({**lists, **paths, **limits, **machines}, verbose)
        report = RunReport(Screen(), flags, bool(verbose))
        summary = _execute(asked, report, context.obj)
    run_reports.write(summary, asked, flags, report.summarise)
    if summary.failure:
        raise FuzzopsError(summary.failure)
    raise typer.Exit(summary.exit_status(asked.fail_on))
