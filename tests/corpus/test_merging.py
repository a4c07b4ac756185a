import json
import py_compile
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.corpus import entry_format
from fuzzops.corpus.store import Corpus
from fuzzops.triage.merge import merge_corpora

X = {"dtype": "float32", "shape": [2], "values": [1.0, 2.0]}
CASE = {"tensors": {"x": X}, "calls": [{"op": "abs", "args": {"x": {"tensor": "x"}}}]}
ENTRY = {"format": 1, "title": "t", "state": "open", "severity": "edge", "target": "torch", "version": "1"}
ENTRY |= {"check": "forward", "symptom": "fails", "trigger": [], "case": CASE}
ACCEPTED, FIXED = {"state": "accepted", "reason": "r"}, {"state": "fixed", "fixed_in": "2.9"}
REOPEN = {"state": "open", "reason": "", "fixed_in": ""}


def write(root, fields):
    path = root / "abs/one/case.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(ENTRY | fields))
    return path


def merge(into, *sources, add_only=False):
    return list(merge_corpora(list(map(Corpus, sources)), Corpus(into), pytest.fail, add_only))


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ({}, ACCEPTED, ACCEPTED),
        ({"issue": "i"}, FIXED | {"cause": "c"}, FIXED | {"issue": "i", "cause": "c"}),
        ({"state": "fixed"}, FIXED, FIXED),
        ({"seen": False}, {"owner": ""}, {"seen": False, "owner": ""}),
        ({}, {"case": CASE | {"note": 1}}, {"case": CASE | {"note": 1}}),
        (FIXED, {"broken_in": "2.10"}, {"broken_in": "2.10"}),
        ({"broken_in": "2.9"}, {"broken_in": "2.10"}, {"broken_in": "2.10"}),
        (FIXED | {"broken_in": "2.8"}, {"broken_in": "2.8"}, FIXED | {"broken_in": "2.8"}),
    ],
)
def test_twins_are_joined_in_any_order_and_only_once(tmp_path, first, second, joined):
    for order, (ours, theirs) in enumerate([(first, second), (second, first)]):
        here, there, empty = (tmp_path / f"{name}{order}" for name in ("here", "there", "empty"))
        path, _ = write(here, ours), write(there, theirs)
        merge(empty, here, there)
        assert json.loads((empty / "abs/one/case.json").read_text()) == ENTRY | joined
        assert not merge(here, there)[0].conflicts
        assert json.loads(path.read_text()) == ENTRY | joined
        assert not merge(here, there)[0].changed


@pytest.mark.parametrize(
    ("ours", "theirs", "conflict"),
    [
        ({"issue": "a"}, {"issue": "b"}, ("issue", "a", "b")),
        (ACCEPTED, FIXED, ("state", "accepted", "fixed")),
        (ACCEPTED, ACCEPTED | {"reason": "s"}, ("reason", "r", "s")),
        ({"owner": [1]}, {"owner": [2]}, ("owner", [1], [2])),
    ],
)
def test_a_conflict_is_named_and_the_rest_is_taken(tmp_path, ours, theirs, conflict):
    path, _ = write(tmp_path / "here", ours), write(tmp_path / "there", theirs | {"cause": "c"})
    assert merge(tmp_path / "here", tmp_path / "there")[0].conflicts == (conflict,)
    assert json.loads(path.read_text()) == ENTRY | ours | {"cause": "c"}


def test_a_stale_copy_undoes_no_decision_and_takes_each(tmp_path):
    repository, cache = tmp_path / "repository", tmp_path / "cache"
    path, cached = write(repository, {}), write(cache, {})
    links = [{"issue": url} for url in ("a", "b", "")]
    for changes in (ACCEPTED, REOPEN, ACCEPTED, REOPEN | FIXED, REOPEN, *links):
        Corpus(repository).decide(path, changes)
        decided = json.loads(path.read_text())
        assert not merge(repository, cache)[0].conflicts + merge(cache, repository)[0].conflicts
        assert json.loads(path.read_text()) == json.loads(cached.read_text()) == decided


