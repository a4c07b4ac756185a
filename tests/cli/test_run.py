import json
import signal
from xml.etree import ElementTree

import pytest

from fuzzops.config.options import parse_budget

ABS = "--target planted --op abs"


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("10m", 600), ("1h", 3600), ("1h30m", 5400), ("0.5m", 30)]
)
def test_budgets(text, seconds):
    assert parse_budget(text) == seconds


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--op sofmax", 2, "Did you mean 'softmax'"),
        ("--target troch", 2, "Did you mean 'torch'"),
        ("--target torch:gpu", 2, "unknown device 'gpu'"),
        ("--target torch/fast", 2, "unknown mode 'fast'"),
        ("--target torch@nowhere", 2, "fuzzops env add nowhere"),
        ("--dtype float15", 2, "Did you mean 'float16'"),
        ("--dtype int32 --op softmax", 2, "none of the chosen ops takes int32"),
        ("--check gradients", 2, "Did you mean 'gradient'"),
        ("--fail-on rong", 2, "Did you mean 'wrong'"),
        ("--budget 10", 2, "is not a budget"),
        ("--budget 0s", 2, "is not a budget"),
        ("--shard 3/2", 2, "is not a shard"),
        ("--size larg", 2, "Did you mean 'large'"),
        ("--jobs 0", 2, "jobs must be at least 1"),
        ("--json file/run.json", 2, "cannot be written"),
        ("--corpus file/corpus", 3, "cannot be written"),
        ("--target numpy:cuda:7", 3, "reports 0 CUDA devices"),
        ("--target numpy --op relu6", 3, "nothing was checked: numpy has no such op"),
        ("--target numpy --dtype bfloat16 --op abs", 3, "nothing was checked: numpy has no bfloat16"),
    ],
)
def test_bad_input_gets_one_message(project, options, status, message):
    (project.folder / "file").touch()
    done = project("run", "--junit", "run.xml", "--json", "run.json", *options.split())
    (line,) = done.stderr.splitlines()
    assert (done.returncode, message in line) == (status, True), line
    assert message in ElementTree.parse(project.folder / "run.xml").find(".//error").get("message")
    if "--json" not in options:
        report = json.loads((project.folder / "run.json").read_text())
        assert (report["exit_status"], f"error: {report['problem']}") == (status, line)


def test_a_command_line_that_cannot_be_parsed_replaces_the_last_report(project):
    project.write("pyproject.toml", '[tool.fuzzops]\nhtml = "run.html"')
    project.write("run.json", '{"exit_status": 0}')
    assert project("run", "--bugdet", "1m", "--json", "run.json").returncode == 2
    report = json.loads((project.folder / "run.json").read_text())
    assert (report["exit_status"], "--bugdet" in report["problem"]) == (2, True)
    assert "--bugdet" in (project.folder / "run.html").read_text()


def test_the_config_gives_defaults_and_flags_win(project):
    config = '[tool.fuzzops]\r\ntarget = "numpy"\r\nop = ["tri?"]\r\n'
    config += 'max-cases = 30\r\nseed = 5\r\njson = "a.json"\r\n'
    (project.folder / "pyproject.toml").write_bytes(config.encode("utf-8-sig"))
    assert project("run", "--seed", 0).returncode == 0
    report = json.loads((project.folder / "a.json").read_text())
    assert (report["seed"], report["cases"], list(report["targets"][0]["ops"])) == (0, 30, ["tril", "triu"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('budgt = "1m"', "Did you mean 'budget'"),
        ('jobs = "2"', "must be a whole number"),
        ("jobs =", "not TOML"),
    ],
)
def test_a_bad_config_is_named(project, line, message):
    (project.folder / "pyproject.toml").write_text(f"[tool.fuzzops]\n{line}\n")
    done = project("run")
    assert (done.returncode, message in done.stderr, "pyproject.toml" in done.stderr) == (2, True, True)


@pytest.mark.slow
def test_with_no_target_every_installed_framework_runs(project):
    report = project.fuzz("--op flip", cases=60)
    assert {"torch", "paddle"} <= {target["name"] for target in report["targets"]}
    assert "numpy" not in {target["name"] for target in report["targets"]}


def test_the_summary_and_the_reports(project):
    project.plant("nan")
    report = project.fuzz(f"{ABS} --target numpy --junit run.xml")
    (finding,) = report["findings"]
    assert (report["format"], report["seed"], report["cases"]) == (1, 1, 500)
    assert report["cases"] == sum(
        t[s] for t in report["targets"] for s in ("passed", "failed", "unsupported", "inconclusive")
    )
    assert finding.pop("detected_seconds") <= finding.pop("reported_seconds") <= report["seconds"]
    assert finding.pop("hardware") == report["targets"][0]["hardware"] != ""
    assert finding == {
        "id": finding["id"],
        "op": "abs",
        "target": "planted",
        "check": "forward",
        "severity": "edge",
        "status": "new",
        "evidence": "confirmed",
        "title": "abs gives a wrong result (NaN)",
        "cases": report["targets"][0]["failed"],
        "calls": 1,
        "rate": None,
        "elements": 1,
        "group": finding["id"],
        "shipped": None,
        "nodes": 1,
        "others": {"numpy": "[nan] (right)"},
        "culprit": None,
        "sanitizer": None,
        "case": f"corpus/abs/{finding['id']}/case.json",
        "modules": [],
        "near_modules": [],
        "repro": f"corpus/abs/{finding['id']}/repro.py",
    }
    (group,) = report["groups"]
    assert (group["id"], group["status"], group["ops"]) == (finding["id"], "new", ["abs"])
    block = f"""
new edge  {finding["id"]}  planted: abs gives a wrong result (NaN)
  call      planted_library.absolute(x)
  x         float32[1] [nan]
  expected  [nan]
  actual    [0.0]
  numpy     [nan] (right)
  replay    fuzzops replay {finding["id"]}
"""
    assert block in report["done"].stdout
    assert report["done"].stdout.endswith("1 group (1 new). Seed 1.\n")
    suites = ElementTree.parse(project.folder / "run.xml").getroot()
    assert (suites.get("tests"), suites.get("failures")) == ("2", "1")
    assert {path.name for path in project.folder.iterdir()} == {"corpus", "run.json", "run.xml", "site"}


@pytest.mark.parametrize(("severity", "status"), [("wrong", 0), ("edge", 1)])
def test_fail_on(project, severity, status):
    project.plant("nan")
    assert project.fuzz(f"{ABS} --fail-on {severity}")["done"].returncode == status


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_the_findings_and_writes_the_summary(project, number):
    project.plant("nan")
    with project.start("run", *ABS.split(), "--budget", "10m", "--seed", 1, "--json", "run.json") as process:
        assert any(line.startswith("new edge") for line in process.stdout)
        process.send_signal(number)
        assert process.stdout.read().endswith("Interrupted.\n")
        assert process.stderr.read() == ""
    report = json.loads((project.folder / "run.json").read_text())
    assert (process.returncode, report["interrupted"]) == (1, True)
    assert project.entry(report["findings"][0])["trigger"] == ["NaN"]


@pytest.mark.slow
def test_two_runs_share_a_corpus(project):
    project.plant("nan", "tail")
    runs = [project.start("run", *ABS.split(), "--max-cases", 3000, "--jobs", 2, "--seed", n) for n in (1, 2)]
    assert [run.communicate()[1] for run in runs] == ["", ""]
    assert len(list((project.folder / "corpus/abs").iterdir())) == 2
    assert project("replay", "--strict").stdout.endswith("2 reproduced\n")
