import itertools

import pytest

from fuzzops.core.finding import Counted
from fuzzops.corpus import shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import grouped
from fuzzops.corpus.harm import Harm, harm

WRONG, SEGFAULT = "gives a wrong result", "dies of an invalid memory access"
PLAIN = Heading("", "open", "wrong", "abs", "torch", "forward", "", "", WRONG, frozenset(), "", "")
LINK, SEEN = "https://example.org/1", frozenset({"frame f"})


def heading(name, *trigger, **fields):
    return PLAIN._replace(id=name, trigger=frozenset(trigger), **fields)


def counted(name, op="neg", **fields):
    plain = {"target": "torch", "check": "forward", "symptom": WRONG, "trigger": (), "severity": "wrong"}
    return Counted(name, op, **plain | {"title": "", "dtype": "int8", "why": ""} | fields)


def groups(*headings):
    """The ids of the members by that of their group, which no order of reading may change."""
    first, *others = (
        {group.id: "".join(sorted(member.id for member in group.members)) for group in grouped(order)}
        for order in itertools.permutations(headings)
    )
    assert all(other == first for other in others)
    return first


def test_findings_that_only_look_alike_stay_apart():
    assert groups(heading("a", "NaN", title="t"), heading("b", "NaN", title="t")) == {"a": "a", "b": "b"}


def test_pointers_are_followed_along_a_chain_even_to_an_entry_that_is_gone():
    chain = heading("a", group="b"), heading("b", group="c")
    assert groups(*chain, heading("c", group="c")) == {"c": "abc"}
    assert groups(*chain, heading("d", group="c")) == {"c": "abd"}


def test_a_cycle_is_one_group_with_the_id_of_its_oldest_entry():
    cycle = heading("b", group="c", found="2026-02-01"), heading("c", group="b", found="2026-01-01")
    assert groups(heading("a", group="b"), *cycle) == {"c": "abc"}


def test_a_link_joins_any_frameworks_and_a_cause_only_one():
    assert groups(heading("a", issue=LINK), heading("b", issue=LINK, target="jax")) == {"a": "ab"}
    targets = {"a": "torch", "b": "torch:cuda/compile", "c": "jax"}
    found = groups(*(heading(name, cause="x", target=target) for name, target in targets.items()))
    assert found == {"a": "ab", "c": "c"}


def test_a_fingerprint_joins_within_a_framework_or_file_until_a_run_has_placed_both():
    targets = {"a": "k.py::f", "b": "k.py::g", "c": "other.py::f", "d": "torch"}
    found = groups(*(heading(name, fingerprints=SEEN, target=target) for name, target in targets.items()))
    assert found == {"a": "ab", "c": "c", "d": "d"}
    placed = heading("b", fingerprints=SEEN, placed_by="run")
    assert groups(heading("a", fingerprints=SEEN), placed) == {"b": "ab"}
    assert groups(heading("a", fingerprints=SEEN, placed_by="run"), placed) == {"a": "a", "b": "b"}


def test_the_id_that_lasts_is_of_a_placed_group_and_then_of_the_oldest():
    young, old = heading("a", issue=LINK, found="2026-02-01"), heading("b", issue=LINK, found="2026-01-01")
    assert groups(young, old) == {"b": "ab"}
    assert groups(young._replace(placed_by="run"), old) == {"a": "ab"}


def test_a_split_lasts_although_even_a_later_member_shares_link_cause_and_fingerprint():
    shared = {"issue": LINK, "cause": "x", "fingerprints": SEEN}
    split, later = heading("b", group="b", placed_by="user", **shared), heading("c", group="b", **shared)
    assert groups(heading("a", **shared), split, later) == {"a": "a", "b": "bc"}


def test_a_group_speaks_for_its_counted_members_too():
    others = counted("x", severity="crash", why="Alike in neg."), counted("b")
    first = heading("a", "NaN", severity="edge", dtype="float32", counted=others)
    (group,) = grouped([first, heading("b", group="a", title="plain", why="Alike in abs.")])
    assert (group.size, group.ops, group.severity, group.title) == (3, ["abs", "neg"], "crash", "plain")
    assert (set(group.dtypes), group.why) == ({"float32", "int8"}, "Alike in abs. Alike in neg.")


