import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzops.workloads import apis, call_lines
from fuzzops.workloads.api_call import ApiCall, Blank, Malformed
from fuzzops.workloads.plan import Plan, Unmapped

BLANKS = st.builds(
    Blank, st.lists(st.integers(0, 5), max_size=5).map(tuple), st.sampled_from(["float32", "int64", "bool"])
)
NUMBERS = st.integers(-3, 9) | st.integers() | st.floats(allow_nan=False)
ATOMS = st.none() | st.booleans() | NUMBERS | BLANKS | st.text("abSAME ,()=#[]", max_size=6) | st.just(...)
ATOMS |= st.builds(slice, st.none() | st.integers(), st.none() | st.integers(), st.none())
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner), max_leaves=6
)
KEYWORDS = st.dictionaries(st.sampled_from(["x", "axis", "shape", "dtype", "name"]), VALUES, max_size=2)


@given(st.lists(VALUES, max_size=4), KEYWORDS)
def test_what_is_written_is_read(args, keywords):
    call = ApiCall("paddle.f", args, keywords)
    assert repr(call_lines.parse(call_lines.write(call))) == repr(call)


@given(st.lists(VALUES, max_size=3), st.data())
def test_a_damaged_line_is_read_or_called_malformed(args, data):
    line = call_lines.write(ApiCall("paddle.f", args, {}))
    start, length = data.draw(st.integers(0, len(line))), data.draw(st.integers(0, 3))
    line = line[:start] + data.draw(st.text("()[],=\"'-.1eLj x²é", max_size=3)) + line[start + length :]
    try:
        assert isinstance(call_lines.parse(line), ApiCall)
    except Malformed as error:
        assert str(error)


@pytest.mark.parametrize("part", range(4))
@given(BLANKS, st.lists(VALUES, max_size=4), KEYWORDS)
def test_any_arguments_give_a_call_or_a_reason(part, first, args, keywords):
    for name in list(apis.table())[part::4]:
        try:
            assert isinstance(apis.mapped(ApiCall(f"paddle.{name}", [first, *args], keywords)), Plan)
        except Unmapped as error:
            assert str(error)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Dtype(float32)", "float32"),
        ("VarType(bfloat16)", "bfloat16"),
        ("type(numpy.int32)", "int32"),
        ("type(int)", "int64"),
        ("-math.inf", -math.inf),
        ("complex(1.0,-2)", 1 - 2j),
        ("list[]", []),
        ("[-1L, 3L]", [-1, 3]),
        ('Tensor([],"uint16")', Blank((), "bfloat16")),
        ("Tensor([2, 3], 'int')", Blank((2, 3), "int64")),
        (
            'Tensor(paddle.Size([2, 3]),"bool",is_contiguous=False,strides=[1, 2])',
            Blank((2, 3), "bool", (1, 2)),
        ),
    ],
)
def test_the_forms_of_a_value(text, value):
    assert call_lines.literal(text) == value


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("paddle.abs(" + "list[" * 10**5, "nested more than 16"),
        ("paddle.abs(" + "9" * 5000 + ")", "400 digits"),
        ('paddle.abs(Tensor([-1],"bool"))', "none below 0"),
        ("paddle.abs(x=1, x=2)", "x is given twice"),
        ("paddle.abs(1", "ends too early"),
        ("__import__('os').system('true')", "no call"),
    ],
    ids=range(6),
)
def test_a_malformed_line_names_its_cause(line, cause):
    with pytest.raises(Malformed, match=cause):
        call_lines.parse(line)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("complex(-math.inf, math.nan)", "(-inf+nanj)"),
        ("float(3)", "3.0"),
        ("float('-inf')", "-inf"),
        ("numpy.int64(3)", "3"),
        ("numpy.int64(2.5)", "Opaque(text='numpy.int64(...)')"),
        ("slice(1, step=2)", "Opaque(text='slice(...)')"),
        ('Tensor([2], "float32", place=Place(cpu), is_contiguous=True)', "float32[2]"),
    ],
)
def test_a_value_keeps_its_type_and_sign(text, value):
    assert repr(call_lines.literal(text)) == value


@pytest.mark.parametrize(
    ("extra", "cause"),
    [("is_contiguous=False", "needs its strides"), ("offset=1", "has no offset"), ("[2]", "only a place")],
)
def test_no_part_of_a_tensor_is_dropped(extra, cause):
    with pytest.raises(Malformed, match=cause):
        call_lines.literal(f'Tensor([2], "float32", {extra})')
