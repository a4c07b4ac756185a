"""`fuzzops bench`."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fuzzops.bench.compare import Benchmark, Row, Rules, Subject
from fuzzops.bench.timing import TimingBudget
from fuzzops.cli.flags import BatchOption, CorpusOption, ImportOption, Names, WorkloadOption
from fuzzops.config import names, options, subjects, workloads
from fuzzops.config.names import among
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.engine.settings import Settings
from fuzzops.engine.targets import TargetSet
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.server_pool import ServerPool
from fuzzops.report import files, timings
from fuzzops.report.console import Screen
from fuzzops.report.text import counted
from fuzzops.report.workloads import heading

_DIRECTIONS = {"forward": False, "backward": True}


def _live_targets(server_pool: ServerPool, given: options.Options, screen: Screen) -> list[LiveTarget]:
    """The baseline comes first."""
    targets, baselines = (options.targets(given.get(key, ())) for key in ("target", "baseline"))
    if baselines and (baselines[1:] or not targets):
        raise UsageError("give one baseline, and a --target to be compared with it.")
    target_set = TargetSet(Settings((), 0, Path(), targets), lambda text: screen.problem("warning", text))
    server_pool.launch([*baselines, *target_set.starting])
    old = [
        replace(live_target, is_baseline=True)
        for target in baselines
        for live_target in server_pool.named(target)
    ]
    with closing(target_set):
        return [live_target.for_job(0, 1, False) for live_target in (*old, *target_set.admit(server_pool))]


def _verdict(rows: Sequence[Row], is_held: bool) -> tuple[str, int]:
    own = [row for row in rows if not row.live_target.is_baseline]
    wrong, slower = sum(row.status == "wrong" for row in own), sum(row.is_slower for row in own)
    count, compared = sum(bool(row.timing) for row in own), sum(bool(row.ratio) for row in own)
    if not (wrong or count) or (is_held and not (wrong or compared)):
        cause = next(
            (f"{row.live_target.target}: {row.note}" for row in rows if row.note and not row.timing), ""
        )
        otherwise = (
            "no timing is of the same call and target" if count else "no call is valid and has this pass"
        )
        what = "compared" if count else "timed"
        raise FuzzopsError(f"nothing was {what}: {cause or otherwise}.")
    parts = [counted(count, "timing")]
    if wrong:
        parts.append(f"{wrong:,} wrong")
    if is_held:
        parts += [f"{compared:,} compared", counted(slower, "slowdown")]
    return ", ".join(parts) + ".", int(bool(wrong or slower))


def bench(
    what: Annotated[
        Names,
        Argument(metavar="[PATH|ID]...", help="Files or folders of a workload, or entries of the corpus."),
    ] = None,
    workload: WorkloadOption = None,
    op: Annotated[
        Names,
        Option(metavar="OP", help="Time this op at --shape. With a workload, only these ops. Repeatable."),
    ] = None,
    shape: Annotated[Names, Option(metavar="[NAME=]AxB", help="Of each tensor in turn. Repeatable.")] = None,
    arg: Annotated[
        Names, Option(metavar="NAME=VALUE", help="Another argument of the op. Repeatable.")
    ] = None,
    dtype: Annotated[
        Names, Option(metavar="D", help="Repeatable. Default: float32, or all of a workload.")
    ] = None,
    target: Annotated[Names, Option(metavar="T", help="As for run. Repeatable. Default: all.")] = None,
    baseline: Annotated[str | None, Option(metavar="T", help="Exit with 1 if a target is slower.")] = None,
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Exit with 1 if slower than in this earlier --json.")
    ] = None,
    tolerance: Annotated[float, Option(metavar="SHARE", help="How much slower is still no slowdown.")] = 0.25,
    only: Annotated[str | None, Option(metavar="PASS", help="forward or backward. Default: both.")] = None,
    time: Annotated[str, Option("--time", metavar="TIME", help="For each timing.")] = "0.3s",
    repeat: Annotated[int | None, Option(metavar="N", help="Make exactly so many calls.")] = None,
    batch: BatchOption = None,
    imports: ImportOption = None,
    corpus: CorpusOption = None,
    json: Annotated[Path | None, Option(metavar="FILE", help="Write a line of JSON for each timing.")] = None,
    paddle_fields: Annotated[
        bool, Option("--paddle-fields", help="Add the fields of Paddle's benchmark tool to those lines.")
    ] = False,
) -> None:
    """Check calls, and time them on several targets."""
    ids = [word for word in what or () if re.fullmatch(r"[0-9a-f]+", word) and not Path(word).exists()]
    paths = [*(word for word in what or () if word not in ids), *(workload or ())]
    flags = {
        "target": target,
        "baseline": baseline and [baseline],
        "op": op,
        "import": imports,
        "batch": batch,
    }
    given, screen = options.gathered(flags | {"workload": paths}), Screen()
    dtype = names.dtype_list(dtype or ())
    if against and baseline:
        raise UsageError("give either --against or --baseline.")
    if not tolerance >= 0 or (repeat is not None and repeat < 1):
        raise UsageError("tolerance must be at least 0, and repeat at least 1.")
    if (shape or arg) and not op:
        raise UsageError("--shape and --arg need an --op.")
    saved, hardware = timings.read(against) if against else (None, set())
    directions = tuple(
        _DIRECTIONS[name] for name in among("pass", [only] if only else [*_DIRECTIONS], _DIRECTIONS)
    )
    timing_budget = TimingBudget(options.parse_budget(time), repeat, bool(repeat))
    rules = Rules(timing_budget, tolerance, directions, saved, given.get("disable", ()))
    if json:
        files.check_writable(json)

    def chosen() -> list[Subject]:
        found = subjects.of_findings(ids, options.corpus_path(corpus))
        if op and (shape or arg or "workload" not in given):
            found += [
                subjects.of_op(o, shape or (), d, arg or ())
                for o in given["op"]
                for d in dtype or ["float32"]
            ]
        if paths or ("workload" in given and not found):
            screen.read(read := workloads.read(given))
            found += subjects.of_entries(workloads.narrowed(read, given["op"] if op else (), dtype or ()))
        if not found:
            raise UsageError("name a workload, an entry of the corpus, or an --op with its --shape.")
        return found

    rows: list[Row] = []
    with closing(ServerPool(backends=options.backends_of(given))) as server_pool:
        # A file of kernels may bring the op.
        early = [] if options.kernel_files(given) else chosen()
        live_targets = _live_targets(server_pool, given | ({"baseline": ()} if against else {}), screen)
        if against and not hardware & {live_target.hardware for live_target in live_targets}:
            screen.problem("warning", f"{against} was taken on other hardware: {', '.join(sorted(hardware))}")
        try:
            with closing(Benchmark(live_targets, rules)) as benchmark:
                for subject in early or chosen():
                    rows += (own := list(benchmark.rows(subject)))
                    if own:
                        screen.line(f"\n{heading(subject.entry) if subject.entry else subject.name}")
                        screen.table(
                            timings.HEADER, [timings.cells(e, bool(repeat)) for e in own], timings.NUMBERS
                        )
        finally:
            if json and rows:
                files.write(json, "".join(timings.line(row, paddle_fields) for row in rows))
    summary, status = _verdict(
        rows, bool(against) or any(live_target.is_baseline for live_target in live_targets)
    )
    screen.line(f"\n{summary}", "bold")
    raise typer.Exit(status)
