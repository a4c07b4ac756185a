"""Timings as a table, and as JSON lines that can be read back."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from fuzzops.bench.compare import Row, Saved
from fuzzops.bench.timing import Timing
from fuzzops.core import documents
from fuzzops.core.case import Case
from fuzzops.core.errors import UsageError
from fuzzops.worker.timer import WARM_UP_CALLS
from fuzzops.workloads.api_call import Blank
from fuzzops.workloads.plan import Plan
from fuzzops.workloads.reading import text_of

FORMAT = 1
# Its name in the stored lines.
_CALIBRATION = "yardstick"
HEADER = ("target", "pass", "median", "spread", "device", "host", "calls", "ratio", "")
NUMBERS = range(2, 8)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    unit, scale = next(unit for unit in (("s", 1.0), ("ms", 1e-3), ("us", 0.0)) if seconds >= unit[1])
    return f"{seconds / (scale or 1e-6):.3g} {unit}".replace("1e+03", "1000")


def cells(row: Row, budget_is_binding: bool) -> tuple[str, ...]:
    timing, entry = row.timing, row.subject.entry
    remarks = ["SLOWER"] if row.is_slower else []
    if row.status != "passed":
        remarks.append(row.status)
    if row.note:
        remarks.append(row.note)
    target = row.live_target.target
    names = (
        f"{target} (baseline)" if row.live_target.is_baseline else str(target),
        "with backward" if row.backward else "forward",
    )
    if not timing:
        return (*names, *"-" * len(NUMBERS), ": ".join(remarks))
    if entry and entry.repeat and timing.calls < entry.repeat and not budget_is_binding:
        remarks.append(f"no time for repeat {entry.repeat:,}")
    times = _time(timing.median), f"{timing.spread:.0%}", _time(timing.device), _time(timing.host)
    return (*names, *times, f"{timing.calls:,}", f"{row.ratio:.2f}" if row.ratio else "-", ": ".join(remarks))


def _ms(seconds: float | None) -> float | None:
    return seconds and float(f"{seconds * 1e3:.6g}")


def _parameters(call: Plan | Case) -> str:
    args = (
        {}
        if isinstance(call, Case) and call.is_graph
        else (Plan.of(call) if isinstance(call, Case) else call).args
    )
    return "".join(
        f"{name} (Variable) - dtype: {value.dtype}, shape: {list(value.shape)}\n"
        if isinstance(value, Blank)
        else f"{name} ({type(value).__name__}): {value}\n"
        for name, value in args.items()
    )


def _paddles(row: Row) -> dict[str, Any]:
    """That tool's `wall_time` is what feeding the inputs takes, and here they stay on the device."""
    entry, timing = row.subject.entry, row.timing
    fields = {
        "framework": "pytorch" if row.live_target.framework == "torch" else row.live_target.framework,
        "name": entry.api.rpartition(".")[2] if entry else row.subject.call.op,
        "device": "GPU" if row.live_target.is_on_gpu else row.live_target.target.device.upper(),
        "consistent": row.status == "passed",
        "num_outputs": row.outputs,
        "diff": row.difference and min(row.difference, 1e308),
        "parameters": _parameters(row.subject.call),
    }
    if not timing:
        return fields
    laps = {"repeat": timing.calls, "begin": WARM_UP_CALLS, "end": WARM_UP_CALLS + timing.calls}
    total = _ms(timing.median)
    times = {
        "total": total,
        "wall_time": 0,
        "total_include_wall_time": total,
        "gpu_time": _ms(timing.device) or 0,
    }
    return fields | {"speed": laps | times}


def line(row: Row, with_paddles: bool) -> str:
    entry, timing, live_target = row.subject.entry, row.timing, row.live_target
    fields: dict[str, Any] = {
        "format": FORMAT,
        "call": row.subject.name,
        "op": row.subject.call.op,
        "file": entry and entry.place.file,
        "line": entry and entry.place.line,
        "count": entry and entry.times,
        "modules": entry.modules if entry else (),
        "target": str(live_target.target),
        "version": live_target.version,
        "hardware": live_target.hardware,
        "baseline": live_target.is_baseline,
        "backward": row.backward,
        "status": row.status,
        "note": row.note or None,
        "ratio": row.ratio and round(row.ratio, 4),
        "slower": row.is_slower,
    }
    if timing:
        times = {name: getattr(timing, name) for name in ("median", "least", "device", "host")}
        times[_CALIBRATION] = timing.calibration
        fields |= {"calls": timing.calls, **{f"{name}_ms": _ms(time) for name, time in times.items()}}
        fields |= {"quartiles_ms": list(map(_ms, timing.quartiles)), "spread": round(timing.spread, 4)}
    return json.dumps(fields | (_paddles(row) if with_paddles else {})) + "\n"


_Milliseconds = Annotated[float, Meta(gt=1e-13, le=sys.float_info.max, description="a time above zero")]


class _LineFields(Struct):
    call: str
    target: str
    backward: bool
    hardware: str | None = None


class _TimingFields(Struct):
    """The further fields of a line whose call was timed."""

    median_ms: _Milliseconds
    least_ms: _Milliseconds
    quartiles_ms: Annotated[tuple[_Milliseconds, _Milliseconds], Meta(description="two times above zero")]
    calibration_ms: _Milliseconds = field(name=f"{_CALIBRATION}_ms")


def _saved(line: str) -> tuple[_LineFields, Timing | None]:
    document = documents.parse_json(line)
    documents.check_format(document, FORMAT)
    fields = documents.convert(document, _LineFields)
    if "median_ms" not in document:
        return fields, None
    times = documents.convert(document, _TimingFields)
    median, low, high, least, calibration = (
        milliseconds / 1e3
        for milliseconds in (times.median_ms, *times.quartiles_ms, times.least_ms, times.calibration_ms)
    )
    return fields, Timing(median, (low, high), least, 0, calibration)


def read(path: Path) -> tuple[dict[Saved, Timing], set[str]]:
    """The timings of an earlier `--json`, and the hardware that they were taken on."""
    found, hardware = dict[Saved, Timing](), set[str]()
    lines = text_of(path).split("\n")
    for number, line in ((n, line) for n, line in enumerate(lines, 1) if line.strip()):
        try:
            fields, timing = _saved(line)
        except documents.Damaged as error:
            problem = f"{path}:{number} is not a line that `fuzzops bench --json` writes: {error}."
            raise UsageError(problem) from None
        if timing:
            found[Saved(fields.call, fields.target, fields.backward)] = timing
        hardware.add(str(fields.hardware))
    if not found:
        raise UsageError(f"{path} holds no timing.")
    return found, hardware
