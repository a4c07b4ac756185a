from fuzzops.corpus import shipped
from fuzzops.corpus.entry_format import Heading
from fuzzops.corpus.groups import grouped

WRONG = "gives a wrong result"


def heading(op, *trigger, target="torch", symptom=WRONG, family="pooling", severity="wrong", issue=""):
    name = f"{op} {target}"
    return Heading(
        name, "open", severity, op, target, "forward", "", family, symptom, frozenset(trigger), issue, ""
    )


def groups(*headings):
    return [sorted(member.id for member in group.members) for group in grouped(headings)]


def test_a_trigger_joins_a_family_in_all_dtypes_and_modes_but_no_other_framework():
    assert groups(
        heading("avg_pool1d", "NaN"),
        heading("max_pool2d", "infinity", "float64", target="torch:cuda/compile"),
        heading("max_pool2d", "NaN", target="paddle"),
        heading("relu", "NaN", family="activation"),
    ) == [["avg_pool1d torch", "max_pool2d torch:cuda/compile"], ["max_pool2d paddle"], ["relu torch"]]


def test_without_a_trigger_only_closely_related_ops_are_joined():
    found = groups(*map(heading, ("max_pool1d", "adaptive_max_pool3d", "avg_pool1d")))
    assert found == [["adaptive_max_pool3d torch", "max_pool1d torch"], ["avg_pool1d torch"]]


def test_a_message_joins_a_family_or_a_trigger_and_the_most_severe_group_is_first():
    crash = {"symptom": "dies with SIGABRT: Check failed: k > N", "severity": "crash"}
    assert groups(
        heading("abs"),
        heading("mv", family="linear", **crash),
        heading("dot", family="linear", **crash),
        heading("cat", family="shape", **crash),
        heading("sum", "an empty tensor", family="reduction", **crash),
        heading("pad", "an empty tensor", family="shape", **crash),
    ) == [["dot torch", "mv torch"], ["cat torch"], ["pad torch", "sum torch"], ["abs torch"]]


def test_what_goes_wrong_in_many_ops_is_one_bug_and_so_is_one_issue():
    many = [heading(f"op{n}", "rank 7+", family=f"family{n}") for n in range(10)]
    assert (len(groups(*many)), len(groups(*many[1:]))) == (1, 9)
    assert len(groups(heading("abs", issue="https://a"), heading("mv", "NaN", issue="https://a"))) == 1


def test_the_shipped_corpus_is_installed_and_knows_a_finding_with_more_features():
    (known,) = [heading for heading in shipped.corpus().headings(print) if heading.id == "cc4a19fe893a"]
    assert (
        shipped.same_bug(known._replace(id="", target="paddle@new", trigger=known.trigger | {"rank 2+"}))
        == known
    )
    assert shipped.same_bug(known._replace(trigger=frozenset())) is None
