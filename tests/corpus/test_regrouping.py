"""Groups on disk: the commands that show and change them, and what a merge makes of them."""

import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.cli import browse, triage
from fuzzops.core.errors import FuzzopsError, UsageError
from fuzzops.core.finding import Counted
from fuzzops.corpus import entry_format
from fuzzops.corpus.groups import grouped
from fuzzops.corpus.store import Corpus
from fuzzops.triage.merge import Merged, merge_corpora

X = {"dtype": "float32", "shape": [2], "values": [1.0, 2.0]}
ENTRY = {"format": 1, "state": "open", "severity": "wrong", "target": "torch", "version": "1"}
ENTRY |= {"check": "forward", "symptom": "gives a wrong result", "trigger": [], "found": "2026-01-05"}
ACCEPTED, LINK = {"state": "accepted", "reason": "r"}, "https://example.org/1"
TANH = Counted(
    "t1", "tanh", "torch", "forward", "gives a wrong result", (), "wrong", "t", "float16", "Alike."
)
HERE, THERE = Path("here"), Path("there")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(root, op, name=None, **fields):
    """An entry's id is its op, unless it has a `name`."""
    path = root / op / (name or op) / "case.json"
    path.parent.mkdir(parents=True)
    case = {"tensors": {"x": X}, "calls": [{"op": op, "args": {"x": {"tensor": "x"}}}]}
    path.write_text(json.dumps(ENTRY | {"title": f"{op} is wrong", "case": case} | fields))
    return entry_format.read(path)


def write_group(root, *ops, **fields):
    return [write(root, op, **{"group": ops[0], "placed_by": "run"} | fields) for op in ops]


def entries(root=HERE):
    return {heading.id: heading for heading in Corpus(root).headings(pytest.fail)}


def groups(root=HERE):
    found = grouped(entries(root).values())
    return {group.id: " ".join(sorted(member.id for member in group.members)) for group in found}


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def merge(into=HERE, source=THERE, add_only=False):
    """The conflicts. To merge a second time must change nothing."""
    first = list(merge_corpora([Corpus(source)], Corpus(into), pytest.fail, add_only))
    once = files(into)
    list(merge_corpora([Corpus(source)], Corpus(into), pytest.fail, add_only))
    assert files(into) == once
    return [conflict for merged in first if isinstance(merged, Merged) for conflict in merged.conflicts]


# Verdicts


def test_a_plain_id_takes_one_entry_and_tells_the_command_for_the_rest(capsys):
    write_group(HERE, "abs", "neg", "exp")
    triage.accept(["neg"], "by design", HERE)
    assert [name for name, entry in entries().items() if entry.state == "accepted"] == ["neg"]
    said, _, command = capsys.readouterr().out.splitlines()[-1].partition("For the whole group: ")
    assert said.startswith("2 other findings of group abs")
    assert shlex.split(command)[1:] == [
        "accept",
        "abs",
        "--reason",
        "by design",
        "--group",
        "--corpus",
        "here",
    ]
    triage.accept(["abs"], "by design", HERE, group=True)
    assert {entry.state for entry in entries().values()} == {"accepted"}
    assert "whole group" not in capsys.readouterr().out


@pytest.mark.parametrize("name", ["ab", "t1"])
def test_a_group_is_named_by_its_deleted_first_entry_or_by_a_counted_member(name):
    *_, last = write_group(HERE, "abs", "neg", "exp")
    Corpus(HERE).count(last, [TANH])
    shutil.rmtree(HERE / "abs")
    with pytest.raises(UsageError, match="Give --group"):
        triage.mark_fixed([name], "2.0", HERE)
    triage.mark_fixed([name], "2.0", HERE, group=True)
    assert [entry.fixed_in for entry in entries().values()] == ["2.0", "2.0"]


# Splitting and joining


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        (["neg", "sin"], {"abs": "abs exp", "neg": "neg sin"}),
        (["abs"], {"abs": "abs", "exp": "exp neg sin"}),
    ],
)
def test_a_split_outlasts_a_link_and_a_stale_copy_and_reaches_that_copy(chosen, expected):
    write_group(HERE, "abs", "exp", "neg", "sin", issue=LINK, fingerprints=["f"], **ACCEPTED)
    shutil.copytree(HERE, THERE)
    triage.split(chosen, HERE)
    assert groups() == expected
    assert not merge() + merge(THERE, HERE)
    assert groups() == groups(THERE) == expected
    assert {(entry.state, entry.issue) for entry in entries().values()} == {("accepted", LINK)}


