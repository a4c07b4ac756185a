"""The entry point: joins the commands, and turns an error into one message and an exit status."""

import gc
import io
import os
import signal
import sys
import time
import traceback

BEGAN = time.monotonic()
"""A budget counts from here, ahead of the slow imports."""


def _dispatch() -> None:
    # Imports make little garbage, and what is frozen is not walked again, not even at the exit.
    gc.disable()
    import typer

    from fuzzops.cli import bench, browse, corpus, fuzz, machine, model, ops, run_reports, triage, workloads
    from fuzzops.config import names

    gc.freeze()
    gc.enable()
    app = typer.Typer(
        help="A property-based fuzzer for deep-learning operators.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(machine.options)
    app.command("run", cls=run_reports.RunCommand)(fuzz.run)
    for command in (
        workloads.import_,
        bench.bench,
        model.model,
        corpus.replay,
        browse.list_,
        browse.show,
        browse.report,
        triage.accept,
        triage.link,
        triage.mark_fixed,
        triage.reopen,
        triage.split,
        triage.join,
        triage.shrink,
        ops.ops,
        machine.targets,
    ):
        app.command(command.__name__.rstrip("_").replace("_", "-"))(command)
    app.add_typer(corpus.group, name="corpus")
    app.add_typer(machine.env, name="env")
    app(names.joined_lists(sys.argv[1:]), prog_name="fuzzops", obj=BEGAN)


def _run() -> None:
    from fuzzops.core.errors import INTERRUPTED_STATUS, FuzzopsError

    if not hasattr(os, "fork"):
        print(
            "error: fuzzops forks its workers, which this system cannot do. On Windows, use WSL.",
            file=sys.stderr,
        )
        sys.exit(FuzzopsError.exit_status)
    # These unwind as Ctrl-C does, so that servers and half-built environments are cleaned up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    # The driver's NumPy does no heavy work, and starting its thread pool would only take time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A runner's locale may be ASCII, and findings are not.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _dispatch()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
    except FuzzopsError as error:
        from fuzzops.report.console import Screen

        Screen().problem("error", str(error))
        sys.exit(error.exit_status)
    except Exception:
        # Python's own status for this, 1, would mean a finding.
        traceback.print_exc()
        print("error: this is a bug in fuzzops, not in a framework.", file=sys.stderr)
        sys.exit(FuzzopsError.exit_status)


def main() -> None:
    from fuzzops.core.errors import ENDS_BISECTION, FuzzopsError, UsageError

    try:
        _run()
    except SystemExit as request:
        # Here, and not in the command, which a misspelt option never reaches.
        is_bisecting = any(word.partition("=")[0] == "--bisect" for word in sys.argv)
        if is_bisecting and request.code in (UsageError.exit_status, FuzzopsError.exit_status):
            sys.exit(ENDS_BISECTION)
        raise
