"""Replays stored findings. The `replay` command and the pytest plugin both use this."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Literal

from fuzzops.checks import symptoms
from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.backend import Backend
from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError, Unavailable
from fuzzops.core.finding import ALONE, CHECKS, UNCONFIRMED, Finding
from fuzzops.core.probes import DETERMINISM, HUGE, INVALID
from fuzzops.core.target import Target
from fuzzops.corpus.kernel_files import rehomed
from fuzzops.execute.baseline import refusal_as_failure
from fuzzops.execute.devices import Absent
from fuzzops.execute.executor import Examiner
from fuzzops.execute.live_target import Station
from fuzzops.execute.mode_blame import restaged
from fuzzops.execute.self_test import SelfTests
from fuzzops.execute.server_pool import Fleet
from fuzzops.triage import sequences
from fuzzops.triage.evidence import expected_and_actual
from fuzzops.triage.sanitizer import report

Status = Literal["reproduced", "passed", "gone", "regressed", "new", "skipped"]
"""`gone`: an open entry that passes here. `new`: a failure that is not the one recorded."""


@dataclass(frozen=True)
class Replayed:
    finding: Finding
    target: Target
    status: Status
    detail: str = ""
    sanitizer: str = ""
    station: Station | None = None
    result: Result | None = None
    """Both unless it could not be run."""


def places(finding: Finding, stations: Sequence[Station]) -> list[Station]:
    """Those of the requested `stations` on which an entry is run.

    A kernel gets the entries of its op, but not those of another kernel that was requested too.
    """
    own = rehomed(finding, [station.target for station in stations]).identity.complaint.target
    has_own = any(each.kernel and each.target.kind == own for each in stations)
    return [
        each
        for each in stations
        if not each.kernel
        or (
            {each.kernel.op} == {call.op for call in finding.case.calls}
            and (each.target.kind == own or not has_own)
        )
    ]


class Replayer:
    def __init__(
        self, backends: Sequence[Backend] = (), named: Sequence[Target] = (), sanitizer: str = ""
    ) -> None:
        """No file of kernels is imported unless it is `named`, or is asked for by `stations`."""
        self._fleet, self._named, self._sanitizer = Fleet(backends=backends), named, sanitizer
        self._stations: dict[Target, list[Station]] = {}
        self._self_tests = SelfTests()
        self._examiners: dict[tuple[Target, ...], Examiner] = {}

    def launch(self, targets: Iterable[Target]) -> None:
        self._fleet.launch(targets)

    def stations(self, target: Target) -> list[Station]:
        if target not in self._stations:
            self._stations[target] = self._fleet.named(target)
        return self._stations[target]

    def load_named(self) -> None:
        """A file of kernels may bring ops, without which its entries cannot be checked as they are read."""
        for each in self._named:
            with suppress(Absent):
                self.stations(each)

    def own_station(self, finding: Finding) -> Station:
        """Where it was found; or, as the environment and device number are that machine's, the same kind."""
        target = rehomed(finding, self._named).target
        if not target.file:
            try:
                return self.stations(target)[0]
            except Unavailable:
                return self.stations(target.kind)[0]
        files = [each for each in self._named if each.kind.file == target.kind.file]
        if not files:
            raise Unavailable(
                f"an entry does not import its kernel. Name the file with --target {target.file}"
            )
        try:
            stations = [station for each in files for station in self.stations(each)]
        except Absent:
            raise
        except Unavailable as error:
            # A file that was named and is broken must not pass for one that is not here.
            raise FuzzopsError(str(error)) from None
        for station in stations:
            if station.target.kind == target.kind:
                return station
        raise Unavailable(f"{files[0]} does not offer {target.kind} here")

    def _examiner(self, station: Station, case: Case) -> Examiner:
        stations, op = {station.target: station}, case.op
        if not catalogue.op_of(case).reference:
            # In the order of a run, in which the first of two that differ is the measure.
            started = (each for listed in self._stations.values() for each in listed)
            stations = {each.target: each for each in started if op in each.adapter.spellings} | stations
        if (key := tuple(stations)) not in self._examiners:
            self._examiners[key] = Examiner(list(stations.values()), CHECKS)
        return self._examiners[key]

    def replay(self, finding: Finding, station: Station | None = None) -> Replayed:
        finding = rehomed(finding, [*self._named, *self._stations])
        try:
            station = station or self.own_station(finding)
        except Unavailable as error:
            return Replayed(finding, finding.target, "skipped", str(error))
        if not catalogue.has(finding.case):
            cause = f"no installed package has the op {finding.op}. Name its file with --op"
            return Replayed(finding, station.target, "skipped", cause)
        station = self._self_tests.proven(station)
        examiner = self._examiner(station, finding.case)
        if (
            finding.check == "differential"
            and not catalogue.op_of(finding.case).reference
            and len(examiner.crews) < 2
        ):
            return Replayed(
                finding, station.target, "skipped", f"{finding.op} needs a second target to compare with"
            )
        # A worker that takes seconds to start is kept until it is lost.
        fresh = examiner.crews[station.target].worker(finding.op).is_cheap
        case, sequence = restaged(finding.case, station), finding.sequence
        if sequence == ALONE or station.adapter.gap(case):
            result = examiner.examine(case, station.target, fresh=fresh, patience=1.5)
        else:
            before, after = (
                tuple(restaged(call, station) for call in calls if catalogue.has(call))
                for calls in (sequence.before, sequence.after)
            )
            sequence = replace(sequence, before=before, after=after)
            result = sequences.run(examiner, case, station.target, sequence, finding.identity.complaint)[0]
        status, detail = _judged(finding, result, station, examiner)
        said = "" if status == "skipped" else report(self._sanitizer, station, result.case)
        return Replayed(finding, station.target, status, detail, said, station, result)

    def close(self) -> None:
        with closing(self._fleet), closing(self._self_tests):
            for examiner in self._examiners.values():
                examiner.close()