def test_why_is_never_empty_and_never_long():
    assert "Nothing ties" in grouped([heading("a")])[0].why
    assert "one issue" in grouped([heading("a", issue=LINK), heading("b", issue=LINK)])[0].why
    assert grouped(heading(name, group="a", why=f"{name}.") for name in "abcde")[0].why == "a. b. c."


def test_a_group_is_settled_only_when_all_its_members_are():
    def verdict(*members):
        (group,) = grouped(heading(str(place), group="0", **fields) for place, fields in enumerate(members))
        return group.verdict()

    accepted, fixed = {"state": "accepted", "reason": "by design"}, {"state": "fixed", "fixed_in": "2.9"}
    assert verdict(accepted, {"issue": LINK}) == {"state": "open", "issue": LINK}
    assert verdict(fixed, accepted) == accepted
    assert verdict(fixed, fixed | {"fixed_in": "2.10"}) == {"state": "fixed", "fixed_in": "2.10"}


BY_HARM = [
    (Harm.MEMORY, heading("", symptom=SEGFAULT, severity="crash")),
    (Harm.MEMORY, heading("", "out=", symptom="writes outside its view with out=", check="variants")),
    (Harm.MEMORY, heading("", "purity", symptom="changes an input", check="purity")),
    (Harm.SILENT, heading("", "rank 5+")),
    (Harm.MEMORY_IN_A_CORNER, heading("", "an empty tensor", symptom=SEGFAULT, severity="crash")),
    (Harm.FAILS, heading("", symptom="dies with SIGFPE", severity="crash")),
    (Harm.FAILS, heading("", symptom="raises ValueError: no")),
    (Harm.INVALID_CRASHES, heading("", "invalid axis", symptom=SEGFAULT, severity="crash", check="invalid")),
    (Harm.PROVISIONAL, heading("", "unexamined")),
    (Harm.CORNER, heading("", "an empty tensor", symptom="dies with SIGFPE", severity="crash")),
    (Harm.CORNER, heading("", "rank 7+")),
    (Harm.CORNER, heading("", "NaN", severity="edge")),
    (Harm.INVALID_PASSES, heading("", "invalid axis", severity="edge", check="invalid")),
    (Harm.SLIGHT, heading("", "a slight error", severity="inexact")),
]


@pytest.mark.parametrize(("tier", "finding"), BY_HARM)
def test_harm_is_read_from_the_records(tier, finding):
    assert harm(finding) == tier
    assert tier.label


def test_groups_come_by_harm_and_not_by_severity():
    headings = [finding._replace(id=str(place)) for place, (_, finding) in enumerate(reversed(BY_HARM))]
    assert [group.harm.tier for group in grouped(headings)] == [done.tier for done, _ in BY_HARM]


def test_a_silent_bug_of_many_ops_goes_before_a_segfault_of_one():
    wide = heading("b", counted=(counted("x"),))
    assert grouped([heading("a", symptom=SEGFAULT, severity="crash"), wide])[0].id == "b"


def test_the_shipped_corpus_is_installed_and_knows_a_finding_with_more_features():
    (known,) = [heading for heading in shipped.corpus().headings(print) if heading.id == "cc4a19fe893a"]
    assert (
        shipped.same_bug(known._replace(id="", target="paddle@new", trigger=known.trigger | {"rank 2+"}))
        == known
    )
    assert shipped.same_bug(known._replace(trigger=frozenset(), fingerprints=frozenset())) is None
    fields = {key: getattr(known, key) for key in ("op", "target", "check", "symptom")}
    (group,) = grouped([heading("a", counted=(counted("x", trigger=tuple(known.trigger), **fields),))])
    assert shipped.known_bug(group) == known


def test_a_fingerprint_tells_a_known_bug_in_another_op_of_its_framework(monkeypatch):
    known = heading("a", op="neg", fingerprints=SEEN)
    monkeypatch.setattr(shipped, "_headings", lambda: [known])
    monkeypatch.setattr(shipped, "_by_signature", shipped._by_signature.__wrapped__)
    monkeypatch.setattr(shipped, "_by_fingerprint", shipped._by_fingerprint.__wrapped__)
    assert shipped.same_bug(heading("b", target="torch/compile", fingerprints=SEEN)) == known
    assert shipped.same_bug(heading("b", target="jax", fingerprints=SEEN)) is None
