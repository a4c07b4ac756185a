import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from fuzzops.config import options
from fuzzops.config.passes import checked_servers
from fuzzops.core.errors import UsageError
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.generate.programs import ProgramSource

EXAMPLES = Path(__file__).parent.parent.parent / "examples/passes"

FUSED_OPS = ("matmul", "conv2d", "batch_norm", "add", "relu", "scale", "transpose", "permute", "reshape")

FX_PASSES = """
import torch

def drop_relu(module):
    for node in module.graph.find_nodes(op="call_function", target=torch.relu):
        if node.args[0].target is torch.tanh:
            node.replace_all_uses_with(node.args[0])

def idle(module):
    return module
"""

PLANTED = """
import paddle

class Manager(paddle.pir.PassManager):
    '''Has one more pass, which takes relu(tanh(x)) for tanh(x).'''

    planted = False

    def add_pass(self, name, attributes):
        self.planted = name == "drop_relu_pass"
        if not self.planted:
            super().add_pass(name, attributes)

    def run(self, program):
        for op in program.global_block().ops if self.planted else super().run(program) or ():
            if op.name() == "pd_op.relu" and op.operand_source(0).get_defining_op().name() == "pd_op.tanh":
                op.result(0).replace_all_uses_with(op.operand_source(0))

paddle.pir.PassManager = Manager
"""

CHECKS = """
from collections import OrderedDict
import paddle, pytest, torch
from fuzzops import check_pass
from fuzzops.core.errors import UsageError
from mine import drop_relu, idle

def squashed(x):
    return torch.relu(torch.tanh(x))

def test_outputs():
    check_pass(drop_relu, squashed, [torch.ones(2)], ops={"relu": 1, "tanh": 1})
    with pytest.raises(AssertionError, match=r"differs in 1 of 2 elements: at .1. it was 0.0, and is -0.76"):
        check_pass(drop_relu, squashed, [torch.tensor([1.0, -1.0])])

def test_idle():
    with pytest.raises(AssertionError, match="^idle did not change the program"):
        check_pass([drop_relu, idle], torch.fx.symbolic_trace(squashed), [torch.ones(2)])

def test_counts():
    inputs = [paddle.randn([2, 3]), paddle.create_parameter([3, 3], "float32")]
    dense = lambda x, w: paddle.matmul(x, w) * 2
    with pytest.raises(AssertionError, match="^expected 2 pd_op.matmul, found 1"):
        check_pass("matmul_scale_fuse_pass", dense, inputs, ops={"pd_op.matmul": 2})

def distribute(module):
    (product,) = module.graph.find_nodes(op="call_function", target=torch.mul)
    difference, factor = product.args
    with module.graph.inserting_before(difference):
        terms = [module.graph.call_function(torch.mul, (term, factor)) for term in difference.args]
    difference.args = tuple(terms)
    product.replace_all_uses_with(difference)

def test_noise():
    torch.manual_seed(0)
    inputs, program = list(3000 + torch.randn(2, 50)), lambda x, y: torch.mul(x - y, 0.7)
    check_pass(distribute, program, inputs)
    with pytest.raises(AssertionError, match="output 0 differs"):
        check_pass(distribute, program, inputs, tolerance=2.4e-5)

def fold(module, error=0.0):
    module.linear = torch.nn.utils.fuse_linear_bn_eval(module.linear, module.norm)
    module.linear.weight.data *= 1 + error
    module.norm = torch.nn.Identity()

def test_noise_of_a_module():
    torch.manual_seed(0)
    block = torch.nn.Sequential(OrderedDict(linear=torch.nn.Linear(2, 20), norm=torch.nn.BatchNorm1d(20)))
    block.linear.weight.data += torch.tensor([3000, -3000])
    block.norm.running_var += 0.3
    weight, inputs = block.linear.weight.clone(), [torch.ones(3, 2)]
    check_pass(fold, block.eval(), inputs)
    assert torch.equal(block.linear.weight, weight)
    with pytest.raises(AssertionError, match="output 0 differs"):
        check_pass(fold, block, inputs, tolerance=2.4e-5)
    with pytest.raises(AssertionError, match="output 0 differs"):
        check_pass(lambda module: fold(module, 1e-3), block, inputs)

def test_noise_with_weights():
    paddle.seed(0)
    weight = paddle.create_parameter([2, 50], "float32")
    weight.set_value(paddle.stack([3000 + paddle.randn([50]), -3000 + paddle.randn([50])]))
    inputs, dense = [paddle.full([1, 2], 0.3), weight], lambda x, w: paddle.matmul(x, w) * 0.7
    check_pass("matmul_scale_fuse_pass", dense, inputs)
    with pytest.raises(AssertionError, match="output 0 differs"):
        check_pass("matmul_scale_fuse_pass", dense, inputs, tolerance=2.4e-5)

def test_usage():
    with pytest.raises(UsageError, match="list of paddle tensors"):
        check_pass("silu_fuse_pass", squashed, [torch.ones(2)])
    with pytest.raises(ValueError, match="not of the form"):
        check_pass("silu_fuse_pass(a=exit())", paddle.exp, [paddle.ones([2])])
"""


