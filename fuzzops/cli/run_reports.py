"""The reports of `fuzzops run`, which are written however it ends."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from fuzzops.config import options, project, runner
from fuzzops.core.errors import INTERRUPTED_STATUS, FuzzopsError, UsageError
from fuzzops.core.finding import SEVERITIES
from fuzzops.corpus.store import DEFAULT_CORPUS
from fuzzops.engine.events import InternalError
from fuzzops.engine.stats import Summary
from fuzzops.report import files, markdown, page, saved_runs
from fuzzops.report.console import Screen
from fuzzops.report.page_data import items_of_run

_KINDS = ("html", "junit", "json")
"""The JSON comes last, so that it tells of a report that could not be written."""


class _Unfailing(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data) or 0
        except OSError:
            return len(data)


def keep_writing() -> None:
    """From now on, a closed pipe or terminal loses what is printed, and no more."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        with suppress(AttributeError, OSError):
            raw = _Unfailing(stream.fileno(), "w", closefd=False)
            setattr(sys, name, io.TextIOWrapper(raw, stream.encoding, stream.errors, write_through=True))


@contextmanager
def _noted(summary: Summary, what: str) -> Iterator[None]:
    """One report that fails costs no other."""
    try:
        yield
    except FuzzopsError as error:
        summary.failure = summary.failure or str(error)
    except Exception as error:
        summary.errors[what, ""] = problem = InternalError.of(what, error)
        summary.failure = summary.failure or f"{problem.label}, in {what}: {problem.cause}"


def _content(kind: str, summary: Summary, status: int, fail_on: str, flags: Sequence[str]) -> str:
    if kind == "junit":
        return files.as_junit(summary, fail_on)
    document = files.as_json(summary, status)
    if kind == "json":
        return document
    return page.page(items_of_run(summary), [saved_runs.parsed_run(document)], summary.corpus, flags)


def _add_to_job_summary(summary: Summary) -> None:
    """Nobody has asked for it, so a failure to write it does not fail the run."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            files.write(Path(path), markdown.job_summary(summary), "a")
        except FuzzopsError as error:
            Screen().problem("warning", str(error))


def write(
    summary: Summary, asked: options.RunOptions, flags: Sequence[str], show: Callable[[Summary], None]
) -> None:
    """The files come first, since a reader of the output may be slow."""

    def write_files(kinds: Sequence[str]) -> None:
        for kind in kinds:
            if path := getattr(asked, kind):
                with _noted(summary, f"the {kind} report"):
                    status = summary.exit_status(asked.fail_on)
                    files.write(path, _content(kind, summary, status, asked.fail_on, flags))

    write_files(_KINDS)
    with _noted(summary, "the job summary"), suppress(FuzzopsError):
        _add_to_job_summary(summary)
        files.check_writable(last := runner.last_run(summary.corpus))
        files.write(last, files.as_json(summary, summary.exit_status(asked.fail_on)))
    problem = summary.problem
    with _noted(summary, "the summary"):
        show(summary)
    if summary.problem != problem:
        write_files(("junit", "json"))


def _write_failure(paths: Mapping[str, Path | None], problem: str, status: int) -> None:
    """For a run that has not started. An earlier night's report must not stand in its place."""
    configured: Mapping[str, Any] = {}
    with suppress(FuzzopsError):
        configured = project.configured()
    summary = Summary(0, None, [], paths.get("corpus") or DEFAULT_CORPUS, failure=problem)
    summary.interrupted = status == INTERRUPTED_STATUS
    for kind in _KINDS:
        if path := paths.get(kind) or configured.get(kind):
            with suppress(FuzzopsError):
                files.check_writable(path)
                files.write(path, _content(kind, summary, status, SEVERITIES[-1], ()))
    _add_to_job_summary(summary)


@contextmanager
def even_on_failure(paths: Mapping[str, Path | None]) -> Iterator[None]:
    try:
        yield
    except FuzzopsError as error:
        _write_failure(paths, str(error), error.exit_status)
        raise
    except KeyboardInterrupt:
        _write_failure(paths, "it was interrupted before it had started", INTERRUPTED_STATUS)
        raise
    except Exception as error:
        _write_failure(
            paths, f"bug in fuzzops: {InternalError.of('', error).cause}", FuzzopsError.exit_status
        )
        raise


class RunCommand(TyperCommand):
    """Writes the reports even for a command line that cannot be parsed."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if getattr(error, "exit_code", 0) == UsageError.exit_status:
                parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
                for kind in _KINDS:
                    parser.add_argument(f"--{kind}", type=Path, nargs="?")
                message = getattr(error, "format_message", error.__str__)()
                _write_failure(vars(parser.parse_known_args(words)[0]), message, UsageError.exit_status)
            raise
