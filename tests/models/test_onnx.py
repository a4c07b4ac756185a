import json
import shlex

import numpy as np
import psutil
import pytest

from fuzzops.core.errors import FuzzopsError, UsageError

RANDOM = np.random.default_rng(0)
TABLE, MATRIX = (RANDOM.standard_normal(shape).astype("float32") for shape in ((11, 8), (8, 8)))

GELU = """(float[batch, 4, 8] x) => (float[batch, 4, 8] y)
    <float root = {1.41421356}, float one = {1}, float half = {0.5}> {
    scaled = Div(x, root)
    erf = Erf(scaled)
    shifted = Add(erf, one)
    product = Mul(x, shifted)
    y = Mul(product, half)
}"""

# ONNX Runtime's own pass that puts tanh in the place of erf. It is off unless a user asks for it.
APPROXIMATE_GELU = """
import onnxruntime

def options(original=onnxruntime.SessionOptions):
    made = original()
    made.add_session_config_entry("optimization.enable_gelu_approximation", "1")
    return made

onnxruntime.SessionOptions = options
"""

# After each run it executes the statement in the file beside it.
TAMPERING = """
import os, pathlib, signal, threading, time
import numpy as np
import onnxruntime

def run(self, *args, original=onnxruntime.InferenceSession.run):
    outputs, options = original(self, *args), self.get_session_options()
    level = int(options.graph_optimization_level)
    exec(pathlib.Path(__file__).with_suffix(".txt").read_text())
    return outputs

onnxruntime.InferenceSession.run = run
"""


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    (path := tmp_path_factory.mktemp("plant") / "tampering.py").write_text(TAMPERING)
    return path


@pytest.fixture
def tampered(plant, onnx_file, examine):
    def run(statement, graph=GELU, weights=None, **options):
        plant.with_suffix(".txt").write_text(statement)
        return examine(onnx_file(graph, **weights or {}), imports=[str(plant)], **options)

    return run


def failures(report):
    return [(failure["variant"], failure["check"], failure["severity"]) for failure in report["failures"]]


def test_a_sound_model_passes_every_check(onnx_file, examine):
    graph = """(int64[batch, n] ids, float[batch, n] mask) => (float[batch, 8] y, int64[batch] label)
        <int64[1] last = {2}, int64[1] middle = {1}, float three = {3}> {
        narrow = Cast<to = 6>(ids)
        rows = Gather(table, narrow)
        scaled = Div(rows, three)
        mixed = MatMul(scaled, matrix)
        column = Unsqueeze(mask, last)
        kept = Mul(mixed, column)
        y = ReduceSum<keepdims = 0>(kept, middle)
        label = ArgMax<axis = 1, keepdims = 0>(y)
    }"""
    report = examine(onnx_file(graph, table=TABLE, matrix=MATRIX), threads=[1, 2], predictors=2)
    assert (report["format"], report["status"], report["failures"]) == (1, 0, [])
    assert [sample["rejected"] for sample in report["samples"]] == [None] * 3
    assert len({tuple(sample["shapes"]["ids"]) for sample in report["samples"]}) == 3
    optimised = {check["check"]: check for check in report["checks"] if check["variant"] == "optimised"}
    passed = {name: check["passed"] for name, check in optimised.items()}
    assert passed == {"optimisation": 3, "determinism": 6, "concurrency": 12, "threads": 6}
    assert 0 < optimised["optimisation"]["difference"] < 1e-6
    timed = [
        (latency["variant"], latency["threads"]) for latency in report["latency"] if latency["median_ms"] > 0
    ]
    assert timed == [("plain", 1), ("plain", 2), ("optimised", 1), ("optimised", 2)]


def test_a_wrong_pass_is_named_and_its_input_replays(project, onnx_file):
    project.write("plant.py", APPROXIMATE_GELU)
    quick = ("--threads", 1, "--predictors", 1, "--repeats", 1, "--json", "report.json")
    done = project("model", onnx_file(GELU), "--import", "plant.py", "--seed", 1, *quick)
    (failure,) = json.loads((project.folder / "report.json").read_text())["failures"]
    assert done.returncode == 1
    assert (failure["level"], failure["pass"], failure["cured"]) == (
        "ORT_ENABLE_EXTENDED",
        "GeluApproximation",
        True,
    )
    assert np.load(project.folder / failure["inputs"][0])["x"].shape == (1, 4, 8)
    replay = next(line for line in done.stdout.splitlines() if line.startswith("  replay"))
    again = project(*shlex.split(replay)[2:])
    assert (again.returncode, failure["title"] in again.stdout) == (1, True)


