import numpy as np
import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import PASSED, Failure, Verdict
from fuzzops.core import catalogue, dtypes
from fuzzops.core.features import features
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.generate.cases import Generator
from fuzzops.shrink.shapes import ordinary_shapes
from fuzzops.shrink.shrinker import Shrinker, without

FAILED = Verdict("failed", Failure("forward", "fails", Fault("exception", "forward")))
MOST_ELEMENTS = 8
# A 3-d grid takes a matrix of 3 by 4.
LARGER = {"affine_grid": 12}
# Two groups of 256 weights stay, since a cut of their axis takes the pair of scale and zero with it.
LARGER |= {"weight_int4pack_mm": 1028}
# A head of three pairs, of which two turn, has no cut that leaves whole pairs.
LARGER |= {"rotary_embedding": 24}
# The weights of four gates, and three boxes of four numbers.
LARGER |= {"lstm": 11, "lstm_cell": 11, "box_coder": 12}
# No cut takes an anchor or a class together with its channels.
LARGER |= {"yolo_box": 20}
_REDUCED = {"reduction", "zero reduction", "a 0-d tensor"}
_LEVELS = {"zero quant_min", "negative quant_min", "huge quant_min", "huge quant_max"}
# The features in which the smallest cases of an op may differ, since no step leads from one to the other.
EITHER_OR = {
    # A 2-d or a 3-d grid.
    "affine_grid": {"8+ elements"},
    "grid_sample": {"rank 5+"},
    # Running statistics; or training, whose two values for a channel may lie along a third axis.
    "batch_norm": {"running_mean", "running_var", "training", "rank 3+"},
    "batch_norm_relu": {"running_mean", "running_var", "training", "rank 3+"},
    # The levels lie around the zero point, wherever that is.
    "fake_quantize_per_tensor_affine": _LEVELS,
    "fake_quantize_per_channel_affine": _LEVELS,
    "weight_int4pack_mm": {"256+ elements"},
    # Stacks of matrices, or offsets.
    "grouped_mm": {"offs", "int32 indices", "rank 3+"},
    # A mask like the logits, or one for the scores of heads.
    "masked_softmax": {"mask_type", "rank 2+", "rank 3+"},
    # Heads on an axis or side by side; angles by token or by position; and that head of three pairs.
    "rotary_embedding": {"num_heads", "position_ids", "rotary_embedding_dim", "8+ elements"},
    # Two halves or two tensors.
    "silu_and_mul": {"other"},
    # The lower bound stays below the upper, wherever that is.
    "randint": {"zero low", "negative low"},
    # A lower or an upper limit.
    "clamp": {"min", "max"},
    # Class indices, with or without a batch axis; or probabilities.
    "cross_entropy": {"target", "probabilities", "rank 2+"},
    "nll_loss": {"rank 2+"},
    # A mask or indices.
    "index_put": {"a mask in indices", "a tensor in indices"},
    # The slice of a vector is 0-d, and no pass takes a tensor's last axis.
    "select_scatter": {"rank 2+"},
    # An empty tensor grows to ones, which a shape of one element has no place for.
    "unravel_index": {"an empty tensor"},
    # A gradient for each element, or one for their sum.
    **{f"{loss}_backward": _REDUCED for loss in ("mse_loss", "smooth_l1_loss", "huber_loss")},
    "binary_cross_entropy_backward": _REDUCED,
    "nll_loss_backward": {*_REDUCED, "rank 2+"},
    # With or without a batch axis, whose loss would leave a 0-d tensor.
    **{op: {"rank 2+"} for op in ("cosine_embedding_loss", "multi_margin_loss", "embedding_dense_backward")},
    # The rank of the gradient follows from that of the sizes, and no pass changes both.
    "select_backward": {"a 0-d tensor"},
    "diagonal_backward": {"rank 2+"},
    "convolution_backward": {"rank 5+"},
    # The statistics keep the normalised axes, and a gradient is asked only of a weight that is given.
    "native_layer_norm_backward": {"output_mask", "weight", "rank 2+", "rank 3+"},
    # Running statistics, or those of training.
    "native_batch_norm": {"running_mean", "running_var", "training", "rank 3+"},
    "native_batch_norm_backward": {"running_mean", "running_var", "save_mean", "save_invstd", "train"},
    # Encoding or decoding.
    "box_coder": {"code_type=decode_center_size", "rank 3+"},
    "yolo_box": {"8+ elements"},
    # The data are indices too, in either width.
    "gather_tree": {"int32 indices", "int64"},
    # A pivot of one row or of two.
    "ldl_solve": {"negative indices"},
    # The default hop is a quarter of the window, and so needs a longer one.
    "stft": {"hop_length"},
    "istft": {"hop_length"},
    # The only valid index of one is zero, which would be a new feature.
    "shard_index": {"an empty tensor", "zero"},
    # A size or a factor.
    "interpolate": {"size", "scale_factor"},
    # The length of the index's last axis is a number of the operand's axes, and may be 0.
    "scatter_nd_add": {"rank 2+", "rank 3+", "rank 5+", "an empty tensor"},
}


