"""What the driver makes of a job's ties. Nothing is run."""

from dataclasses import replace

import pytest

from fuzzops.core import catalogue
from fuzzops.core.finding import BY_RUN, BY_USER
from fuzzops.corpus.groups import grouped
from fuzzops.corpus.store import Corpus
from fuzzops.engine.events import Found, Placed, Tie
from fuzzops.triage.filing import Filer
from fuzzops.triage.membership import MOST_STORED

OPS = ("abs", "neg", "exp", "log", "sin", "cos", "tan", "sqrt", "tanh", "ceil", "floor", "sign")


@pytest.fixture
def finding(call, failing, finding_of):
    def build(op, **fields):
        given = {"placed_by": BY_RUN, "family": catalogue.ops()["abs"].family, "found": "2020-01-01"}
        return finding_of(failing(call(op, x=[1.0])), **given | fields)

    return build


@pytest.fixture
def night(tmp_path):
    def start():
        filer = Filer(corpus := Corpus(tmp_path))
        filer.know(corpus.entries(pytest.fail))
        return filer

    return start


def put(filer, finding, *others):
    ties = tuple(Tie(other.identity, "Seen.") for other in others)
    return filer.put(Found(finding, "", 0.0, None, ties))


def groups(folder):
    return grouped(Corpus(folder).headings(pytest.fail))


def test_a_member_is_news_only_on_the_night_that_its_group_is(finding, night, tmp_path):
    first, filer = finding("abs"), night()
    assert [put(filer, first)[1], put(filer, finding("neg"), first)[1]] == [True, True]
    filer = night()
    assert [put(filer, finding("exp"), first)[1], put(filer, finding("log"))[1]] == [False, True]
    assert {group.id: group.ops for group in groups(tmp_path)}[first.id] == ["abs", "exp", "neg"]


def test_a_member_takes_the_verdict_unless_it_is_more_severe(finding, night):
    first = finding("abs", state="accepted", reason="documented", issue="https://example.com/1")
    put(night(), first)
    member, is_news = put(night(), finding("neg"), first)
    assert (is_news, member.state, member.reason, member.issue) == (
        False,
        "accepted",
        "documented",
        first.issue,
    )
    member, is_news = put(night(), finding("exp", severity="crash"), first)
    assert (is_news, member.state, member.issue) == (True, "open", first.issue)


def test_a_member_of_a_fixed_group_must_pass(finding, night):
    put(night(), first := finding("abs", state="fixed", fixed_in="2.0"))
    member, _ = put(night(), finding("neg"), first)
    assert (member.must_pass("2.0"), member.must_pass("1.9")) == (True, False)


def test_a_large_group_counts_what_shows_nothing_new(finding, night, tmp_path):
    first, filer = finding(OPS[0]), night()
    put(filer, first)
    for op in (*OPS[1:], OPS[-1]):
        put(filer, finding(op), first)
    put(filer, finding("erf", severity="edge"), first)
    (group,) = groups(tmp_path)
    assert (len(group.members), group.size, group.ops) == (
        MOST_STORED + 1,
        len(OPS) + 1,
        sorted([*OPS, "erf"]),
    )


def test_a_finding_joins_tonights_group_to_an_old_one_but_never_two_old_ones(finding, night, tmp_path):
    filer, old, older = night(), finding("abs", state="accepted", reason="documented"), finding("neg")
    put(filer, old), put(filer, older)
    filer = night()
    put(filer, tonights := finding("exp"))
    assert not put(filer, finding("log"), tonights, old, older)[1]
    assert not filer.membership.is_news(tonights)
    assert {group.id: (group.ops, group.state) for group in groups(tmp_path)} == {
        old.id: (["abs", "exp", "log"], "accepted"),
        older.id: (["neg"], "open"),
    }


@pytest.mark.parametrize(("placed_by", "count"), [(BY_RUN, 1), (BY_USER, 2)])
def test_an_old_entry_is_placed_with_its_verdict_unless_a_user_has_split(
    finding, night, tmp_path, placed_by, count
):
    filer, first = night(), finding("abs", placed_by=placed_by)
    old = finding("neg", placed_by="", state="accepted", reason="documented", found="2019-01-01")
    put(filer, first), put(filer, old)
    night().place(Placed(replace(old, placed_by=BY_RUN), (Tie(first.identity, "Seen."),)))
    stored = {entry.id: (entry.state, entry.placed_by) for entry in Corpus(tmp_path).entries(pytest.fail)}
    assert stored == {first.id: ("open", placed_by), old.id: ("accepted", BY_RUN)}
    assert len(found := groups(tmp_path)) == count
    assert first.id in {group.id for group in found}


def test_entries_that_a_fingerprint_has_joined_stay_one_group_once_they_are_placed(finding, night, tmp_path):
    entries = [finding(op, placed_by="", fingerprints=frozenset({"it dies in f"})) for op in OPS[:3]]
    for entry in entries:
        Corpus(tmp_path).add(entry, "")
    (before,), filer = groups(tmp_path), night()
    for entry in entries:
        filer.place(Placed(replace(entry, placed_by=BY_RUN), ()))
    (after,) = groups(tmp_path)
    assert (after.id, after.size) == (before.id, 3)
    assert all(member.placed_by for member in after.members)
