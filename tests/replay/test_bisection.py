import os
import py_compile
import shutil
import subprocess
import sys

import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.replay.bisection import Answer, answer_of, overall
from fuzzops.replay.replay import Replayed

KERNEL = """
@kernel(like="neg", dtypes="float32")
def neg(x):
    return {}
"""
RIGHT, WRONG = "-x * 1", "-x * 2"


@pytest.mark.parametrize(
    ("status", "now", "answer"),
    [
        ("reproduced", {}, Answer.THERE),
        ("regressed", {}, Answer.THERE),
        ("new", {"symptom": "hangs", "fault": "hang"}, Answer.UNKNOWN),
        # Only for a bug that reads stray memory is another symptom `reproduced`.
        ("reproduced", {"symptom": "dies with SIGFPE", "fault": "death"}, Answer.THERE),
        ("reproduced", {"symptom": "raises NameError", "fault": "exception"}, Answer.UNKNOWN),
    ],
)
def test_a_failure_counts_only_as_the_bug_itself(failing, finding_of, status, now, answer):
    finding = finding_of(failing())
    assert answer_of(Replayed(finding, finding.target, status, result=failing(**now))) is answer


@pytest.mark.parametrize(
    ("status", "verdict", "raised", "answer"),
    [
        ("gone", PASSED, "", Answer.GONE),
        ("passed", PASSED, "ValueError: no such axis", Answer.GONE),
        ("gone", PASSED, "NameError: name 'y' is not defined", Answer.UNKNOWN),
        ("gone", INCONCLUSIVE, "", Answer.UNKNOWN),
        ("skipped", PASSED, "", Answer.UNKNOWN),
    ],
)
def test_a_commit_is_good_only_if_the_case_has_passed(failing, finding_of, status, verdict, raised, answer):
    finding = finding_of(failing())
    outcome = Outcome(fault=Fault("exception", "forward", raised) if raised else None)
    result = Result(finding.case, finding.target, outcome, verdict)
    assert answer_of(Replayed(finding, finding.target, status, result=result)) is answer


def test_any_bug_makes_a_commit_bad():
    assert (overall(Answer), overall([Answer.GONE, Answer.UNKNOWN])) == (Answer.THERE, Answer.UNKNOWN)


@pytest.mark.parametrize("words", ["--no-such-option", "0123 --corpus nowhere"])
def test_a_wrong_command_ends_the_bisection(project, words):
    assert project("replay", "--bisect", *words.split()).returncode == 128


@pytest.fixture
def finding(project):
    project.kernels(KERNEL.format(WRONG))
    return project.fuzz("--target mine.py --check forward", cases=20)["findings"][0]


@pytest.mark.slow
def test_git_finds_the_commit_among_broken_ones(project, finding):
    def git(*words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words]
        done = subprocess.run(
            command, cwd=project.folder, env=project.variables, capture_output=True, text=True
        )
        return done.stdout.strip()

    git("init")
    commits = []
    for body in (RIGHT, "(", "y", None, RIGHT, WRONG, WRONG):
        project.kernels(KERNEL.format(body))
        if body is None:
            (project.folder / "mine.py").unlink()
        git("add", "--all", "mine.py")
        git("commit", "--allow-empty", "--message", str(body))
        commits.append(git("rev-parse", "HEAD"))
    project.edit(finding, state="fixed")
    shutil.rmtree(project.folder / "__pycache__", ignore_errors=True)
    files = {path: path.read_bytes() for path in project.folder.glob("corpus/**/*.*")}
    command = ["bisect", "run", sys.executable, "-m", "fuzzops", "replay", "--bisect"]
    git("bisect", "start", commits[-1], commits[0])
    for mistake in (
        ["nothing", "--target", "mine.py"],
        [finding["id"]],
        [finding["id"], "--target", "mien.py"],
    ):
        git(*command, *mistake)
        assert git("bisect", "log").splitlines()[-1].startswith("git bisect start")
    assert f"{commits[5]} is the first bad commit" in git(*command, finding["id"], "--target", "mine.py")
    assert "git bisect skip" in git("bisect", "log")
    assert files == {path: path.read_bytes() for path in project.folder.glob("corpus/**/*.*")}
    assert not (project.folder / "__pycache__").exists()


@pytest.mark.slow
def test_bytecode_of_another_commit_is_not_run(project, finding):
    path = project.folder / "mine.py"
    py_compile.compile(path)
    before = path.stat()
    project.kernels(KERNEL.format(RIGHT))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    words = "replay", finding["id"], "--target", "mine.py"
    assert project(*words).stdout.startswith("reproduced")
    assert project(*words, "--bisect").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("bug", ["import", "no-image"])
def test_a_framework_that_does_not_work_is_skipped(project, bug):
    project.plant("nan")
    (finding,) = project.fuzz("--target planted --op abs --check forward --dtype float32")["findings"]
    project.plant(bug)
    done = project("replay", "--bisect", finding["id"])
    assert (done.returncode, done.stdout.startswith("cannot tell")) == (125, True)


@pytest.mark.slow
def test_a_kernels_fix_has_no_version_and_a_replay_says_what_came_back(project, finding):
    project.kernels(KERNEL.format(RIGHT))
    assert "\n  fixed\n" in project("replay", "--target", "mine.py", "--update").stdout
    assert (project.entry(finding)["state"], project.entry(finding).get("fixed_in")) == ("fixed", None)
    project.edit(finding, symptom="raises ZeroDivisionError: division by zero")
    project.kernels(KERNEL.format("1 / 0 + x"))
    line = project("replay", "--target", "mine.py").stdout
    assert ("it was fixed, but neg raises" in line, line.count("division by zero")) == (True, 1)
