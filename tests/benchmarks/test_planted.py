import json

import pytest

SMALL_BUGS = {
    "tril": "tril_wide_diagonal",
    "flip": "flip_storage_offset",
    "maximum": "maximum_second_nan",
    "softmax": "softmax_maximum_from_zero",
    "prod": "prod_unpromoted",
}


@pytest.fixture
def plant(project, benchmarks):
    def choose(*bugs):
        project.variables |= {"PYTHONPATH": str(benchmarks), "REPLACED_KERNELS": " ".join(bugs)}

    return choose


@pytest.mark.slow
def test_bugs_of_different_kinds_are_found_and_small(project, plant):
    plant(*SMALL_BUGS.values())
    # The other checks find torch's own bugs in these ops too.
    options = "--target torch --check forward --op " + " --op ".join(SMALL_BUGS)
    findings = project.fuzz(options, cases=2500)["findings"]
    for op in SMALL_BUGS:
        sizes = [finding["elements"] for finding in findings if finding["op"] == op]
        assert 1 <= len(sizes) <= 3, op
        assert min(sizes) <= 8, op
    planted = project.reproduce(findings[0])
    plant()
    assert (planted.returncode, project.reproduce(findings[0]).returncode) == (1, 0)


@pytest.mark.slow
def test_a_bug_beside_a_known_finding_is_new(script, tmp_path):
    """The shipped corpus has torch's own bugs in `batch_norm`, which are not credited to the plant."""
    options = "--bug batch_norm_default_eps --seed 1 --max-cases 120 --json"
    script("planted", *options.split(), tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    (bug,) = report["bugs"]
    assert bug["trials"][0]["catches"]
    assert "known" in bug["beside_known"]["stock"].values()
    assert {catch["status"] for catch in bug["beside_known"]["catches"]} == {"new"}
    assert report["blind"]["new_beside_known"] == 1
