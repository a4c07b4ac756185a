"""A wrong kernel runs while something else goes wrong. No run may pass, and no failed case may be lost."""

import json
import signal
from subprocess import TimeoutExpired

import pytest

# The file of an op is imported by the driver and by the jobs, so it can break either.
WRONG = """
    import errno, itertools, pkgutil, signal, time
    from hypothesis import strategies as st
    from fuzzops import strategies as fs

    def twice(x):
        return 2 * x

    def arguments(dtype):
        return st.fixed_dictionaries({"x": fs.operands(dtype, (3,))})

    @kernel(like=fuzzops.Op("twice", "custom", arguments, twice, dtypes=["float32"]))
    def wrong(x):
        # Wrong by far for tiny values too, which would else be an entry of their own as inexact.
        return 3 * x + 0.37

    def throw(error):
        raise error

    FAULTS = {
        "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
        "stall": lambda: time.sleep(1000),
        "exception": lambda: throw(ZeroDivisionError("injected")),
        "full disk": lambda: throw(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))),
        "closed pipe": lambda: throw(BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))),
    }

    if "INJECT" in os.environ and "FUZZOPS_IN_WORKER" not in os.environ:
        place, name, call, fault = os.environ["INJECT"].split(",")
        owner, calls = pkgutil.resolve_name(f"fuzzops.{place}"), itertools.count(1)
        real = getattr(owner, name)

        def broken(*args, **keywords):
            if next(calls) == int(call):
                FAULTS[fault]()
            return real(*args, **keywords)

        setattr(owner, name, broken)
"""

IN_A_JOB = {
    "generation": "generate.eager:EagerSource,cases,3",
    "running": "execute.target_workers:TargetWorkers,collect,3",
    # In the second batch, so that there are failures to lose.
    "judging": "execute.executor,judge,50",
    "sorting": "triage.triage:Triage,_file,2",
    "confirming": "triage.confirm,in_new_worker,1",
    "shrinking": "shrink.loop:Loop,attempt,3",
    "describing": "triage.evidence,described,1",
    "reproducing": "execute.worker_handle:Worker,run_script,1",
}
IN_THE_DRIVER = {
    "storing": "corpus.store,_write,1",
    "announcing": "report.console:Screen,heading,1",
    "the page": "report.page,page,1",
    "the test report": "report.files,as_junit,1",
    "the summary": "report.console:RunReport,summarise,1",
}
USUAL = {
    ("generation", "kill"),
    ("running", "closed pipe"),
    ("judging", "exception"),
    ("sorting", "exception"),
    ("confirming", "stall"),
    ("shrinking", "kill"),
    ("describing", "exception"),
    ("reproducing", "full disk"),
    ("storing", "full disk"),
    ("announcing", "closed pipe"),
    ("the page", "exception"),
    ("the test report", "full disk"),
    ("the summary", "exception"),
}
ERRORS = ("exception", "full disk", "closed pipe")
PAIRS = [(stage, fault) for stage in IN_A_JOB for fault in ("kill", "stall", *ERRORS)]
PAIRS += [(stage, fault) for stage in IN_THE_DRIVER for fault in ERRORS]
RUN = ("run", "--target", "mine.py", "--seed", 1, "--jobs", 1, "--max-cases", 150, "--json", "run.json")


def checked_report(project, status):
    report = json.loads((project.folder / "run.json").read_text())
    ledger, failed = report["ledger"], sum(target["failed"] for target in report["targets"])
    assert ledger.pop("failed") == failed == sum(ledger.values()) > 0
    assert failed == sum(finding["cases"] for finding in report["findings"])
    assert report["exit_status"] == status != 0
    assert bool(report["problem"]) == (status == 3)
    return report


@pytest.mark.parametrize(
    ("stage", "fault"),
    [pytest.param(*pair, marks=() if pair in USUAL else pytest.mark.slow) for pair in PAIRS],
)
def test_no_fault_at_any_stage_makes_a_wrong_kernel_pass(project, stage, fault):
    project.kernels(WRONG)
    project.variables["INJECT"] = f"{(IN_A_JOB | IN_THE_DRIVER)[stage]},{fault}"
    budget = ("--budget", "10s") if fault == "stall" else ()
    done = project(*RUN, *budget, "--junit", "run.xml", "--html", "run.html")
    report = checked_report(project, done.returncode)
    assert done.returncode == 3 or fault == "stall"
    stored = [finding for finding in report["findings"] if (project.folder / finding["case"]).exists()]
    assert stored or stage == "storing"


