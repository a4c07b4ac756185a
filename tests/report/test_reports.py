"""One run, whose framework says hostile things, in every kind of report but the page."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

HOSTILE = '</script><img src=x onerror="document.title=1"> ``` | [a](b) @c ]]> \x1b[2J\r\nimport os'
KERNELS = f"""
@kernel(like="abs", dtypes=["float32"])
def tail(x):
    result = np.array(np.abs(x))
    result.reshape(-1)[4:] *= 1.01
    return result

@kernel(like="neg", dtypes=["float32"])
def loud(x):
    raise ValueError({HOSTILE!r})

@kernel(like="relu", dtypes=["float32"])
def right(x):
    return np.maximum(x, 0)
"""


@pytest.fixture(scope="module")
def ran(module_project):
    project = module_project
    project.kernels(KERNELS)
    project.variables["GITHUB_STEP_SUMMARY"] = "summary.md"
    project.write("summary.md", "earlier\n\n")
    report = project.fuzz("--target mine.py --check forward --junit run.xml", cases=600)
    found = {finding["op"]: finding for finding in report["findings"]}
    project("accept", found["neg"]["id"], "--reason", HOSTILE)
    return project, report, found


def tags(markdown):
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    return {child.type for token in tokens for child in (token, *(token.children or ()))}


def test_text_stays_text_in_markdown_xml_the_terminal_and_the_script(ran):
    project, report, found = ran
    bug = project("show", found["neg"]["id"], "--as", "markdown").stdout
    summary = (project.folder / "summary.md").read_text()
    assert summary.startswith("earlier") and found["abs"]["id"] in summary
    assert "onerror" in bug and not tags(bug + summary) & {"html_inline", "html_block", "link_open", "image"}
    assert "onerror" in "".join(ElementTree.parse(project.folder / "run.xml").getroot().itertext())
    assert "\x1b" not in report["done"].stdout + project("show", found["neg"]["id"]).stdout
    assert "\nimport os\n" not in (project.folder / found["neg"]["repro"]).read_text()


def test_a_bug_report_has_a_script_that_fails_and_says_why_it_is_no_rounding(ran):
    project, _, found = ran
    text = project("show", found["abs"]["id"], "--as", "markdown").stdout
    (script,) = (token.content for token in MarkdownIt().parse(text) if token.type == "fence")
    assert script == (project.folder / found["abs"]["repro"]).read_text()
    assert subprocess.run([sys.executable, found["abs"]["repro"]], cwd=project.folder).returncode == 1
    assert "The error in 1 of 5 elements of the result" in text and found["abs"]["hardware"] in text


def test_a_report_shows_the_last_run_and_names_a_file_that_is_none(ran):
    project, _, found = ran
    assert found["abs"]["id"] in project("list", "--status", "new").stdout
    project.write("other.json", '{"format": 1, "targets": [3]}')
    done = project("report", "--run", "other.json")
    assert (done.returncode, "other.json is not what" in done.stderr) == (2, True)
