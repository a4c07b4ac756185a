"""The page, opened as a file in one real browser."""

import json
import os
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest

from fuzzops.core.finding import Counted
from fuzzops.core.stack import Stack
from fuzzops.corpus import counted, entry_format, shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import grouped
from fuzzops.corpus.store import Corpus
from fuzzops.engine.events import Reported
from fuzzops.engine.stats import Summary
from fuzzops.report import markdown, page, saved_runs
from fuzzops.report.page_data import Item, items_of_run, page_data

HOSTILE = '</script><img src=x onerror="document.title=1"> {{script}} ``` \' &amp; #'
OPENING = "#tab=findings&status=regressed,new&severity=crash,wrong&listed=no"
WHY = "A contiguous copy cures both."
STACK = Stack(
    frame="ns::inner",
    python=("relu (nn.py:3)",),
    native=("ns::inner (lib.so)", *["ns::step (lib.so)"] * 20, "ns::outer (lib.so)"),
)
COUNTED = Counted("c0ffee", "tanh", "numpy", "forward", "", None, "wrong", "tanh too", "float16", WHY)


def run_of(statuses, **fields):
    findings = [{"id": name, "status": status, "reported_seconds": 1} for name, status in statuses.items()]
    document = {"format": 1, "seconds": 9, "seed": 1, "findings": findings, **fields}
    return saved_runs.parsed_run(json.dumps(document))


def column(name, lacks=(), **ops):
    """For each op: cases that passed, failed and were refused, then the judged and the refused dtypes."""
    statuses = ("passed", "failed", "unsupported", "inconclusive")
    return {
        "name": name,
        "version": "1",
        "lacks": lacks,
        "ops": {op: dict(zip(statuses, (*row[:3], 0), strict=True)) for op, row in ops.items()},
        "dtypes": {op: {"judged": row[3].split(), "unsupported": row[4].split()} for op, row in ops.items()},
        "features": {op: ["rank 0"] for op, row in ops.items() if row[0]},
    }


NOTHING = (0, 0, 0, "", "")
TARGETS = [
    column("numpy", abs=(5, 2, 1, "float32", "float16"), neg=NOTHING, relu=(0, 0, 3, "", "float32")),
    column("other", lacks=["neg"], abs=(4, 0, 0, "float16 float32", ""), neg=NOTHING),
]


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        assert not os.environ.get("FUZZOPS_REQUIRE_BROWSER")
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium).new_page()


@pytest.fixture
def browser(tab):
    """No test may end with an error, a refusal of the content security policy, or a request."""
    trouble = []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda request: request.url.startswith("file:") or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1200, "height": 700})
    tab.emulate_media(color_scheme="light")
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []


@pytest.fixture
def visit(browser, tmp_path):
    def open_page(findings, *runs, fragment=""):
        items = [Item(finding, tmp_path / finding.id) for finding in findings]
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        path.write_text(page.page(items, runs, Path("corpus")), "utf-8")
        browser.goto(path.as_uri() + fragment)
        return browser

    return open_page


@pytest.fixture(scope="module")
def bugs(finding_of, failing, call):
    """By id, which is also the title."""

    def bug(name, op="abs", **fields):
        return finding_of(failing(call(op, x=[1.0])), id=name, title=name, found="2026-01-02", **fields)

    listed = next(
        found for found in map(entry_format.read, shipped.corpus().files()) if found.severity == "wrong"
    )
    findings = [
        bug("slight", severity="inexact"),
        bug("strides", counted=(COUNTED,)),
        bug("strides2", "neg", group="strides", why=WHY),
        bug("back", "relu", stack=STACK),
        bug("old", "relu"),
        bug("meant", state="accepted", reason="It is documented."),
        replace(listed, id="listed", title="listed", group="", counted=()),
    ]
    return {finding.id: finding for finding in findings}


@pytest.fixture
def red(visit, bugs):
    statuses = dict.fromkeys(("slight", "strides", "listed"), "new") | {"back": "regressed", "old": "known"}
    return visit(bugs.values(), run_of(statuses, exit_status=1, targets=TARGETS))


def rows(browser):
    return browser.locator("#groups a:visible").all_inner_texts()


def fragment(browser):
    return browser.evaluate("location.hash")


def focused(browser):
    return browser.evaluate("document.activeElement.textContent")