def test_an_unexamined_failure_is_news_once_and_the_next_run_examines_it_first(project):
    project.kernels(WRONG)
    project.variables["INJECT"] = f"{IN_A_JOB['confirming']},kill"
    (first,) = checked_report(project, project(*RUN).returncode)["findings"]
    assert (first["evidence"], first["status"], project.reproduce(first).returncode) == (
        "unexamined",
        "new",
        1,
    )
    project.edit(first, issue="https://example.com/1", owner="kernels")

    del project.variables["INJECT"]
    report = project.fuzz("--target mine.py", seed=2, cases=1)
    (second,) = report["findings"]
    assert (second["id"], second["evidence"], second["elements"]) == (first["id"], "confirmed", 1)
    assert (second["status"], report["exit_status"]) == ("known", 0)
    assert project.entry(second).items() >= {"issue": "https://example.com/1", "owner": "kernels"}.items()
    assert len(list(project.folder.glob("corpus/*/*"))) == 1


@pytest.mark.slow
def test_an_unexamined_entry_that_a_finding_explains_is_removed(project):
    project.kernels(WRONG)
    (known,) = project.fuzz("--target mine.py --corpus earlier", cases=50)["findings"]
    project.variables["INJECT"] = f"{IN_A_JOB['confirming']},kill"
    project(*RUN)
    del project.variables["INJECT"]
    assert "1 added" in project("corpus", "merge", "earlier").stdout
    assert project.fuzz("--target mine.py", cases=1)["exit_status"] == 0
    assert [folder.name for folder in project.folder.glob("corpus/*/*")] == [known["id"]]


@pytest.mark.slow
def test_a_job_that_stalls_beside_one_that_works_is_no_pass(project):
    once = "lambda: os.path.exists('stalled') or (open('stalled', 'w'), time.sleep(1000))"
    project.kernels(WRONG.replace("3 * x + 0.37", "2 * x").replace("lambda: time.sleep(1000)", once))
    project.variables["INJECT"] = f"{IN_A_JOB['generation']},stall"
    done = project("run", "--target", "mine.py", "--jobs", 2, "--budget", "25s", "--seed", 1)
    assert (done.returncode, "error: a job stalled" in done.stderr) == (3, True)


@pytest.mark.slow
def test_a_job_that_is_working_through_slow_references_at_the_end_has_not_stalled(project):
    slowed = """
    from fuzzops.execute.executor import Executor

    expected = Executor.expected
    Executor.expected = lambda *args: (time.sleep(2), expected(*args))[1]
    """
    project.kernels(WRONG.replace("3 * x + 0.37", "2 * x") + slowed)
    done = project("run", "--target", "mine.py", "--jobs", 1, "--budget", "12s", "--seed", 1)
    assert ("stalled" in done.stderr, "nothing was checked" in done.stderr) == (False, True)


def test_a_slow_reference_costs_only_its_own_case(project):
    project.kernels(WRONG)
    project.variables["INJECT"] = "reference.expectation:Expectation,_refer,20,stall"
    report = project.fuzz("--target mine.py", cases=150)
    assert [finding["evidence"] for finding in report["findings"]] == ["confirmed"]
    assert "the reference of twice was stopped" in report["done"].stderr
    assert report["cases"] == 150


def test_a_closed_output_loses_no_report_and_no_status(project):
    project.kernels(WRONG)
    with project.start(*RUN) as process:
        process.stdout.close()
        process.stderr.close()
    (finding,) = checked_report(project, process.returncode)["findings"]
    assert (process.returncode, finding["evidence"]) == (1, "confirmed")


def test_a_signal_leaves_what_was_not_examined_in_the_corpus(project):
    project.kernels(WRONG.replace("time.sleep(1000)", "(open('stalled', 'w'), time.sleep(1000))"))
    project.variables["INJECT"] = f"{IN_A_JOB['shrinking']},stall"
    with project.start(*RUN) as process:
        while not (project.folder / "stalled").exists():
            with pytest.raises(TimeoutExpired):
                process.wait(0.05)
        process.send_signal(signal.SIGHUP)
        process.communicate()
    (finding,) = checked_report(project, 1)["findings"]
    assert (process.returncode, project.entry(finding)["evidence"]) == (1, "unexamined")