def test_an_entry_that_was_shrunk_further_is_the_twin_of_its_old_copy(tmp_path):
    write(tmp_path / "here", ACCEPTED)
    write(tmp_path / "there", {"trigger": ["NaN"]})
    assert merge(tmp_path / "here", tmp_path / "there")[0].existing


@pytest.mark.parametrize(("cause", "is_duplicate"), [("", True), ("another", False)])
def test_a_similar_entry_with_another_cause_is_another_bug(tmp_path, cause, is_duplicate):
    write(tmp_path / "here", {"cause": "one"})
    folder = write(tmp_path / "there", {"cause": cause, "trigger": ["rank 2+"]}).parent
    folder.rename(folder.with_name("two"))
    assert bool(merge(tmp_path / "here", tmp_path / "there")[0].existing) == is_duplicate


def test_the_flags_of_merge(project):
    path, _ = (
        write(project.folder / "corpus", {"issue": "a"}),
        write(project.folder / "b", FIXED | {"issue": "b"}),
    )
    assert project("corpus", "merge", "b", "--add-only", "--strict").returncode == 0
    assert json.loads(path.read_text())["state"] == "open"
    done = project("corpus", "merge", "b")
    assert (done.returncode, json.loads(path.read_text())["state"]) == (0, "fixed")
    assert 'conflict in issue: b/abs/one has "b", but corpus/abs/one keeps "a"' in done.stderr
    assert project("corpus", "merge", "b", "--strict").returncode == 1


def test_subfolders_are_copied_without_bytecode_and_links_in_them_are_refused(tmp_path):
    folder = write(tmp_path / "there", {}).parent
    (folder / "notes").mkdir()
    for name in ("repro.py", "notes/mine.py"):
        (folder / name).write_text("pass")
        py_compile.compile(folder / name, (folder / name).parent / "__pycache__/compiled.pyc")
    merge(tmp_path / "here", tmp_path / "there")
    copied = {path.name for path in (tmp_path / "here/abs/one").rglob("*")}
    assert copied == {"case.json", "repro.py", "notes", "mine.py"}
    (folder / "notes/link").symlink_to(tmp_path / "here")
    errors = []
    assert not list(merge_corpora([Corpus(tmp_path / "there")], Corpus(tmp_path / "other"), errors.append))
    assert "link is no regular file" in str(errors[0])


def test_a_rewrite_keeps_the_fields_and_files_of_others(tmp_path):
    x = {"dtype": "float32", "shape": [5000], "file": "old.npy", "from": "layer 3"}
    case = {"tensors": {"x": x}, "calls": [CASE["calls"][0] | {"line": 7}], "note": None}
    path = write(tmp_path, {"case": case, "owner": 0, "shrunk": False})
    values = np.random.default_rng(0).random(5000, np.float32)
    for name, array in {"old.npy": values, "mine.npy": values[:1], "x.npy": values[:2]}.items():
        np.save(path.with_name(name), array)
    path.with_name("first").mkdir()
    (path.parent / "first/repro.py").write_text("")
    Corpus(tmp_path).rewrite(replace(entry_format.read(path), shrunk=True), "")
    entry = json.loads(path.read_text())
    assert (entry["owner"], "shrunk" in entry) == (0, False)
    assert entry["case"] == case | {"tensors": {"x": x | {"file": "x.npy"}}}
    sizes = {file.name: np.load(file).size for file in path.parent.glob("*.npy")}
    assert sizes == {"x.npy": 5000, "mine.npy": 1, "x-2.npy": 2}
    assert (path.parent / "first/repro.py").exists()


def test_an_entry_that_a_shard_has_examined_replaces_its_unexamined_copy(tmp_path):
    unexamined = {"trigger": ["unexamined"], "shrunk": False, "found": "2026-01-02"}
    stored = write(tmp_path / "ours", unexamined | {"issue": "i"})
    write(tmp_path / "theirs", {"trigger": ["NaN"], "found": "2026-01-02"})
    write(tmp_path / "stale", unexamined)
    merge(tmp_path / "ours", tmp_path / "theirs", tmp_path / "stale")
    finding = entry_format.read(stored)
    assert (finding.evidence, finding.identity.trigger, finding.issue) == ("confirmed", {"NaN"}, "i")
    assert Corpus(tmp_path / "ours").files() == [stored]