def copied(browser, title):
    """What a click on the button has put on the clipboard, as pasting shows it."""
    browser.click(f"[aria-label='Copy: {title}']")
    browser.wait_for_selector(f".bar:has-text('{title}') >> text=Copied")
    browser.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    browser.keyboard.press("ControlOrMeta+V")
    return browser.evaluate("const box = document.querySelector('textarea'); box.remove(); box.value")


def test_it_opens_on_serious_news_and_counts_the_rest(red):
    assert rows(red) == ["strides", "back"]
    assert "status 1. 3 new groups and 1 regressed group, 1 of them in" in red.inner_text("#headline")
    assert "Filtered out: 4 groups, 2 of them new or regressed." in red.inner_text("#count")
    assert f"3 findings in abs, neg, tanh. {WHY}" in red.inner_text("#groups")
    red.click("#count >> text=Show everything")
    assert rows(red) == ["strides", "back", "slight", "old", "meant", "listed"]
    assert red.locator("#groups ol").last.locator("a").all_inner_texts() == ["listed"]


@pytest.mark.parametrize(
    ("names", "run", "shown", "words"),
    [
        ("slight listed old", run_of({"slight": "new", "listed": "new"}), ["slight"], "are less severe"),
        ("listed old", run_of({"listed": "new"}), ["listed"], "Every new group is in fuzzops' list"),
        ("old meant", run_of({"old": "known"}), ["old"], "Nothing is new."),
        ("old slight listed", None, ["old"], "No run is on record"),
        ("meant", run_of({"meant": "new"}, exit_status=1), ["meant"], "status 1. 1 new or regressed finding"),
        ("", run_of({"old": "new"}), [], "This corpus lacks 1 new or regressed finding"),
        ("", run_of({}, exit_status=3, problem="no target started"), [], "its job: no target started."),
    ],
)
def test_without_serious_news_it_says_so_and_shows_the_next_view(visit, bugs, names, run, shown, words):
    browser = visit([bugs[name] for name in names.split()], *filter(None, [run]))
    assert rows(browser) == shown and words in browser.inner_text("main")
    assert ("Nothing is new." in browser.inner_text("main")) == (words == "Nothing is new.")


def test_each_step_has_an_address_that_back_forward_and_reload_return_to(red):
    def state():
        return fragment(red), red.inner_text("main"), red.locator(":checked:visible").count()

    steps = [
        lambda: red.check("[value=inexact]"),
        lambda: red.check("[value=known]"),
        lambda: red.select_option("#list [name=op]", "abs"),
        lambda: red.click("#groups >> text=strides"),
        lambda: red.click("#members >> text=strides2"),
        lambda: red.click("#tabs >> text=Ops by target"),
        lambda: red.select_option("[name=dtype]", "float16"),
        lambda: red.click("#tabs >> text=Boundary features"),
        lambda: red.select_option("#features [name=op]", "abs"),
        lambda: red.click("#tabs >> text=Over time"),
    ]
    states = [state()]
    for step in steps:
        step()
        states.append(state())
    assert len({text for _, text, _ in states}) == len({address for address, _, _ in states}) == len(states)
    assert (
        states[4][0]
        == "#status=regressed,new,known&severity=crash,wrong,inexact&listed=no&op=abs&group=strides"
    )
    for place in reversed(range(len(steps))):
        red.go_back()
        if place in (3, 5, 7):
            red.reload()
        assert state() == states[place]
    red.go_forward()
    assert state() == states[1]


def test_a_search_is_one_step_of_the_history_and_finds_a_counted_member(red):
    red.click("#list [name=q]")
    red.keyboard.type("tanh too")
    assert (rows(red), fragment(red)) == (["strides"], f"{OPENING}&q=tanh+too")
    red.click("#groups a")
    assert "only counted" in red.inner_text("#finding") and "float16" in red.inner_text("#finding")
    red.go_back()
    assert red.input_value("#list [name=q]") == "tanh too"
    red.go_back()
    assert (fragment(red), red.input_value("#list [name=q]"), len(rows(red))) == ("", "", 2)
    for _ in range(3):
        red.press("#list [name=op]", "ArrowDown")
    assert fragment(red) == f"{OPENING}&op={red.locator('#list [name=op] option').nth(3).inner_text()}"
    red.go_back()
    assert fragment(red) == ""


def test_a_crash_is_found_by_any_frame_and_shows_its_whole_stack(red, bugs):
    red.fill("#list [name=q]", "ns::outer")
    assert rows(red) == ["back"]
    red.click("#groups a")
    assert copied(red, "Native stack").splitlines() == list(STACK.native)
    assert copied(red, "Bug report") == markdown.bug_report(bugs["back"], "")


