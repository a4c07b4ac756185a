import shutil
import subprocess
import sys

import pytest

from fuzzops.core.errors import UsageError

EXPORT = """
import paddle
from paddle import nn, static

def network(image, ids):
    features = nn.functional.relu(nn.BatchNorm2D(4, use_global_stats=True)(nn.Conv2D(3, 4, 3)(image)))
    return nn.functional.softsign(nn.Linear(4, 5)(features.mean([2, 3])) + nn.Embedding(7, 5)(ids).mean(1))

def export(prefix):
    main, startup = static.Program(), static.Program()
    with static.program_guard(main, startup):
        feeds = [static.data("image", [-1, 3, 8, 8]), static.data("ids", [-1, -1], "int64")]
        scores = network(*feeds)
    executor = static.Executor(paddle.CPUPlace())
    executor.run(startup)
    static.save_inference_model(prefix, feeds, [scores], executor, program=main)

paddle.enable_static()
paddle.seed(0)
export("new/model")
with paddle.pir_utils.OldIrGuard():
    export("old/model")
"""

# Python cannot add a pass to the predictor's list, so the wrong rewrite runs whenever one on that list does.
WRONG_PASS = """
import paddle
from paddle import inference, pir

def rewrite(path):
    context = pir.DrrPatternContext()
    before = context.SourcePattern()
    before.Op("pd_op.softsign")([before.Tensor("x")], [before.Tensor("y")])
    after = before.ResultPattern()
    after.Op("pd_op.tanh")([after.Tensor("x")], [after.Tensor("y")])
    manager, program = pir.PassManager(), paddle.static.Program()
    manager.register_pass("softsign_to_tanh", context)
    paddle.base.core.deserialize_pir_program(path, program)
    manager.run(program)
    paddle.base.core.serialize_pir_program(program, "rewritten.json")
    return "rewritten.json"

class Config(inference.Config):
    deleted = ()

    def delete_pass(self, name):
        super().delete_pass(name)
        self.deleted += (name,)

def create_predictor(config, original=inference.create_predictor):
    if config.onednn_enabled() and "fc_activation_fuse_pass" not in config.deleted:
        config.set_prog_file(rewrite(config.prog_file()))
    return original(config)

inference.Config, inference.create_predictor = Config, create_predictor
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paddle")
    done = subprocess.run([sys.executable, "-c", EXPORT], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_wrong_pass_is_named_and_the_rest_passes(project, exported, examine):
    project.write("plant.py", WRONG_PASS)
    report = examine(exported / "new/model", imports=["plant.py"], predictors=2)
    (failure,) = report["failures"]
    assert (report["status"], failure["variant"], failure["check"]) == (1, "onednn", "optimisation")
    assert "5 of 5 elements differ" in failure["title"]
    assert (failure["pass"], failure["cured"]) == ("fc_activation_fuse_pass", True)
    assert sum(check["passed"] > 0 for check in report["checks"]) == len(report["checks"]) - 1 == 10


def test_a_model_in_the_old_format_passes(exported, examine):
    report = examine(exported / "old")
    assert (report["status"], report["model"]) == (0, str(exported / "old/model.pdmodel"))
    compared = {
        check["variant"]: check["passed"] for check in report["checks"] if check["check"] == "optimisation"
    }
    assert compared == {"optimised": 3, "onednn": 3}


def test_truncated_or_missing_weights_are_refused(tmp_path, exported, examine):
    weights = shutil.copytree(exported / "new", tmp_path / "cut") / "model.pdiparams"
    weights.write_bytes(weights.read_bytes()[:-5])
    with pytest.raises(UsageError, match=r"model\.pdiparams is cut short"):
        examine(weights.parent)
    weights.unlink()
    with pytest.raises(UsageError, match=r"weights are not in .*model\.pdiparams"):
        examine(weights.parent)
