import json

import pytest

ABS = "--target planted --op abs --dtype float32 --check forward"


@pytest.fixture(scope="module")
def found(module_project):
    module_project.plant("tail")
    (found,) = module_project.fuzz(ABS, cases=150)["findings"]
    return found


@pytest.fixture
def finding(project, module_project, found):
    project.copy(module_project)
    project.plant("tail")
    return found


def listed(project, *filters):
    return [loaded["id"] for loaded in json.loads(project("list", "--json", *filters).stdout)]


def test_an_acceptance_is_kept_with_its_link_until_it_matches_nothing(project, finding):
    project.edit(finding, mine="kept")
    assert project("accept", finding["id"][:5], "--reason", " ").returncode == 2
    project("accept", finding["id"][:5], "--reason", "tails are padding", "--group")
    project("link", finding["id"], "https://example.com/1")
    entry = project.entry(finding)
    assert [entry[key] for key in ("state", "reason", "issue", "mine")] == [
        "accepted",
        "tails are padding",
        "https://example.com/1",
        "kept",
    ]
    assert listed(project, "--status", "accepted", "--op", "a*", "--target", "planted") == [finding["id"]]
    assert listed(project, "--status", "open") == []
    project.plant()
    report = project.fuzz(ABS, cases=10)
    assert [finding["id"] for finding in report["stale"]] == [finding["id"]]
    assert f"accepted, but no longer failing  {finding['id']}" in report["done"].stdout


def test_a_replay_records_what_was_fixed_and_what_broke(project, finding):
    project.plant()
    assert "fixed in 1.0" in project("replay", "--update").stdout
    assert (project.entry(finding)["state"], project.entry(finding)["fixed_in"]) == ("fixed", "1.0")
    project.plant("tail")
    assert project("replay", "--update").returncode == 1
    entry = project.entry(finding)
    assert (entry["state"], entry["broken_in"], "fixed_in" in entry) == ("open", "1.0", False)
    project.plant()
    project.edit(finding, hardware="another processor")
    assert "left open" in project("replay", "--update").stdout
    project("mark-fixed", finding["id"], "--in", "2.0")
    assert project.entry(finding)["fixed_in"] == "2.0"


def test_an_entry_is_shrunk_further_and_keeps_its_id_its_verdict_and_its_files(project, finding):
    case = project.entry(finding)["case"]
    case["tensors"]["x"] = {"dtype": "float32", "shape": [5, 200], "fill": -3.0}
    project.edit(finding, case=case, shrunk=False, issue="https://example.com/1", owner="me")
    notes = (project.folder / finding["case"]).with_name("notes.txt")
    notes.write_text("mine")
    assert "From 1,000 elements to 65." in project("shrink", finding["id"]).stdout
    entry = project.entry(finding)
    assert (entry["issue"], "shrunk" in entry, notes.read_text()) == ("https://example.com/1", False, "mine")
    assert entry["owner"] == "me"
    assert (entry["picture"]["cells"][-1], sum(entry["picture"]["cells"][:-1])) == (1e9, 0)
    assert project.reproduce(finding).returncode == 1