def test_a_link_needs_only_the_beginning_of_an_id_and_says_what_it_cannot_find(red):
    address = red.url
    for link, words in (
        ("#finding=mea", "accepted: It is documented."),
        ("#group=strides2", "3 findings, 2 of them stored in full"),
        ("#finding=s", "No single finding or group here has the id s."),
        ("#q=DOCUMENTED", "1 group with 1 finding"),
        ("#op=conv9d", "No group matches. Filtered out: 6 groups"),
        ("#severity=fatal,inexact&colour", "ignored: severity=fatal colour"),
    ):
        red.goto(address + link)
        assert words in red.inner_text("main")
    assert rows(red) == ["slight"]


def test_the_matrix_is_searched_and_says_in_words_what_was_not_tested(red):
    def cells():
        return [text.split("\n")[0] for text in red.locator("#matrix tbody :is(th, td)").all_inner_texts()]

    red.click("#tabs >> text=Ops by target")
    assert cells() == [
        *("abs", "2 of 7 cases failed findings", "4 cases passed"),
        *("neg", "not reached", "no call"),
        *("relu", "unsupported", "not in scope"),
    ]
    assert "judged: float32\nunsupported: float16\nnot reached: float64" in red.inner_text("#matrix td")
    red.select_option("[name=dtype]", "float16")
    red.fill("#matrix [name=q]", "ab REL")
    assert cells() == ["abs", "unsupported", "judged", "relu", "not reached", "not in scope"]
    red.select_option("#matrix [name=target]", "numpy")
    red.select_option("[name=result]", "not reached")
    assert cells() == ["relu", "not reached"] and "Filtered out: 2." in red.inner_text("#matrix-count")
    red.click("#matrix >> text=Show everything")
    red.click("#matrix td a")
    assert (rows(red), fragment(red)) == (["strides", "slight", "meant"], "#tab=findings&op=abs&target=numpy")


def test_it_is_worked_by_keyboard_in_a_narrow_dark_window(red):
    def tab_to(text, key="Tab"):
        assert any(red.keyboard.press(key) or focused(red) == text for _ in range(30))
        red.keyboard.press("Enter")
        assert red.evaluate("document.documentElement.scrollWidth <= innerWidth")

    red.set_viewport_size({"width": 360, "height": 640})
    red.emulate_media(color_scheme="dark")
    assert red.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 29)"
    tab_to("strides")
    tab_to("strides2")
    assert (red.inner_text("#finding h2"), focused(red)) == ("strides2", "strides2")
    tab_to("Next", "Shift+Tab")
    assert focused(red) == "wrong regressed numpy: back"
    tab_to("← The list", "Shift+Tab")
    assert (fragment(red), focused(red)) == (OPENING, "back")
    tab_to("Ops by target", "Shift+Tab")


def test_text_stays_text_in_the_data_and_in_the_address(visit, bugs):
    fields = dict.fromkeys(("id", "title", "actual", "why", "cause", "reason", "version"), HOSTILE)
    others = (replace(COUNTED, op=HOSTILE, title=HOSTILE),)
    finding = replace(bugs["meant"], **fields, issue="javascript:alert(1)", counted=others)
    browser = visit([finding], run_of({}, problem=HOSTILE, targets=[column(HOSTILE, **{HOSTILE: NOTHING})]))
    browser.click("#groups a")
    browser.reload()
    assert HOSTILE in browser.inner_text("#detail h2") and "javascript:alert" in browser.inner_text("#detail")
    assert browser.locator("a:not([href^='#']), img").count() == 0
    assert shlex.split(copied(browser, "Accept the group"))[2] == HOSTILE
    address, hostile = browser.url.partition("#")[0], quote(HOSTILE)
    for link in (
        f"#finding=x{hostile}",
        f"#q={hostile}&op={hostile}&status={hostile}&{hostile}&__proto__=1&tab=constructor&%E0%A4%",
        f"#tab=matrix&target={hostile}&dtype={hostile}&result=constructor",
        "#tab=features&op=__proto__",
    ):
        browser.goto(address + link)
        assert HOSTILE in browser.inner_text("main") and browser.locator("img").count() == 0


