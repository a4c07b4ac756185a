import json

import pytest


@pytest.mark.slow
def test_correct_kernels_raise_no_alarm(script, tmp_path):
    """Between them, these two methods have Welford, two passes, online softmax and fused multiply-add."""
    options = "--method sequential --method reversed --cases 3000 --seed 1 --jobs 1 --json"
    script("correct", *options.split(), tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["cases"] == 3000
    for method in report["methods"]:
        assert method["alarms"] == method["errors"] == []
        assert method["verdicts"]["passed"] > 0.7 * method["cases"]
