import json
from collections import Counter

import pytest


@pytest.fixture(scope="module")
def found(module_project):
    module_project.plant("nan")
    return module_project.fuzz("--target planted --op abs")["findings"][0]


@pytest.fixture
def finding(project, module_project, found):
    project.copy(module_project)
    project.plant("nan")
    return found


def test_list_and_show(project, finding):
    assert project("list").stdout.splitlines()[1].split()[:5] == [
        finding["id"],
        "open",
        "edge",
        "abs",
        "planted",
    ]
    assert [entry["id"] for entry in json.loads(project("list", "--json").stdout)] == [finding["id"]]
    assert (project.folder / finding["repro"]).read_text() in project("show", finding["id"][:4]).stdout
    done = project("show", finding["id"][:-1] + "z")
    assert (done.returncode, f"Did you mean '{finding['id']}'" in done.stderr) == (2, True)


def test_stored_text_stays_text(project, finding):
    project.edit(finding, title="\x1b[2J[bold]x")
    assert "?[2J[bold]x" in project("list").stdout


def test_an_ascii_locale_is_no_trouble(project, finding):
    project.edit(finding, expected="1 ± 2")
    project.variables["PYTHONIOENCODING"] = "ascii"
    assert "1 \\xb1 2" in project("show", finding["id"]).stdout


def test_an_open_entry_that_passes_is_news_unless_strict(project, finding):
    project.plant()
    assert [
        (d.returncode, d.stdout.split()[0]) for d in (project("replay"), project("replay", "--strict"))
    ] == [
        (0, "gone"),
        (1, "gone"),
    ]


def test_an_open_entry_that_fails_in_another_way_is_new(project, finding):
    project.edit(finding, symptom="hangs")
    done = project("replay")
    assert (done.returncode, done.stdout.split()[0]) == (1, "new")


def test_replay_on_another_target(project, finding):
    done = project("replay", "--target", "numpy")
    assert (done.returncode, done.stdout.split()[:3]) == (0, ["passed", finding["id"], "numpy:"])


def test_a_damaged_entry_is_named_and_the_others_go_on(project, finding):
    damaged = project.folder / "corpus/abs/000000000000/case.json"
    damaged.parent.mkdir()
    damaged.write_text('{"format": 99}')
    for done in (project("list"), project("replay"), project.fuzz("--target planted --op abs")["done"]):
        (line,) = done.stderr.splitlines()
        assert "000000000000/case.json cannot be read: it has format 99" in line
        assert finding["id"] in done.stdout
    assert damaged.read_text() == '{"format": 99}'


def test_an_absurd_argument_is_refused(project, finding):
    case = project.entry(finding)["case"]
    case["calls"] = [{"op": "pad", "args": {"x": {"tensor": "x"}, "pad": [10**12, 0]}}]
    project.edit(finding, case=case)
    done = project("replay")
    assert (done.returncode, "past the limit of 16,777,216 elements" in done.stderr) == (2, True)


def test_ops(project):
    ops = {op["name"]: op for op in json.loads(project("ops", "--json").stdout)}
    counts = Counter(framework for op in ops.values() for framework in op["frameworks"])
    assert counts >= Counter(torch=250, paddle=220, oneflow=170, jax=150, tensorflow=150, onnxruntime=100)
    assert ops["tril"] == {
        "name": "tril",
        "family": "masking",
        "frameworks": ["jax", "numpy", "oneflow", "onnxruntime", "paddle", "tensorflow", "torch"],
    }