def test_a_large_corpus_is_drawn_in_parts_and_back_returns_to_the_row(visit, bugs):
    findings = [
        replace(bugs["old"], id=f"{number:04}", group=f"{number - number % 2:04}", title=f"bug {number}")
        for number in range(2000)
    ]
    browser = visit(findings)
    assert browser.inner_text("#count").startswith("1,000 groups with 2,000 findings")
    assert len(rows(browser)) == 50
    browser.click("#more")
    assert (len(rows(browser)), focused(browser)) == (250, "bug 100")
    browser.click("text='bug 400'")
    browser.reload()
    browser.go_back()
    assert focused(browser) == "bug 400"
    assert 0 <= browser.locator(":focus").bounding_box()["y"] < 700


def test_a_script_that_is_too_long_gives_way_to_the_command(visit, bugs, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "repro.py").write_text("x = 1\n" * 10_000)
    browser = visit([bugs["old"]], fragment="#finding=old")
    assert "too long for this page" in browser.inner_text("#finding") and "x = 1" not in browser.content()
    assert copied(browser, "Write the bug report") == "fuzzops show old --as markdown"


def test_without_a_clipboard_the_text_is_selected(visit, bugs):
    browser = visit([bugs["old"]], fragment="#finding=old")
    browser.evaluate("delete Navigator.prototype.clipboard")
    browser.click("[aria-label='Copy: Bug report']")
    assert browser.evaluate("String(getSelection())").startswith("# numpy: old")
    assert "press Ctrl+C" in browser.inner_text(".actions")


def test_what_is_copied_from_the_page_of_a_real_run_works(browser, project):
    project.kernels("""
        @kernel(like="abs", dtypes=["float32"])
        def tail(x):
            result = np.array(np.abs(x))
            result.reshape(-1)[4:] *= 1.01
            return result
    """)
    (finding,) = project.fuzz("--target mine.py --check forward --html run.html", cases=100)["findings"]
    browser.goto((project.folder / "run.html").as_uri())
    browser.click("#groups a")
    assert [browser.locator(f"rect.{kind}").count() for kind in ("within", "past")] == [4, 1]
    script = (project.folder / finding["repro"]).read_text()
    assert copied(browser, "Reproducer") == script.rstrip()
    assert (project.folder / "run.html").read_text().count("raise SystemExit") == script.count(
        "raise SystemExit"
    )
    assert copied(browser, "Bug report") == project("show", finding["id"], "--as", "markdown").stdout.rstrip()
    assert copied(browser, "Write a regression test") == f"fuzzops show {finding['id']} --as pytest"
    browser.fill("[name=reason]", HOSTILE)
    assert project(*shlex.split(copied(browser, "Accept the group"))[1:]).returncode == 0
    assert project.entry(finding)["reason"] == HOSTILE


def test_a_run_shows_whole_groups_and_what_could_not_be_stored(bugs, tmp_path):
    corpus, stored = Corpus(tmp_path), [bugs[name] for name in ("strides", "strides2", "old")]
    for finding in stored:
        corpus.add(finding, "")
    counted.append(corpus.folder(bugs["strides"]), [COUNTED])
    summary = Summary(0, None, [], tmp_path, groups=grouped(map(Heading.of, stored[:2])))
    for finding in (replace(bugs["strides2"], id=COUNTED.id), bugs["back"]):
        summary.findings[finding.id] = Reported(finding, finding.target, "known", tmp_path, 0, 0)
    groups = page_data(items_of_run(summary), [run_of({COUNTED.id: "known"})], tmp_path)["groups"]
    assert [(group["id"], group["status"], len(group["findings"]), group["size"]) for group in groups] == [
        ("strides", "known", 2, 3),
        ("back", "open", 1, 1),
    ]


def test_shards_add_up_and_what_is_new_to_one_is_new():
    other = column("numpy", lacks=["sign"], abs=(1, 0, 0, "float16", "int8"), sign=NOTHING)
    shards = [
        run_of({"a": "new", "b": "known"}, targets=TARGETS[:1]),
        run_of({"a": "known"}, targets=[other]),
    ]
    for runs in (shards, shards[::-1]):
        met, (joined,) = saved_runs.joined_findings(runs), saved_runs.joined_columns(runs)
        assert (met["a"].status, met["b"].status) == ("new", "known")
        assert (joined.counts["abs"], joined.lacks) == ([6, 2, 1, 0], ["sign"])
        assert list(map(sorted, joined.dtypes["abs"])) == [["float16", "float32"], ["int8"]]
