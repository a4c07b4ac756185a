"""One bug is one item: on the console, in the job summary and in the JSON report."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.core.finding import Counted
from fuzzops.corpus import entry_format, shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import grouped
from fuzzops.engine.events import Reported
from fuzzops.engine.stats import Summary
from fuzzops.report import files, groups, markdown
from fuzzops.report.console import RunReport, Screen

LISTED = entry_format.read(*shipped.corpus().files(["cc4a19fe893a"]))
LISTED = replace(LISTED, cause="", group="", fingerprints=frozenset(), counted=())


def unseen(name, **fields):
    signature = LISTED.identity.signature._replace(symptom="raises ValueError: never seen")
    return replace(LISTED, id=name, identity=replace(LISTED.identity, signature=signature), **fields)


def reported(finding, status="new"):
    return Reported(finding, finding.target, status, Path(), 0.0, 0.0)


def summary_of(*met, others=()):
    summary = Summary(1, None, [], Path("corpus"), findings={report.finding.id: report for report in met})
    summary.groups = grouped(map(Heading.of, [*(report.finding for report in met), *others]))
    return summary


@pytest.fixture
def printed(capsys):
    def summarised(summary):
        RunReport(Screen()).summarise(summary)
        return capsys.readouterr().out

    return summarised


def test_a_group_is_announced_once_and_again_only_for_a_worse_member(capsys):
    report = RunReport(Screen())
    for name, severity in zip("abcd", ("wrong", "edge", "crash", "crash"), strict=True):
        report(reported(unseen(name, group="a", severity=severity)))
    report(reported(unseen("e"), "known"))
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:3] for line in lines] == [["new", "wrong", "a"], ["new", "crash", "c"]]
    assert lines[1].endswith("[in group a]")


@pytest.mark.parametrize("more", [0, 30])
def test_what_nobody_has_seen_stands_apart_from_the_list_of_known_bugs(printed, more):
    news = (reported(unseen(f"new{number}")) for number in range(1 + more))
    met = reported(LISTED), reported(unseen("member", group=LISTED.id)), reported(unseen("back"), "regressed")
    summary = summary_of(*met, *news)
    for report in (printed(summary), markdown.job_summary(summary)):
        order = groups.REGRESSED, "back", groups.UNSEEN, "new0", groups.LISTED, LISTED.id
        places = [report.index(words, report.index(groups.REGRESSED)) for words in order]
        assert places == sorted(places)
        assert f"{3 + more} groups ({2 + more} new, 1 regressed)" in report


def test_a_green_night_is_short(printed):
    summary = summary_of(*(reported(unseen(f"old{number}"), "known") for number in range(100)))
    for report in (printed(summary), markdown.job_summary(summary)):
        assert "Met again: 100 groups" in report
        assert len(report.splitlines()) < 12


def test_a_group_has_its_most_urgent_status_and_the_members_that_the_run_did_not_meet():
    tanh = Counted("t", "tanh", "paddle", "forward", "", None, "wrong", "", "float16", "")
    first = unseen("a", counted=(tanh,))
    met = reported(unseen("b", group="a", why="Alike."), "known"), reported(unseen("c", group="b"))
    summary = summary_of(*met, others=[first])
    summary.findings["unstored"] = reported(unseen("unstored"), "known")
    document = json.loads(files.as_json(summary, 1))
    assert [(finding["id"], finding["group"]) for finding in document["findings"]] == [
        ("c", "a"),
        ("b", "a"),
        ("unstored", "unstored"),
    ]
    group, alone = document["groups"]
    assert (group["id"], group["status"], group["why"], group["size"]) == ("a", "new", "Alike.", 4)
    assert (group["ops"], group["stored"]) == (["log_softmax", "tanh"], ["a", "b", "c"])
    assert alone["why"]
