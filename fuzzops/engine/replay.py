"""Replays stored findings. The `replay` command and the pytest plugin both use this."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from fuzzops import catalogue
from fuzzops.engine.evidence import expected_and_actual
from fuzzops.engine.examiner import Examiner, Result
from fuzzops.finding import CHECKS, Finding
from fuzzops.oracles import symptoms
from fuzzops.oracles.expectation import Expectation
from fuzzops.probes import DETERMINISM, INVALID
from fuzzops.target import Target
from fuzzops.workers.client import Station
from fuzzops.workers.fleet import Fleet, Unavailable

Status = Literal["reproduced", "passed", "gone", "regressed", "new", "skipped"]
"""`gone`: an open entry that passes here. `new`: a failure that is not the one recorded."""


@dataclass(frozen=True)
class Replayed:
    finding: Finding
    target: Target
    status: Status
    detail: str = ""


class Replayer:
    def __init__(self) -> None:
        self._fleet = Fleet()
        self._examiners: dict[Target, Examiner] = {}

    def launch(self, targets: Iterable[Target]) -> None:
        self._fleet.launch(targets)

    def station(self, target: Target) -> Station:
        return self._fleet.station(target)

    def _own_station(self, finding: Finding) -> Station:
        """Where it was found; or, as the environment and device number are that machine's, the same kind."""
        try:
            return self.station(finding.target)
        except Unavailable:
            return self.station(finding.target.kind)

    def replay(self, finding: Finding, target: Target | None = None) -> Replayed:
        if finding.op not in catalogue.ops():
            return Replayed(
                finding, finding.target, "skipped", f"no installed package has the op {finding.op}"
            )
        try:
            station = self.station(target) if target else self._own_station(finding)
        except Unavailable as error:
            return Replayed(finding, target or finding.target, "skipped", str(error))
        if station.target not in self._examiners:
            self._examiners[station.target] = Examiner([station], CHECKS)
        examiner = self._examiners[station.target]
        # A worker that is no fork takes seconds to start, so it is kept until it is lost.
        fresh = examiner.crews[station.target].worker(finding.op).fork
        result = examiner.examine(finding.case, station.target, fresh=fresh, patience=1.5)
        return Replayed(finding, station.target, *_judged(finding, result, station))

    def close(self) -> None:
        with closing(self._fleet):
            for examiner in self._examiners.values():
                examiner.close()


def _reads_stray_memory(finding: Finding) -> bool:
    """What such a bug leads to depends on what lies there, so any failure is taken for it."""
    stray = finding.identity.complaint.symptom == symptoms.STRAY_ACCESS
    return stray or finding.case.probe == DETERMINISM or finding.case.probe.startswith(INVALID)


def _judged(finding: Finding, result: Result, station: Station) -> tuple[Status, str]:
    own = station.target.kind == finding.identity.complaint.target
    must_pass = finding.must_pass(station.version) or not own
    if result.verdict.status == "unsupported":
        return "skipped", f"{station.target} does not support the case: {result.verdict.reason}"
    if not result.verdict.failure:
        return ("passed", "") if must_pass else ("gone", f"it passes on {station.target} {station.version}")
    expected, actual = expected_and_actual(
        result, Expectation(finding.case, station.adapter.meaning(finding.case))
    )
    detail = f"{finding.op} {result.failure.symptom}: expected {expected}, got {actual}"
    if not own or not (
        finding.identity.complaint.symptom == result.failure.symptom or _reads_stray_memory(finding)
    ):
        return "new", detail
    return (
        ("regressed", f"fixed in {finding.fixed_in}, but {detail}") if must_pass else ("reproduced", detail)
    )
