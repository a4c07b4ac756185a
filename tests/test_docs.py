import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from fuzzops import strategies
from fuzzops.corpus import entry_format

ROOT = Path(__file__).parent.parent


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_the_strategies_example_passes(project):
    (project.folder / "test_example.py").write_text(block("docs/strategies.md", "python"))
    assert "1 passed" in project("--hypothesis-seed=0", module="pytest").stdout


def test_every_public_strategy_is_documented():
    page = (ROOT / "docs/strategies.md").read_text()
    assert [name for name in strategies.__all__ if f"`{name}" not in page] == []


def test_the_corpus_example_opens(tmp_path):
    (tmp_path / "case.json").write_text(block("docs/corpus.md", "json"))
    assert entry_format.read(tmp_path / "case.json").op == "amax"


def test_ci_runs_the_readme_s_test_command():
    command = (ROOT / ".ci/run").read_text().splitlines()[-1]
    assert command in (ROOT / "README.md").read_text().splitlines()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint():
    done = subprocess.run(["actionlint"], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_support_table_is_current():
    generated = runpy.run_path(str(ROOT / "docs/support_table.py"))["page"]()
    assert generated == (ROOT / "docs/ops.md").read_text(), "run: python docs/support_table.py"


def test_the_listed_causes_have_their_entries():
    rows = [
        re.findall(r"\]\(([\w+]+/\w+)\)", line)
        for line in (ROOT / "corpus/README.md").read_text().splitlines()
    ]
    folders = [folder for row in rows for folder in row]
    assert sum(map(bool, rows)) >= 60
    assert len(set(folders)) == len(folders)
    assert [folder for folder in folders if not (ROOT / "corpus" / folder / "case.json").is_file()] == []
