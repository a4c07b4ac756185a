import pytest

ABS = "--target planted --op abs"


@pytest.mark.parametrize(
    ("bug", "options", "title", "severity", "elements"),
    [
        ("tail", ABS, "abs gives a wrong result (8+ elements)", "wrong", 65),
        pytest.param("nan", ABS, "abs gives a wrong result (NaN)", "edge", 1, marks=pytest.mark.slow),
        pytest.param(
            "strides", ABS, "abs gives a wrong result (a strided view)", "wrong", 2, marks=pytest.mark.slow
        ),
        pytest.param(
            "dtype",
            ABS,
            "abs gives a result of the wrong dtype (half precision)",
            "wrong",
            1,
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "raise",
            ABS,
            "abs raises RuntimeError (8+ elements, negative values)",
            "wrong",
            21,
            marks=pytest.mark.slow,
        ),
        (
            "max",
            "--target planted --op softmax --dtype float32",
            "softmax gives a wrong result (large values)",
            "wrong",
            1,
        ),
    ],
)
def test_a_bug_is_one_small_finding_whatever_the_seed(project, bug, options, title, severity, elements):
    project.plant(bug)
    first = project.fuzz(options, cases=700)
    (finding,) = first["findings"]
    assert (finding["title"], finding["severity"], finding["elements"]) == (title, severity, elements)
    assert (finding["status"], first["done"].returncode) == ("new", 1)

    assert [f["id"] for f in project.fuzz(f"{options} --corpus other", 2, 700)["findings"]] == [finding["id"]]
    again = project.fuzz(options, 3, 300)
    assert ([f["status"] for f in again["findings"]], again["done"].returncode) == (["known"], 0)

    assert project.reproduce(finding).returncode == 1
    project.plant()
    assert project.reproduce(finding).returncode == 0


def test_a_known_bug_does_not_hide_another_in_its_op(project):
    project.plant("nan")
    project.fuzz(ABS)
    project.plant("nan", "tail")
    findings = project.fuzz(ABS, 2)["findings"]
    assert [(f["status"], f["elements"]) for f in findings] == [("new", 65), ("known", 1)]


def test_a_known_inaccuracy_does_not_hide_a_gross_error(project):
    project.plant("drift")
    assert "inexact" in {f["severity"] for f in project.fuzz(f"{ABS} --dtype float32")["findings"]}
    project.plant("double")
    findings = project.fuzz(f"{ABS} --dtype float32", 2)["findings"]
    assert ("new", "wrong") in {(f["status"], f["severity"]) for f in findings}


@pytest.mark.slow
def test_a_fixed_bug_regresses_from_the_version_that_fixed_it(project):
    project.plant("nan")
    (finding,) = project.fuzz(ABS)["findings"]
    for fields, status, exit_status in [
        ({"state": "fixed", "fixed_in": "1.0"}, "regressed", 1),
        ({"state": "fixed", "fixed_in": "1.1"}, "known", 0),
        ({"state": "accepted", "reason": "by design"}, "known", 0),
    ]:
        project.edit(finding, **fields)
        report = project.fuzz(ABS, 2)
        assert ([f["status"] for f in report["findings"]], report["done"].returncode) == (
            [status],
            exit_status,
        )
        assert project("replay").returncode == exit_status


def test_a_seed_repeats_a_run_exactly(project):
    project.may_fork = False
    project.plant("nan", "segfault")
    project.variables["CI"] = "true"
    runs = [
        project.fuzz(
            f"--target planted --target numpy --op abs --op softmax --op tril --corpus c{n}", seed, 900
        )
        for n, seed in enumerate((7, 7, 8))
    ]
    assert runs[0]["targets"] == runs[1]["targets"] != runs[2]["targets"]
    assert [runs[0]["cases"], len(runs[0]["findings"])] == [900, len(runs[1]["findings"])]
    assert list(map(project.entry, runs[0]["findings"])) == list(map(project.entry, runs[1]["findings"]))


def test_one_bug_in_many_dtypes_is_one_finding(project):
    project.plant("narrow")
    assert len(project.fuzz(ABS, cases=1500)["findings"]) == 1
    assert [f["status"] for f in project.fuzz(ABS, 2, 800)["findings"]] == ["known"]