def shrunk(case, fails):
    def run(case):
        return Result(case, Target("any"), Outcome(), FAILED if fails(case) else PASSED)

    shrinker = Shrinker(run(case), run, lambda: False)
    assert shrinker.shrink()
    return shrinker.best.case


@pytest.mark.parametrize("op", catalogue.ops())
def test_an_op_that_always_fails_shrinks_to_one_trigger(op, seed):
    cases = Generator(catalogue.ops()[op], dtypes.STORED, np.random.default_rng(seed), 0.5).cases(9, fills=1)
    smallest = [shrunk(case, lambda _: True) for case in cases]
    assert max(case.elements for case in smallest) <= LARGER.get(op, MOST_ELEMENTS)
    triggers = {features(case) - EITHER_OR.get(op, set()) for case in smallest}
    assert len(triggers) == 1, [sorted(trigger) for trigger in triggers]


@pytest.mark.parametrize(("op", "args"), [("reshape", {"shape": (8, 125)}), ("split", {"size": (300, 700)})])
def test_sizes_follow_a_length_that_the_bug_needs(call, op, args):
    case = shrunk(call(op, x=np.ones(1000), **args), lambda case: case.elements > 64)
    assert case.elements == 65


def test_an_index_loses_the_coordinates_of_axes_that_go(call):
    case = call("gather_nd", x=np.ones((1,) * 6), index=np.zeros((1, 6), int))
    assert shrunk(case, lambda _: True).tensors["x"].ndim == 1


def test_a_0d_operand_that_is_broadcast_is_no_trigger(call):
    case = call("masked_fill", x=np.array(1.0), mask=[True] * 20, value=np.array(2.0))
    assert "a 0-d tensor" not in features(shrunk(case, lambda case: case.tensors["mask"].size > 9))


def test_shrinking_does_not_slide_into_another_bug(call):
    def fails(case):
        values = case.tensors["x"].values
        return (values == 0).any() or values.size > 4

    case = shrunk(call("abs", x=np.arange(1, 30)), fails)
    assert case.tensors["x"].values.tolist() == [1] * 5


def test_a_trigger_is_taken_away_and_the_rest_is_kept(call):
    case = call("tril", "float16", x=[[np.nan, 0], [-5, 1]], diagonal=1)
    variants = without(case, frozenset({"NaN", "diagonal", "half precision"}))
    assert [features(case) - features(variant) for variant in variants] == [
        {"NaN"},
        {"diagonal"},
        {"half precision"},
    ]


def test_operands_that_do_not_broadcast_are_not_spread(call):
    assert list(ordinary_shapes(call("add", x=[1, 1], other=[1, 1, 1], probe="invalid shape"))) == []
