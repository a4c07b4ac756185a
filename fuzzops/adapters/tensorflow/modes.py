"""TensorFlow: eager, `tf.function` with Grappler, and XLA."""

from fuzzops.adapters.calls import is_dynamic
from fuzzops.adapters.exemptions import Gap, Leniency, Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.images import names
from fuzzops.adapters.mode import WITHOUT, Mode, Option
from fuzzops.adapters.tensorflow._scripts import EagerScript, FunctionScript, XlaScript

_GRAPPLER = (
    "function_optimization",
    "constant_folding",
    "shape_optimization",
    "arithmetic_optimization",
    "layout_optimizer",
    "remapping",
    "loop_optimization",
    "dependency_optimization",
)
_RUNNERS = ("fuzzops.runners.tensorflow_modes",)
_WEIGHTS = Option("weights", ("constants", "constants", "variables"))
_FUNCTION = "Function(program, inputs, dynamic, stored, weights == 'variables', {})"
_BACKWARD = "compiled_gradients(compiled, inputs, wanted, seeded, upstreams)"
_UNKNOWN_COUNT = Refusal(
    "^ValueError: Cannot infer argument `num`",
    "the number of results must be known as the function is traced",
    "unbind",
    is_dynamic,
    source="tf.unstack: Raises",
)
_UNKNOWN_WINDOW = Gap(
    names("adaptive_avg_pool adaptive_max_pool"),
    is_dynamic,
    "the size of a window must be known as the function is traced",
    source="tf.raw_ops.AvgPool and MaxPool: ksize is a list of ints",
)

FAMILY = Family(
    modes={
        "eager": Mode(
            build="program",
            backward="taped(compiled, inputs, wanted, seeded, upstreams)",
            runners=_RUNNERS,
            script=EagerScript,
            aliases=False,
            lifetime=20_000,
        ),
        "function": Mode(
            build=_FUNCTION.format(f"optimisers=grappler(without, {_GRAPPLER})"),
            backward=_BACKWARD,
            runners=_RUNNERS,
            script=FunctionScript,
            options=(_WEIGHTS, Option(WITHOUT, _GRAPPLER, several=True, usual=1)),
            passes=repr(_GRAPPLER),
            dynamic=True,
            stores=True,
            aliases=False,
            exemptions=(_UNKNOWN_COUNT, _UNKNOWN_WINDOW),
        ),
        "xla": Mode(
            build=_FUNCTION.format("jit_compile=True"),
            backward=_BACKWARD,
            runners=_RUNNERS,
            script=XlaScript,
            options=(_WEIGHTS,),
            seconds=30.0,
            dynamic=True,
            stores=True,
            aliases=False,
            exemptions=(
                _UNKNOWN_COUNT,
                _UNKNOWN_WINDOW,
                Refusal(
                    "Detected unsupported operations.*No registered "
                    r"'(MatrixSolveLs|Lu|UniqueWithCounts|Stateless\w+|Bessel[JYK]\w+|Eig|Segment\w+|BlockLSTM\w+"
                    r"|RaggedTensorToSparse|ResizeNearestNeighborGrad)' OpKernel",
                    "XLA cannot compile the op",
                    """lstsq bernoulli poisson randperm exponential lu_factor unique eig eigvals lstm ctc_loss
                    segment_reduce upsample_nearest2d_backward bessel_j0 bessel_j1 bessel_y0 bessel_y1
                    modified_bessel_k0 modified_bessel_k1
                    scaled_modified_bessel_k0 scaled_modified_bessel_k1""",
                    source="tf.function: jit_compile",
                ),
                Refusal(
                    "^UnimplementedError.*Automatic broadcasting not yet implemented",
                    "the value must have the shape of the slice",
                    "setitem",
                    source="tf.raw_ops.TensorStridedSliceUpdate: it does not support broadcasting",
                ),
                Leniency(
                    "invalid",
                    "gather index_select take embedding",
                    "XLA does not check indices",
                    lambda a: a.probe == "invalid index",
                    source="tf.gather: validate_indices",
                ),
                Leniency(
                    "invalid",
                    "div floor_divide remainder fmod",
                    "an integer division by zero gives some value",
                    lambda a: a.probe == "invalid divisor",
                    source="XLA's operation semantics: element-wise binary arithmetic",
                ),
            ),
        ),
    },
)
