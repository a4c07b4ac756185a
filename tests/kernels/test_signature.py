import types

import pytest

import fuzzops
from fuzzops.adapters import registry
from fuzzops.core.errors import UsageError
from fuzzops.core.user_files import UserFile
from fuzzops.kernels import inspection, signature


def bound(function, **keywords):
    module = types.ModuleType("mine")
    module.f = fuzzops.kernel(**keywords)(function)
    (kernel,) = inspection.contents(module, UserFile("mine")).kernels
    return signature.bind(kernel, UserFile("mine"), registry.adapter(kernel.declaration.framework))


@pytest.mark.parametrize(
    ("function", "keywords", "call", "fixed"),
    [
        (lambda x, dim: 0, {"like": "softmax"}, "f(x, dim)", {"dtype": None}),
        (lambda input, axis=-1, BLOCK=64: 0, {"like": "softmax"}, "f(x, dim)", {"dtype": None}),
        (lambda x, BLOCK=64, *, dim: 0, {"like": "softmax"}, "f(x, dim=dim)", {"dtype": None}),
        (lambda x: 0, {"like": "softmax", "last_axis": True}, "f(x)", {"dim": -1, "dtype": None}),
        (lambda x, dim: 0, {"like": "softmax", "fixed": {"axis": 0}}, "f(x, dim)", {"dim": 0, "dtype": None}),
        (lambda *args: 0, {"like": "mm"}, "f(x, other)", {}),
        (lambda a, b: 0, {"like": "add"}, "f(x, other)", {"alpha": 1}),
        (lambda x, g, b, eps: 0, {"like": "layer_norm", "last_axis": True}, "f(x, weight, bias, eps)", {}),
        (lambda x: 0, {"like": "flip", "fixed": {"dims": [0]}}, "f(x)", {"dims": (0,)}),
    ],
)
def test_parameters_are_matched(function, keywords, call, fixed):
    binding = bound(function, **keywords)
    assert (binding.call, dict(binding.limits.fixed)) == (call, fixed)


def test_out_and_inplace_give_variants():
    binding = bound(lambda x, inplace, out=None: 0, like="relu")
    assert binding.call == "f(x, inplace=False)"
    assert dict(binding.variants) == {
        "in-place": "f(x, inplace=True)",
        "out=": "f(x, inplace=False, out=out)",
    }


@pytest.mark.parametrize(
    ("function", "keywords", "message"),
    [
        (lambda x: 0, {"like": "softmax"}, "lacks the parameter dim. Add it, or state last_axis=True"),
        (lambda x, temperature: 0, {"like": "softmax"}, "softmax has no parameter temperature"),
        (lambda x, gamma, beta: 0, {"like": "layer_norm"}, "layer_norm has no parameter gamma"),
        (lambda x: 0, {"like": "softmax", "fixed": {"dim": "last"}}, "does not take 'last' for dim"),
        (lambda x: 0, {"like": "softmax", "fixed": {"dmi": 0}}, "unknown parameter 'dmi'"),
        (lambda x: 0, {"like": "transpose", "last_axis": True}, "transpose has 2"),
    ],
)
def test_a_mismatch_shows_both_signatures(function, keywords, message):
    with pytest.raises(
        UsageError, match=rf"(?s){message}.*the kernel:  f\(x.*the op:      {keywords['like']}\(x"
    ):
        bound(function, **keywords)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"ranks": -1}, "ranks takes whole numbers from 0 up"),
        ({"multiple_of": 0}, "multiple_of takes whole numbers from 1 up"),
        ({"multiple_of": {"last": 8}}, "must be axes"),
        ({"multiple_of": 64, "max_size": 32}, "no size up to max_size=32 is a multiple of 64"),
        ({"framework": "numpy", "backward": True}, "numpy has no gradients"),
        ({"dtypes": []}, "would leave nothing to check"),
        ({"accuracy": "fastmath"}, "Did you mean 'fast-math'"),
        ({"fixed": {"dim": object()}}, "fixed dim must be"),
        ({"dtypes": "flaot32"}, "Did you mean 'float32'"),
        ({"dtypes": "int8"}, "softmax takes float32"),
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises((ValueError, UsageError), match=message):
        bound(lambda x, dim: 0, like="softmax", **keywords)


def test_the_decorator_leaves_the_function_as_it_is():
    def function(x):
        return x + 1

    assert fuzzops.kernel(like="abs")(function) is function
    assert fuzzops.kernel(like="neg")(function)(1) == 2


def test_ops_shows_the_signature_to_match(project):
    shown = project("ops", "layer_norm").stdout
    assert "layer_norm(x, normalized_shape, weight=None, bias=None, eps=1e-05)" in shown
    assert "tensor | None" in shown
    done = project("ops", "layernorm")
    assert (done.returncode, "Did you mean 'layer_norm'" in done.stderr) == (2, True)


def test_a_class_must_be_an_autograd_function():
    with pytest.raises(UsageError, match="Decorate a function, or an instance"):
        bound(type("Module", (), {"apply": abs, "forward": lambda self, x: x}), like="abs")


def test_what_a_kernel_does_not_mention_is_kept_from_it():
    assert not bound(lambda x, target: 0, like="cross_entropy").limits.sentinel
    assert bound(lambda x, target, ignore_index: 0, like="cross_entropy").limits.sentinel
    assert bound(lambda x, weight, bias=None: 0, like="layer_norm", last_axis=True).limits.seldom_none == (
        "weight",
    )
