"""Failures that one call in a new worker does not show."""

import pytest

HEAD = """
    import ctypes, itertools
    absolute = kernel(like="abs", dtypes="float32", ranks=1, contiguous=True)
    calls, state = itertools.count(1), {}

    @absolute
"""
RIGHT = "    def mine(x): return np.abs(x)"


def only_finding(project, body, options="--check forward", cases=300):
    project.kernels(HEAD + body)
    report = project.fuzz(f"--target mine.py {options}", cases=cases)
    (finding,) = report["findings"]
    assert (report["exit_status"], finding["cases"]) == (1, report["ledger"]["failed"])
    return finding


def assert_known_then_gone(project, finding, options="--check forward"):
    assert project.reproduce(finding).returncode != 0
    assert "1 reproduced" in project("replay", "--target", "mine.py").stdout
    again = project.fuzz(f"--target mine.py {options}", seed=2, cases=300)
    assert [(other["id"], other["status"]) for other in again["findings"]] == [(finding["id"], "known")]
    project.kernels(HEAD + RIGHT)
    assert project.reproduce(finding).returncode == 0


def test_a_cache_keyed_by_shape_is_a_finding_with_two_calls(project):
    body = """
    def mine(x):
        if state.get("shape") != x.shape:
            state.update(shape=x.shape, result=np.abs(x))
        return state["result"].copy()
    """
    finding = only_finding(project, body, options="")
    assert finding["title"] == "abs gives a wrong result, after an earlier call"
    assert (finding["evidence"], finding["calls"], finding["elements"]) == ("confirmed", 2, 1)
    assert_known_then_gone(project, finding, options="")


@pytest.mark.slow
def test_damage_is_pinned_on_the_call_that_does_it(project):
    body = """
    def mine(x):
        if state and x.size < 9:
            ctypes.string_at(0)
        if x.size > 20:
            state["damaged"] = True
        return np.abs(x)
    """
    finding = only_finding(project, body)
    assert finding["title"].endswith("invalid memory access (8+ elements), which shows in a later call")
    assert (finding["elements"], len(project.entry(finding)["after"])) == (21, 1)
    assert_known_then_gone(project, finding)


@pytest.mark.parametrize(
    "failure", ["ctypes.string_at(0)", pytest.param("np.abs(x) + 1", marks=pytest.mark.slow)]
)
def test_a_rare_failure_is_repeated_as_often_as_its_rate_demands(project, failure):
    finding = only_finding(project, f"    def mine(x): return np.abs(x) if next(calls) % 120 else {failure}")
    assert (finding["evidence"], finding["elements"]) == ("confirmed", 1)
    assert finding["rate"]["runs"] == 120 * finding["rate"]["failed"]
    assert finding["calls"] >= 1200
    assert_known_then_gone(project, finding)


def test_a_death_in_a_quick_batch_that_never_comes_again_is_stored_as_unconfirmed(project):
    project.write(
        "once.py",
        """
        import ctypes, itertools, os, numpy as np
        calls, real = itertools.count(), np.sign

        def sign(*args, **options):
            if next(calls) == 40 and not os.path.exists("died"):
                open("died", "w").close()
                os.write(2, b"the ring buffer is torn")
                ctypes.string_at(0)
            return real(*args, **options)

        np.sign = sign
        """,
    )
    options = "--target numpy --import once.py --op sign --dtype float32"
    report = project.fuzz(options, cases=200)
    (finding,) = report["findings"]
    assert (finding["evidence"], finding["severity"], report["exit_status"]) == ("unconfirmed", "crash", 1)
    assert (report["ledger"]["unconfirmed"], finding["rate"]["failed"]) == (1, 1)
    assert project.entry(finding)["log"] == "the ring buffer is torn"
    assert [dropped["why"] for dropped in report["dropped"]] == ["not confirmed"]

    (project.folder / "died").unlink()
    again = project.fuzz(options, seed=2, cases=200)
    assert ([other["id"] for other in again["findings"]], again["exit_status"]) == ([finding["id"]], 0)
    assert again["fixed"] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 3, 4])
def test_a_rare_failure_does_not_hide_a_steady_one(project, seed):
    rare = "    def mine(x): return np.abs(x) + (next(calls) % 120 == 0)"
    only_finding(project, rare)
    project.kernels(f"{HEAD}{rare} + (x.size > 20)")
    findings = project.fuzz("--target mine.py --check forward", seed=seed, cases=300)["findings"]
    assert [(f["status"], f["elements"]) for f in findings] == [("new", 21), ("known", 1)]
