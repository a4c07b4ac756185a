"""What commit 7313305 stored, unchanged in `released/`, opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from fuzzops.corpus import entry_format
from fuzzops.corpus.store import Corpus
from fuzzops.generate.state import State
from fuzzops.report.saved_runs import parsed_run

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("path", Corpus(RELEASED / "corpus").files(), ids=lambda path: path.parent.name)
def test_an_entry_keeps_every_field(path, monkeypatch):
    monkeypatch.chdir(RELEASED)
    stored, finding = json.loads(path.read_text()), entry_format.read(path)
    written = json.loads(entry_format.encode(finding)[0])
    written.pop("kernel_file", None)
    stored["symptom"] = stored["symptom"].replace("/tmp/cache/kernel.so", "N")
    assert (finding.id, finding.evidence, written) == (path.parent.name, "confirmed", stored)


def test_the_report_and_the_state_open():
    assert {status for status, _ in parsed_run((RELEASED / "run.json").read_bytes()).statuses.values()} == {
        "new"
    }
    assert list(State(RELEASED / "state.json", pytest.fail).read()) == [("numpy", "abs")]


@pytest.mark.parametrize("folder", ["src", "moved"])
def test_entries_keep_matching_their_kernel(project, folder):
    shutil.copytree(RELEASED, project.folder, dirs_exist_ok=True)
    (project.folder / "src").rename(project.folder / folder)
    report = project.fuzz(f"--target {folder}/old_kernels.py", seed=2, cases=200)
    assert {finding["id"]: finding["status"] for finding in report["findings"]} == {
        "4138d542894a": "known",
        "a997bb4ac565": "known",
    }
