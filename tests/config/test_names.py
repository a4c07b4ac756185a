import json

import numpy as np
import pytest

import fuzzops
from fuzzops.adapters import op_names
from fuzzops.config import names, options
from fuzzops.core.errors import UsageError
from fuzzops.kernels.decorator import declaration_of


def pairs(text):
    return [tuple(pair.split("=")) for pair in text.split()]


@pytest.mark.parametrize(
    ("text", "dtype"),
    pairs("""fp16=float16 BF16=bfloat16 half=float16 double=float64 torch.float32=float32 np.float32=float32
        paddle.float16=float16 jax.numpy.bfloat16=bfloat16 torch.float=float32
        torch.long=int64 np.bool_=bool"""),
)
def test_dtypes(text, dtype):
    assert names.dtype_list([text]) == [dtype]


@pytest.mark.parametrize(
    ("text", "target"),
    pairs("""pytorch=torch PaddlePaddle=paddle tf/XLA=tensorflow/xla ort=onnxruntime Torch:CUDA=torch:cuda
        torch:Cuda:1/Compile@New=torch:cuda:1/compile@New My/K.py::Add:CUDA=My/K.py::Add:cuda tf.py=tf.py"""),
)
def test_targets(text, target):
    assert str(names.target(text)) == target


@pytest.mark.parametrize(
    ("text", "seconds"), [("30min", 1800), ("2 hours", 7200), ("90sec", 90), ("1H", 3600), ("1h 30min", 5400)]
)
def test_budgets(text, seconds):
    assert options.parse_budget(text) == seconds


@pytest.mark.parametrize(
    ("text", "op"),
    pairs("""F.softmax=softmax torch.nn.functional.softmax=softmax torch.linalg.svd=svd aten::add=add
        aten::_softmax=softmax torch.ops.aten.add_.Tensor=add aten::linalg_svd=svd torch.Tensor.unfold=unfold
        F.unfold=im2col paddle.matmul=matmul paddle.concat=cat paddle.multiply=mul np.tile=repeat np.sum=sum
        np.add=add ReLU=relu paddle.nn.functional.softmax=softmax Conv*=conv* NotLoadedYet=NotLoadedYet"""),
)
def test_ops(text, op):
    assert op_names.resolve(text) == op


@pytest.mark.parametrize(
    ("rule", "text", "message"),
    [
        (names.dtype_list, "float", "ambiguous.*float32, float64, float16, bfloat16"),
        (names.dtype_list, "np.int", "ambiguous.*int32, int64"),
        (names.dtype_list, ",", "unknown dtype"),
        (names.op_globs, "paddle.gather", "Write index_select"),
        (names.op_globs, "paddle.scatter", "may mean something else"),
        (names.op_globs, "paddle.transpose", "permute, which calls it"),
        (names.op_globs, "np.repeat", "Write repeat_interleave"),
        (names.op_globs, "np.broadcast_to", "unknown op"),
        (names.op_globs, "np.equal", "Write eq"),
        (names.op_globs, "torch.sparse.mm", "does not tell the op"),
        (names.op_globs, "F.sofmax", "Did you mean 'softmax'"),
        (lambda texts: options.parse_budget(*texts), "500ms", "not a budget"),
    ],
)
def test_what_has_not_one_reference_kwargs_is_refused(rule, text, message):
    with pytest.raises(UsageError, match=message):
        rule([text])


def test_commas_split_all_but_a_path_and_a_class(tmp_path):
    (tmp_path / "a,b.py").touch()
    given = ["add, mul,", "conv[1,2]d,abs", "a,b.py", "a,b.py::f:cuda", "c.py,d.py"]
    expected = ["add", "mul", "conv[1,2]d", "abs", "a,b.py", "a,b.py::f:cuda", "c.py", "d.py"]
    assert names.split_paths(given, tmp_path) == expected


def test_the_config_takes_what_the_flags_do(tmp_path):
    (tmp_path / "pyproject.toml").write_text("""[tool.fuzzops]
        op = "F.softmax, Add"
        target = "PyTorch:CUDA,tf"
        check = "Forward, gradient"
        fail-on = "Edge"
        backends.PyTorch = {ops = "aten::add", dtypes = "half,fp32"}""")
    asked = options.run_options(options.gathered({}, tmp_path))
    settings, (backend,) = asked.settings, asked.settings.backends
    assert (settings.op_globs, settings.checks) == (("softmax", "add"), ("forward", "gradient"))
    assert (list(map(str, settings.targets)), asked.fail_on) == (["torch:cuda", "tensorflow"], "edge")
    assert (str(backend.target), backend.ops, backend.limits.dtypes) == (
        "torch",
        ("add",),
        ("float32", "float16"),
    )


def test_a_declaration_is_canonical(monkeypatch):
    monkeypatch.setattr("fuzzops.kernels.decorator.DECLARED", [])
    kernel = fuzzops.kernel("abs", framework="PyTorch", dtypes=["fp16, bf16", np.double], devices="CUDA")(abs)
    declared = declaration_of(kernel)
    assert (declared.framework, declared.devices) == ("torch", ("cuda",))
    assert declared.limits.dtypes == ("float16", "bfloat16", "float64")


def test_what_is_stored_is_canonical(project):
    project.kernels(
        'wrong = fuzzops.kernel(like="torch.abs", framework="NP", dtypes="fp32")(lambda x: x + 1)'
    )
    report = project.fuzz("--target mine.py:CPU --op np.abs --dtype FP32,half --check Forward", cases=20)
    assert {(finding["op"], finding["check"]) for finding in report["findings"]} == {("abs", "forward")}
    listed = project("list", "--json", "--op", "aten::abs,Neg", "--status", "Open,Fixed")
    assert len(json.loads(listed.stdout)) == len(report["findings"])


def test_a_list_that_the_shell_has_cut_at_a_space_is_joined():
    words = ["run", "--check", "forward,", "gradient,", "purity", "--op", "abs,", "--seed", "1"]
    assert names.joined_lists(words) == ["run", "--check", "forward,gradient,purity", *words[5:]]