def ops(names):
    return " ".join(f"--op {name}" for name in names.split())


def test_ten_of_paddle_s_fusions_fire_on_drawn_graphs(live_target):
    paddle = live_target("paddle/passes")
    drawn = [name for name in paddle.adapter.mode.options[0].values if name.endswith("_fuse_pass")]
    # Without the engine's shrinking, which the passes' real bugs would keep busy.
    settings = Settings(
        FUSED_OPS, 1, Path(), dtypes=("float32",), checks=("forward",), choices={"passes": drawn}
    )
    program_source, fired = ProgramSource(paddle, settings, np.random.default_rng(1), range(3, 7)), set()
    with closing(Executor([paddle], settings.checks)) as executor:
        for _ in range(100):
            for case, *_ in program_source.structures(100):
                result = executor.examine(case, paddle.target)
                fired.update(result.outcome.fired if result.verdict.status == "passed" else ())
            if len(fired) >= 10:
                break
    assert len(fired) >= 10, fired


@pytest.mark.slow
def test_a_wrong_paddle_pass_is_found_and_named(project):
    project.write("plant.py", PLANTED)
    passes = "--pass silu_fuse_pass --pass drop_relu_pass --pass matmul_add_act_fuse_pass(use_cutlass=False)"
    flags = f"--target paddle/passes --import plant.py --nodes 3-6 --dtype float32 {passes}"
    report = project.fuzz(f"{flags} {ops('tanh relu')}", cases=40)
    (finding,) = (finding for finding in report["findings"] if finding["target"] != "paddle")
    assert (finding["target"], finding["culprit"]) == ("paddle/passes", "drop_relu_pass")
    assert finding["nodes"] <= 3
    assert project.reproduce(finding).returncode == 1


@pytest.mark.slow
def test_a_wrong_fx_pass_is_found_and_replayed_only_with_its_file(project):
    project.write("mine.py", FX_PASSES)
    flags = "--target torch/passes --pass mine.py::idle --pass mine.py::drop_relu --option level=torch"
    report = project.fuzz(f"{flags} --nodes 3-6 --dtype float32 {ops('tanh relu')}", cases=150)
    (finding,) = report["findings"]
    assert (finding["culprit"], finding["nodes"] <= 3) == ("drop_relu", True)
    assert "mine" not in str(project.entry(finding))
    assert project.reproduce(finding).returncode == 1
    replayed = project("replay").stdout
    assert "1 skipped" in replayed and "--pass FILE.py::function" in replayed
    assert report["targets"][0]["passes"]["idle"]["fired"] == 0
    assert "Not tested" in report["done"].stdout


def test_an_unknown_paddle_pass_is_a_usage_error(project):
    done = project("run", "--target", "paddle/passes", "--pass", "silu_fuse")
    assert done.returncode == 2
    assert "no such pass. Did you mean 'silu_fuse_pass'?" in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("passes", "message"),
    [
        ([], "needs a pass to test"),
        (["absent.py::fuse"], "there is no file absent.py"),
        (["absent.py"], "Write absent.py::function"),
    ],
)
def test_an_fx_pass_needs_its_file_and_function(passes, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        asked = options.run_options(options.gathered({"target": ["torch/passes"], "pass": passes}, tmp_path))
        with checked_servers(asked.settings):
            pass


@pytest.mark.slow
def test_check_pass_accepts_the_examples_and_says_what_is_wrong(project):
    shutil.copytree(EXAMPLES, project.folder, dirs_exist_ok=True)
    project.write("mine.py", FX_PASSES)
    project.write("test_mine.py", CHECKS)
    done = project(module="pytest")
    assert "9 passed" in done.stdout, done.stdout
