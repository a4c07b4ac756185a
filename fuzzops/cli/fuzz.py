"""`fuzzops run`."""

import os
import signal
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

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
from fuzzops.engine.driver import Run
from fuzzops.engine.events import Summary
from fuzzops.errors import FuzzopsError
from fuzzops.finding import CHECKS
from fuzzops.report import files, markdown, page
from fuzzops.report.console import RunReport, Screen


def _write_files(summary: Summary, asked: options.RunOptions, flags: Sequence[str]) -> None:
    document = files.as_json(summary)
    if asked.json:
        files.write(asked.json, document)
    if asked.junit:
        files.write(asked.junit, files.as_junit(summary, asked.fail_on))
    if asked.html:
        items = [page.Item(each.shown, each.folder) for each in summary.findings.values()]
        files.write(asked.html, page.page(items, [page.parsed_run(document)], summary.corpus, flags))
    # Nobody has asked for the last two, so a failure to write them does not fail the run.
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            files.write(Path(path), markdown.job_summary(summary), "a")
        except FuzzopsError as error:
            Screen().problem("warning", str(error))
    with suppress(FuzzopsError):
        files.check_writable(last := runner.last_run(summary.corpus))
        files.write(last, document)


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
    given = options.gathered({**lists, **paths, **limits, **machines})
    asked = options.run_options(given | {"values": verbose > 1})
    if asked.workload:
        Screen().read(asked.workload)
    if given.get("sanitize") and not asked.settings.sanitizer:
        Screen().problem("warning", runner.NO_SANITIZER)
    for path in filter(None, (asked.json, asked.junit, asked.html)):
        files.check_writable(path)
    named = [("--import", name) for name in imports or ()] + [
        ("--op", n) for n in op or () if n.endswith(".py")
    ]
    named += [("--pass", name) for name in passes or () if "::" in name]
    flags = [word for pair in named for word in pair]
    with (
        checked_servers(asked.settings) as servers,
        closing(RunReport(Screen(), flags, bool(verbose))) as report,
    ):
        driver = Run(asked.settings, report, context.obj)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: driver.interrupt())
        summary = driver.execute(servers)
    # The files come first: they must not depend on anyone still reading the output.
    try:
        _write_files(summary, asked, flags)
    finally:
        report.summarise(summary)
    if summary.failure:
        raise FuzzopsError(summary.failure)
    raise typer.Exit(int(any(each.fails(asked.fail_on) for each in summary.findings.values())))