def test_the_later_of_a_split_and_a_join_wins_in_either_direction():
    write_group(HERE, "abs", "neg")
    write_group(HERE, "exp", "sin")
    shutil.copytree(HERE, THERE)
    steps = [(triage.split, ["neg"]), (triage.join, ["neg", "abs"]), (triage.join, ["sin", "neg"])]
    for command, ids in [*steps, (triage.split, ["neg"]), (triage.split, ["abs"])]:
        command(ids, HERE)
        decided = groups()
        assert not merge() + merge(THERE, HERE)
        assert groups() == groups(THERE) == decided
    assert decided == {"abs": "abs", "neg": "neg", "exp": "exp sin"}


def test_two_users_who_place_an_entry_differently_are_in_conflict():
    for root, other in ((HERE, "abs"), (THERE, "exp")):
        for op in ("abs", "exp", "neg"):
            write_group(root, op)
        triage.join([other, "neg"], root)
    assert merge() == [("group", "abs", "exp")]
    assert "neg" in groups()["abs"]


def test_a_join_keeps_each_verdict_and_does_not_bring_back_what_was_split(capsys):
    write_group(HERE, "exp", "neg", issue=LINK)
    write_group(HERE, "abs", **ACCEPTED)
    triage.split(["neg"], HERE)
    triage.join(["neg", "abs"], HERE)
    assert groups() == {"abs": "abs neg", "exp": "exp"}
    assert (entries()["abs"].state, entries()["neg"].state) == ("accepted", "open")
    triage.link(["abs"], LINK, corpus=HERE, group=True)
    assert len(groups()) == 2
    assert "a split keeps them apart" in capsys.readouterr().out


def test_what_cannot_be_split_or_joined_changes_nothing():
    first, _ = write_group(HERE, "abs", "neg")
    Corpus(HERE).count(first, [TANH])
    before = files(HERE)
    for command, ids, message in (
        (triage.split, ["abs", "neg"], "nothing to split"),
        (triage.split, ["t1"], "Only a stored finding"),
        (triage.split, ["abs", "zzz"], "zzz"),
        (triage.join, ["abs"], "two findings or more"),
    ):
        with pytest.raises(UsageError, match=message):
            command(ids, HERE)
    triage.join(["abs", "neg"], HERE)
    assert files(HERE) == before


# Merging


def test_the_groups_of_duplicates_become_one_under_the_id_that_was_here():
    write_group(HERE, "abs", "neg")
    write_group(THERE, "exp", "neg", "sin", found="2025-01-01")
    merge()
    assert groups() == {"abs": "abs exp neg sin"}


def test_a_pointer_to_a_duplicate_is_redirected():
    write(HERE, "abs", "ours", placed_by="run")
    write(THERE, "abs", "theirs", placed_by="run")
    write(THERE, "neg", group="theirs", placed_by="run")
    merge()
    assert (groups(), entries()["neg"].group) == ({"ours": "neg ours"}, "ours")


def test_only_an_added_first_entry_is_to_be_compared_again():
    write_group(HERE, "sin")
    write_group(THERE, "abs", "neg")
    write_group(THERE, "sin")
    merge()
    assert {name: entry.placed_by for name, entry in entries().items()} == {
        "abs": "",
        "neg": "run",
        "sin": "run",
    }


@pytest.mark.parametrize("shared", [{"fingerprints": ["f"]}, {"cause": "c"}])
def test_an_id_lasts_when_an_older_group_of_its_bug_comes(shared):
    write(HERE, "neg", **shared)
    write_group(THERE, "abs", "exp", found="2025-01-01", **shared)
    merge()
    assert (groups(), entries()["abs"].group) == ({"neg": "abs exp neg"}, "neg")


def test_counted_members_are_united_and_tie_the_group_that_stores_one():
    cosh = replace(TANH, id="c1", op="cosh")
    Corpus(HERE).count(*write_group(HERE, "abs"), [TANH])
    Corpus(THERE).count(*write_group(THERE, "abs"), [cosh])
    write(THERE, "tanh", "t1", placed_by="run")
    merge()
    (group,) = grouped(entries().values())
    assert (group.id, group.ops, group.size) == ("abs", ["abs", "cosh", "tanh"], 3)


