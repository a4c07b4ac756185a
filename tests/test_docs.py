import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from fuzzops import strategies
from fuzzops.corpus import entry_format
from fuzzops.corpus.store import Corpus

ROOT = Path(__file__).parent.parent


def block(page, language, heading="# "):
    section = (ROOT / page).read_text().partition(heading)[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def test_the_op_on_the_page_is_the_example():
    assert block("docs/extending.md", "python") in (ROOT / "examples/new_op/swiglu_op.py").read_text()


def test_the_kernel_on_the_page_is_the_example():
    assert block("docs/kernels.md", "python") in (ROOT / "examples/add_rms.py").read_text()


def test_the_strategies_example_passes(project):
    (project.folder / "test_example.py").write_text(block("docs/extending.md", "python", "## Strategies"))
    assert "1 passed" in project("--hypothesis-seed=0", module="pytest").stdout


def test_every_public_strategy_is_documented():
    page = (ROOT / "docs/extending.md").read_text()
    assert [name for name in strategies.__all__ if f"`{name}" not in page] == []


def test_the_corpus_example_opens(tmp_path):
    (tmp_path / "case.json").write_text(block("docs/reference.md", "json"))
    assert entry_format.read(tmp_path / "case.json").op == "amax"


def test_ci_runs_the_readme_s_test_command():
    command = (ROOT / ".ci/run").read_text().splitlines()[-1]
    assert command in (ROOT / "README.md").read_text().splitlines()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint():
    done = subprocess.run(["actionlint"], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(("script", "page"), [("support_table.py", "ops.md"), ("bug_table.py", "bugs.md")])
def test_the_generated_pages_are_current(script, page):
    generated = runpy.run_path(str(ROOT / "docs" / script))["page"]()
    assert generated == (ROOT / "docs" / page).read_text(), f"run: python docs/{script}"


def test_every_shipped_entry_says_its_cause():
    assert [
        heading.id for heading in Corpus(ROOT / "corpus").headings(pytest.fail) if not heading.cause
    ] == []


def test_the_links_between_pages_lead_somewhere():
    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            goal = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", goal.read_text(), re.M) if anchor else ()
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not goal.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_walk_through_of_triage_runs(project):
    first, *others = map(shlex.split, block("docs/triage.md", "sh").splitlines())
    (finding, *_) = project.fuzz(" ".join(first[2:]), cases=300)["findings"]
    for command in others:
        done = project(*(finding["id"] if word == "ID" else word for word in command[1:]))
        assert (done.returncode, done.stderr) == (0, ""), command
