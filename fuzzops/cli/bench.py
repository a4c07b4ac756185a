"""`fuzzops bench`."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from fuzzops.bench.compare import Contest, Row, Rules, Subject
from fuzzops.bench.timing import Pace
from fuzzops.cli.flags import BatchOption, CorpusOption, ImportOption, Names, WorkloadOption
from fuzzops.config import names, options, subjects, workloads
from fuzzops.config.names import among
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.engine.settings import Settings
from fuzzops.engine.targets import Roster
from fuzzops.execute.live_target import Station
from fuzzops.execute.server_pool import Fleet
from fuzzops.report import files, timings
from fuzzops.report.console import Screen
from fuzzops.report.text import counted

_DIRECTIONS = {"forward": False, "backward": True}


def _stations(fleet: Fleet, given: options.Options, screen: Screen) -> list[Station]:
    """The baseline comes first."""
    targets, baselines = (options.targets(given.get(key, ())) for key in ("target", "baseline"))
    if baselines and (baselines[1:] or not targets):
        raise UsageError("give one baseline, and a --target to be compared with it.")
    roster = Roster(Settings((), 0, Path(), targets), lambda text: screen.problem("warning", text))
    fleet.launch([*baselines, *roster.starting])
    old = [replace(each, is_baseline=True) for target in baselines for each in fleet.named(target)]
    with closing(roster):
        return [each.seated(0, 1, False) for each in (*old, *roster.admit(fleet))]


def _verdict(rows: Sequence[Row], is_held: bool) -> tuple[str, int]:
    own = [each for each in rows if not each.station.is_baseline]
    wrong, slower = sum(each.status == "wrong" for each in own), sum(each.is_slower for each in own)
    count, compared = sum(bool(each.timing) for each in own), sum(bool(each.ratio) for each in own)
    if not (wrong or count) or (is_held and not (wrong or compared)):
        cause = next(
            (f"{each.station.target}: {each.note}" for each in rows if each.note and not each.timing), ""
        )
        cause = cause or "no call is valid and has this pass" * (not count)
        what = "compared" if count else "timed"
        raise FuzzopsError(f"nothing was {what}: {cause or 'no timing is of the same call and target'}.")
    parts = [counted(count, "timing"), *[f"{wrong:,} wrong"] * bool(wrong)]
    parts += [f"{compared:,} compared", counted(slower, "slowdown")] * is_held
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
    ids = [each for each in what or () if re.fullmatch(r"[0-9a-f]+", each) and not Path(each).exists()]
    paths = [*(each for each in what or () if each not in ids), *(workload or ())]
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
        _DIRECTIONS[each] for each in among("pass", [only] if only else [*_DIRECTIONS], _DIRECTIONS)
    )
    pace = Pace(options.parse_budget(time), repeat, bool(repeat))
    rules = Rules(pace, tolerance, directions, saved, given.get("disable", ()))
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
    with closing(Fleet(backends=options.backends_of(given))) as fleet:
        # A file of kernels may bring the op.
        early = [] if options.kernel_files(given) else chosen()
        stations = _stations(fleet, given | ({"baseline": ()} if against else {}), screen)
        if against and not hardware & {each.hardware for each in stations}:
            screen.problem("warning", f"{against} was taken on other hardware: {', '.join(sorted(hardware))}")
        try:
            with closing(Contest(stations, rules)) as contest:
                for subject in early or chosen():
                    rows += (own := list(contest.rows(subject)))
                    if own:
                        screen.line(f"\n{f'{subject.entry.place}  ' if subject.entry else ''}{subject.name}")
                        screen.table(
                            timings.HEADER, [timings.cells(e, bool(repeat)) for e in own], timings.NUMBERS
                        )
        finally:
            if json and rows:
                files.write(json, "".join(timings.line(each, paddle_fields) for each in rows))
    summary, status = _verdict(rows, bool(against) or any(each.is_baseline for each in stations))
    screen.line(f"\n{summary}", "bold")
    raise typer.Exit(status)
