import pytest

from fuzzops.adapters.template import Code, function, render

X = Code("x", (2, 3))


@pytest.mark.parametrize(
    ("template", "values", "source"),
    [
        ("f(x, k) if k else g(x)", {"k": 0}, "g(x)"),
        ("f(x, list(k), axis % x.ndim)", {"k": (1, 2), "axis": -1}, "f(x, [1, 2], 1)"),
        ("x.to(getattr(lib, dtype))", {"dtype": "int8"}, "x.to(lib.int8)"),
        ("x[tuple(map(slice, a, b, c))]", {"a": (1, None), "b": (None, -1), "c": (1, 2)}, "x[1:, :-1:2]"),
        ("f(x, **({'k': k} if k else {}))", {"k": 3}, "f(x, k=3)"),
        ("x * v", {"v": float("-inf")}, "x * float('-inf')"),
        (
            "x[(slice(None),) * n + (i,)]",
            {"n": Code("n"), "i": 1},
            "x[(slice(None, None, None),) * n + (1,)]",
        ),
        ("f(x[slice(a), 0], slice(a))", {"a": 2}, "f(x[:2, 0], slice(None, 2, None))"),
        ("f(x == 0)", {}, "f(x == 0)"),
    ],
)
def test_render_leaves_the_plain_call(template, values, source):
    assert render(template, {"x": X, **values}) == source


def test_an_argument_is_never_code():
    text = "') or print('"
    assert function("str(mode)", {}, ["mode"])(text) == text
    assert render("f(mode)", {"mode": text}) == f"f({text!r})"