TIED = """(int64[batch, length] ids) => (int64[batch, length] label) {
    rows = Gather(table, ids)
    scores = MatMul(rows, matrix)
    label = ArgMax<axis = 2, keepdims = 0>(scores)
}"""
SWAP_LABELS = "outputs[0] ^= bool(level)"


def test_a_label_that_flips_at_a_tie_is_inconclusive(tampered):
    with pytest.raises(FuzzopsError, match=r"no run of optimised could be judged.*near-tie"):
        tampered(SWAP_LABELS, TIED, {"table": TABLE, "matrix": MATRIX[:, [0, 0]]})


def test_a_label_that_flips_far_from_a_tie_is_wrong(tampered):
    report = tampered(SWAP_LABELS, TIED, {"table": TABLE, "matrix": MATRIX[:, [0, 1]]})
    assert failures(report) == [("optimised", "optimisation", "wrong")]


def test_an_ill_conditioned_model_gets_more_room_than_the_floor(tampered):
    graph = (
        "(float[batch, 8] x) => (float[batch, 8] y) <float far = {300}> {wide = Mul(x, far) y = Sin(wide)}"
    )
    report = tampered("outputs[0] += 1e-4 * bool(level)", graph)
    assert (report["status"], report["checks"][2]["passed"]) == (0, 3)


def test_a_run_that_does_not_repeat_is_wrong(tampered):
    report = tampered("outputs[0] += np.float32(time.perf_counter_ns() % 997 / 1e4)")
    assert (report["status"], failures(report)) == (1, [("plain", "determinism", "wrong")])


def test_faults_that_need_threads_are_found(tampered):
    threaded = "threading.current_thread() is not threading.main_thread() or options.intra_op_num_threads > 1"
    report = tampered(f"outputs[0] += bool(level and ({threaded}))", threads=[2], predictors=2)
    assert failures(report) == [("optimised", "concurrency", "wrong"), ("optimised", "threads", "wrong")]


def test_a_crash_is_blamed_on_its_level(tampered):
    (failure,) = tampered("level > 1 and os.kill(os.getpid(), signal.SIGSEGV)")["failures"]
    assert (failure["title"], failure["level"], failure["pass"]) == (
        "dies of SIGSEGV",
        "ORT_ENABLE_EXTENDED",
        None,
    )


@pytest.mark.slow
def test_a_hang_is_a_failure_and_leaves_no_process(tmp_path, tampered):
    report = tampered(
        f"pathlib.Path('{tmp_path}', f'{{os.getpid()}}.pid').touch(); time.sleep(600)", timeout=3
    )
    assert failures(report) == [("plain", "survival", "crash")]
    assert report["failures"][0]["title"] == "hangs"
    assert {psutil.pid_exists(int(file.stem)) for file in tmp_path.glob("*.pid")} == {False}


def test_a_random_model_raises_no_alarm(onnx_file, examine):
    graph = "(float[batch, 8] x) => (float[batch, 8] y) {noise = RandomNormalLike(x) y = Add(x, noise)}"
    with pytest.raises(FuzzopsError, match="draws random numbers in RandomNormalLike"):
        examine(onnx_file(graph))


def test_a_size_that_cannot_be_guessed_is_asked_for(onnx_file, examine):
    path = onnx_file("(float[batch, width] x) => (float[batch, 8] y) {y = MatMul(x, matrix)}", matrix=MATRIX)
    with pytest.raises(UsageError, match=r"(?s)accepts none of the inputs.*--shape"):
        examine(path)
    report = examine(path, shape=["x=?,8", "x=2,9"])
    assert (report["status"], [bool(sample["rejected"]) for sample in report["samples"]]) == (
        0,
        [False, True, False],
    )


def test_a_truncated_file_is_refused(onnx_file, examine):
    path = onnx_file(GELU)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(UsageError, match=r"model\.onnx cannot be loaded"):
        examine(path)