@pytest.mark.parametrize(("into", "source"), [(HERE, THERE), (THERE, HERE)])
def test_a_member_that_comes_into_a_decided_group_inherits_unless_it_is_worse_or_was_reopened(into, source):
    write_group(HERE, "abs", issue=LINK, **ACCEPTED)
    write_group(THERE, "abs", "neg")
    write(THERE, "exp", group="abs", severity="crash")
    write(THERE, "sin", group="abs", verdict_history=[ACCEPTED])
    merge(into, source)
    verdicts = {name: (entry.state, entry.reason, entry.issue) for name, entry in entries(into).items()}
    accepted = ("accepted", "r", LINK)
    assert verdicts == {"abs": accepted, "neg": accepted, "exp": ("open", "", ""), "sin": ("open", "", LINK)}


def test_a_member_that_was_left_open_on_purpose_stays_so():
    write_group(HERE, "abs", **ACCEPTED)
    shutil.copytree(HERE, THERE)
    write(HERE, "neg", group="abs")
    merge()
    assert entries()["neg"].state == "open"


def test_add_only_places_what_is_added_and_changes_nothing_stored():
    write_group(HERE, "abs", **ACCEPTED)
    write_group(HERE, "exp")
    *_, twin = write_group(THERE, "neg", "exp", "abs", fingerprints=["f"])
    Corpus(THERE).count(twin, [TANH])
    before = files(HERE)
    merge(add_only=True)
    assert before.items() <= files(HERE).items()
    assert not entries()["abs"].counted
    assert (groups(), entries()["neg"].state) == ({"abs": "abs neg", "exp": "exp"}, "accepted")


# The store


def test_a_rewrite_keeps_counted_members_and_a_user_s_placing_and_neither_is_removed():
    first, second = write_group(HERE, "abs", "neg")
    corpus = Corpus(HERE)
    corpus.count(first, [TANH])
    assert not corpus.remove(first)
    triage.split(["neg"], HERE)
    for stale in (first, second):
        corpus.rewrite(stale, "")
    assert (groups(), entries()["abs"].counted) == ({"abs": "abs", "neg": "neg"}, (TANH,))
    assert not corpus.remove(second)


def test_to_remove_an_entry_does_not_break_a_chain():
    _, middle = write_group(HERE, "abs", "neg")
    write(HERE, "exp", group="neg")
    assert Corpus(HERE).remove(middle)
    assert groups() == {"abs": "abs exp"}


def test_a_cut_line_costs_no_other_and_a_symbolic_link_is_not_followed():
    first, second = write_group(HERE, "abs", "neg")
    real = HERE / "abs/abs/counted.jsonl"
    real.write_text('{"id": "cut')
    Corpus(HERE).count(first, [TANH])
    (HERE / "neg/neg/counted.jsonl").symlink_to(real.absolute())
    with pytest.raises(FuzzopsError, match=r"cannot be written: .* is a symbolic link"):
        Corpus(HERE).count(second, [replace(TANH, id="t2")])
    assert [entry.counted for entry in entries().values()] == [(TANH,), ()]


# Showing


def test_list_and_show_speak_of_the_whole_group(capsys):
    (first,) = write_group(HERE, "abs", **ACCEPTED)
    write(HERE, "neg", group="abs", why="Cured alike.")
    write(HERE, "exp", severity="edge", trigger=["NaN"])
    Corpus(HERE).count(first, [TANH])

    def printed(command, *args, **flags):
        command(*args, corpus=HERE, **flags)
        return capsys.readouterr()

    rows = json.loads(printed(browse.list_, op=["tanh"], as_json=True).out)
    assert [(row["id"], row["group"], row["why"]) for row in rows] == [("abs", "abs", "Cured alike. Alike.")]
    _, wide, alone = printed(browse.list_, groups=True).out.splitlines()
    assert " ".join(wide.split()) == "abs open wrong silently wrong 3 3 ops torch abs is wrong"
    assert alone.startswith("exp")
    assert json.loads(printed(browse.list_, groups=True, status=["accepted"], as_json=True).out) == []
    shown = printed(browse.show, "t1")
    assert "abs stands for it" in shown.err
    assert "abs, neg, tanh" in shown.out and "float16" in shown.out and "Cured alike." in shown.out
    assert "- Ops: `abs`, `neg`, `tanh`" in printed(browse.show, "neg", form="markdown").out