def reads_stray_memory(finding: Finding) -> bool:
    """What such a bug leads to depends on what lies there, so any failure is taken for it."""
    stray = finding.identity.complaint.symptom == symptoms.STRAY_ACCESS or finding.evidence == UNCONFIRMED
    return stray or finding.case.probe == DETERMINISM or finding.case.probe.startswith(INVALID)


def _judged(finding: Finding, result: Result, station: Station, examiner: Examiner) -> tuple[Status, str]:
    own = station.target.kind == finding.identity.complaint.target
    must_pass = finding.must_pass(station.version) or not own
    # Against a baseline, a kernel that a build has lost is a finding.
    if (lost := refusal_as_failure(result)).complaint == finding.identity.complaint:
        result = lost
    if result.verdict.status == "unsupported":
        return "skipped", f"{station.target} does not support the case: {result.verdict.reason}"
    if result.plainer and result.plainer.verdict.failure:
        return "skipped", f"{result.plainer.target} {result.plainer.failure.symptom}, and so does this mode"
    if finding.case.probe == HUGE and not (result.outcome.other or result.verdict.failure):
        return "skipped", f"{station.target} has no room or no way to hold 2^31 elements"
    if not result.verdict.failure:
        stale = ", so its acceptance matches nothing" * (finding.state == "accepted")
        gone = f"it passes on {station.target} {station.version}{stale}"
        return ("passed", "") if must_pass else ("gone", gone)
    expected, actual = expected_and_actual(result, examiner.expectation(result))
    detail = f"{finding.op} {result.failure.symptom.removesuffix(':')}: expected {expected}, got {actual}"
    if not own or not (
        finding.identity.complaint.symptom == result.failure.symptom or reads_stray_memory(finding)
    ):
        return "new", detail
    return (
        ("regressed", f"fixed in {finding.fixed_in}, but {detail}") if must_pass else ("reproduced", detail)
    )
