"""One run, whose framework says hostile things, in every kind of report."""

import json
import os
import shutil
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
    report = project.fuzz("--target mine.py --check forward --html run.html --junit run.xml", cases=600)
    found = {finding["op"]: finding for finding in report["findings"]}
    project("accept", found["neg"]["id"], "--reason", HOSTILE)
    return project, report, found


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        assert not os.environ.get("FUZZOPS_REQUIRE_BROWSER")
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


def opened(browser, path, **options):
    page, trouble = browser.new_page(**options), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    page.goto(path.as_uri())
    return page, trouble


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


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_is_worked_by_keyboard_and_runs_no_text(ran, browser, scheme):
    project, _, found = ran
    page, trouble = opened(browser, project.folder / "run.html", color_scheme=scheme)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
    assert page.inner_text("#headline") == "2 new or regressed findings in 2 groups."
    page.focus("[name=text]")
    for words, expected in (("onerror", HOSTILE[:40]), (found["abs"]["id"], "1 of 5 elements")):
        page.fill("[name=text]", words)
        while page.evaluate("document.activeElement.tagName") != "SUMMARY":
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert expected in page.inner_text(".body")
    assert [page.locator(f".body rect.{kind}").count() for kind in ("within", "past")] == [4, 1]
    cells = page.locator("#matrix tr", has_text="relu").locator("td")
    assert [cell.get_attribute("class") for cell in cells.all()] == ["unsupported", "unsupported", "passed"]
    assert (page.title(), page.locator("img").count(), trouble) == ("fuzzops report", 0, [])


def test_a_report_of_a_large_corpus_draws_only_what_is_shown(ran, browser):
    project, _, found = ran
    entry = project.entry(found["abs"])
    for number in range(2000):
        changed = entry | {
            "symptom": f"raises Error: number {number // 2}",
            "issue": "javascript:alert(1)" * (not number),
        }
        project.write(f"many/abs/{number:012x}/case.json", json.dumps(changed))
    assert project("report", "--corpus", "many", "--run", "run.json").returncode == 0
    page, trouble = opened(browser, project.folder / "fuzzops-report.html")
    assert page.inner_text("#count").startswith("2,000 findings in 1,001 groups")
    assert page.locator("#groups *").count() < 500
    page.fill("[name=text]", "javascript")
    page.click("#groups summary")
    assert "javascript:alert" in page.inner_text(".body") and page.locator(".body a").count() == 0
    assert trouble == []


def test_a_report_shows_the_last_run_and_names_a_file_that_is_none(ran):
    project, _, found = ran
    assert found["abs"]["id"] in project("list", "--status", "new").stdout
    project.write("other.json", '{"format": 1, "targets": [3]}')
    done = project("report", "--run", "other.json")
    assert (done.returncode, "other.json is not what" in done.stderr) == (2, True)
