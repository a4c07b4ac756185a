import numpy as np
import pytest

from fuzzops.api.pass_tolerance import FLOORS, PassTolerance
from fuzzops.core import dtypes
from fuzzops.core.tensor import Tensor

X, Y = np.random.default_rng(1).standard_normal((2, 500))


def tensor(values, dtype):
    return Tensor(dtype, dtypes.convert(values, dtype))


def judged(original, rewritten, arrays, dtype="float32", stated=None):
    """The wrong elements; and those that differ in the first two thirds of their digits."""
    inputs = [tensor(array, dtype) for array in arrays]

    def run(given):
        values = [one.values for one in given]
        return [tensor(original(*values), dtype)], [tensor(rewritten(*values), dtype)]

    (before,), (after,) = run(inputs)
    old, new, share = (
        dtypes.wide(before.values),
        dtypes.wide(after.values),
        dtypes.FORMATS[dtype].eps ** (2 / 3),
    )
    typical = np.median(np.abs(old[np.isfinite(old) & (old != 0)]))
    gross = ~np.isclose(new, old, share, share * typical, equal_nan=True)
    return PassTolerance(lambda: inputs, [before], run, stated).wrong(0, after), gross


def test_every_dtype_that_rounds_has_a_floor_below_two_thirds_of_its_digits():
    for dtype in dtypes.FORMATS.keys() & dtypes.STORED:
        number_format = dtypes.FORMATS[dtype]
        assert number_format.eps < FLOORS[dtypes.PARTS.get(dtype, dtype)] < number_format.eps ** (2 / 3)


@pytest.mark.parametrize("dtype", [*dtypes.FLOATS, *dtypes.COMPLEX])
@pytest.mark.parametrize("times", [1.5, 3, 20])
@pytest.mark.parametrize(
    "program", [lambda x, y: x * y, lambda x, y: np.exp(x) + y, lambda x, y: np.outer(x[:9], y).sum(0)]
)
def test_a_slightly_wrong_factor_is_caught(program, times, dtype):
    factor = 1 + times * dtypes.FORMATS[dtype].eps ** (2 / 3)
    x = X + 1j * Y[::-1] if dtype in dtypes.COMPLEX else X
    wrong, gross = judged(program, lambda x, y: program(x, y) * factor, [x, Y], dtype)
    assert gross.any() and wrong[gross].all()


WRONG = {
    "a tie with a constant": (lambda x: x + (x > 0.3), lambda x: x + (x >= 0.3), [[0.3, 0.7]]),
    "a tie of two inputs": (lambda x, y: 100 + (x > y), lambda x, y: 100 + (x >= y), [X, X]),
    "a factor on a difference": (np.subtract, lambda x, y: (x - y) * 1.0001, [1000 + X, 1000 + Y]),
    "an unstable variance": (np.var, lambda x: np.mean(x * x) - np.mean(x) ** 2, [100 + X]),
    "a small element beside a huge one": (lambda x: x, lambda x: x + 1e-3, [[1e9, *X]]),
    "a lower precision": (np.exp, lambda x: np.exp(x.astype("float16")), [X]),
    "a NaN": (np.abs, lambda x: np.where(x > 2, np.nan, np.abs(x)), [X]),
    "a lost infinity": (lambda x: x, np.nan_to_num, [[np.inf, 0.5]]),
    "a chaotic program": (lambda x: np.sin(1e7 * x), lambda x: np.cos(1e7 * x), [X]),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_mistake_is_not_taken_for_noise(name):
    wrong, gross = judged(*WRONG[name])
    assert (wrong & gross).any()


def test_random_numbers_are_not_taken_for_noise():
    random = np.random.default_rng(2)
    wrong, _ = judged(lambda x: x + random.normal(0, 1e-3, x.shape), lambda x: x, [X])
    assert wrong.any()


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
def test_another_order_of_operations_passes(dtype):
    wrong, _ = judged(lambda x, y: (x + y) / 3, lambda x, y: x * (1 / 3) + y * (1 / 3), [X, Y], dtype)
    assert not wrong.any()


CANCELLING = lambda x, y: (x - y) * 0.7, lambda x, y: x * 0.7 - y * 0.7, [3000 + X, 3000 + Y]


def test_a_program_that_cancels_gets_the_room_that_was_measured():
    wrong, gross = judged(*CANCELLING)
    assert gross.any() and not wrong.any()


@pytest.mark.parametrize(("stated", "fails"), [(0, True), (1e-5, True), (1e-2, False)])
def test_a_stated_tolerance_is_all_that_is_allowed(stated, fails):
    assert judged(*CANCELLING, stated=stated)[0].any() == fails


def test_a_program_that_refuses_nudged_inputs_gets_the_floor():
    def original(x, y):
        if x[0] != np.float32(3000 + X[0]):
            raise ValueError
        return CANCELLING[0](x, y)

    assert judged(original, *CANCELLING[1:])[0].any()


@pytest.mark.parametrize(
    ("dtype", "after", "wrong"),
    [("int64", [2**60 + 1, 3], [True, False]), ("float32", [2**60 + 2**38, 3], [False, False])],
)
def test_integers_and_differences_within_the_floor_need_no_further_run(dtype, after, wrong):
    tolerance = PassTolerance(pytest.fail, [tensor([2**60, 3], dtype)], pytest.fail, None)
    assert tolerance.wrong(0, tensor(after, dtype)).tolist() == wrong
