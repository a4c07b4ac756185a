"""PaddlePaddle: a static graph after named PIR passes."""

from dataclasses import replace

from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import PASSES, WITHOUT, Option
from fuzzops.adapters.paddle._scripts import PassesScript
from fuzzops.adapters.paddle.modes import STATIC

_GENERAL = """identity_op_clean_pass common_subexpression_elimination_pass silu_fuse_pass conv2d_bn_fuse_pass
    matmul_transpose_fuse_pass remove_redundant_transpose_pass horizontal_fuse_pass""".split()  # noqa: SIM905
# In the predictor's order, since some match only what earlier ones have made.
_FOR_CPU = """depthwise_conv_onednn_pass squeeze_transpose_onednn_fuse_pass conv2d_bn_onednn_fuse_pass
    conv2d_bias_bn_onednn_fuse_pass conv2d_bias_fuse_pass conv2d_transpose_bn_fuse_pass
    conv2d_transpose_bias_bn_fuse_pass conv2d_transpose_bias_fuse_pass conv3d_bias_fuse_pass
    conv_elementwise_add_onednn_fuse_pass conv_activation_onednn_fuse_pass
    conv_concat_activation_onednn_fuse_pass matmul_scale_fuse_pass scale_matmul_fuse_pass
    reshape_transpose_matmul_fuse_pass matmul_transpose_reshape_fuse_pass matmul_add_act_fuse_pass
    matmul_reshape_add_fuse_pass fc_onednn_enable_pass matmul_elementwise_add_fuse_pass
    matmul_activation_fuse_pass fc_activation_fuse_pass self_attention_fuse_pass batch_norm_act_fuse_pass
    softplus_activation_fuse_pass shuffle_channel_detect_pass elementwise_act_onednn_fuse_pass
    operator_scale_onednn_fuse_pass operator_unsqueeze_onednn_fuse_pass operator_reshape_onednn_fuse_pass
    """.split()  # noqa: SIM905
_DRAWN = (*_GENERAL, *_FOR_CPU)
# The others make oneDNN ops, which no other device has.
_ONEDNN = sorted({*_FOR_CPU} - {"matmul_scale_fuse_pass", "matmul_add_act_fuse_pass"})

_KEPT = f"""[name for name in {PASSES} if name not in {WITHOUT}] if device == 'cpu'
    else [name for name in {PASSES} if name not in {WITHOUT} and name.partition('(')[0] not in {_ONEDNN}]"""


class _Script(PassesScript):
    kept = _KEPT


_PASSES = replace(
    STATIC,
    build=f"after_passes(program, inputs, stored, dynamic, {_KEPT})",
    backward="",
    runners=("fuzzops.runners.paddle_passes",),
    script=_Script,
    setup=None,
    simpler="static",
    options=(Option(PASSES, _DRAWN, several=True, usual=len(_DRAWN)), Option(WITHOUT, (), several=True)),
    fired="compiled.fired",
    passes=PASSES,
    exemptions=(
        *STATIC.exemptions,
        Refusal(
            r"Pass \S+ has not been registered",
            "this build has no such pass",
            source="docs/compilers.md: --pass names a registered PIR pass",
        ),
        Refusal(
            "is not of the form name or",
            "a pass is written as name or name(attribute=literal, ...)",
            source="fuzzops.runners.pass_syntax.parse_pass",
        ),
        Refusal(
            "The pass attr is not supported",
            "an attribute is a bool, a number or a string",
            source="docs/compilers.md: --pass takes literal attributes",
        ),
        Refusal(
            "place attribute is required",
            "the pass needs a place, which Python can give only on a GPU",
            source="docs/compilers.md: --pass takes literal attributes, and a place is none",
        ),
    ),
)

FAMILY = Family(modes={"passes": _PASSES})
