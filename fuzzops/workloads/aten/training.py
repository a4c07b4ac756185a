"""The rules for ATen's recurrent layers, batch norms and fused optimisers.

A backward that reads a kernel's private workspace becomes its forward op, whose gradient is checked.
"""

from functools import partial

from fuzzops.workloads.aten.by_name import Arguments, Rule, by_name, each, like
from fuzzops.workloads.plan import Plan, demand, plan

ON_LISTS = ("_fused_adam_", "_fused_adamw_", "_fused_sgd_", "_fused_adagrad_")
"""Beside the `_foreach` operators, those that do one thing for each member of their lists."""

_CELLS = ("rnn_relu", "rnn_tanh", "lstm", "gru")
_STATES = {
    "grads": "grad",
    "exp_avgs": "exp_avg",
    "exp_avg_sqs": "exp_avg_sq",
    "max_exp_avg_sqs": "max_exp_avg_sq",
    "momentum_buffer_list": "momentum_buffer",
    "state_sums": "state_sum",
}
# A file does not hold the step's number. In an early one the corrections of the bias are large.
_STEP = 3
_GRADIENT_SCALE = 1024.0


def _onednn_layer(a: Arguments) -> Plan:
    """One direction of one layer. Its input always has the steps first."""
    demand(not a["batch_sizes"], "lstm is not covered with packed sequences")
    weights = [value for name, value in a.items() if name.startswith("weight")]
    hx, cx = (state.reshaped(1, *state.shape) for state in (a["hx_"], a.get("cx_") or a["cx_tmp"]))
    params = weights if a["has_biases"] else weights[:2]
    return plan("lstm", x=a["x"], hx=hx, cx=cx, params=params, has_biases=a["has_biases"])


def _cudnn_layers(a: Arguments) -> Plan:
    """The dropout between layers is left out."""
    op, layers = _CELLS[a["mode"]], a.only("x hx cx num_layers batch_first bidirectional")
    demand(not a["batch_sizes"], f"{op} is not covered with packed sequences")
    return by_name(
        op,
        layers if a["cx"] else layers.without("cx"),
        params=a["weight"],
        has_biases=a["weight_stride0"] > 3,
    )


def _batch_norm(training: bool | None, a: Arguments) -> Plan:
    return by_name(
        "native_batch_norm",
        a.only("x weight bias running_mean running_var"),
        training=a["training"] if training is None else training,
        momentum=a.get("momentum", a.get("exponential_average_factor")),
        eps=a.get("eps", a.get("epsilon")),
    )


def _batch_norm_backward(a: Arguments) -> Plan:
    return by_name(
        "native_batch_norm_backward",
        a.only("x weight running_mean running_var save_mean output_mask"),
        grad_out=a.get("grad_out", a.get("grad_output")),
        save_invstd=a["save_var"],
        train=a.get("update", True),
        eps=a.get("eps", a.get("epsilon")),
    )


def _step(op: str, a: Arguments) -> Plan:
    own = {name: a[listed] for listed, name in _STATES.items() if listed in a}
    if "state_steps" in a:
        own["step"] = _STEP
    if a["grad_scale"]:
        own["grad_scale"] = _GRADIENT_SCALE
    if a.get("is_first_step"):
        own["momentum_buffer"] = None
    rest = a.without(" ".join(_STATES)).without("state_steps amsgrad grad_scale found_inf is_first_step")
    return by_name(op, rest, "as fused", **own)


def _unscaled(a: Arguments) -> Plan:
    return plan("amp_foreach_non_finite_check_and_unscale", grads=a["x"], inv_scale=1 / _GRADIENT_SCALE)


RULES: dict[str, Rule] = {
    **each("mkldnn_rnn_layer mkldnn_rnn_layer_backward", _onednn_layer),
    **each("_cudnn_rnn _cudnn_rnn_backward", _cudnn_layers),
    **each("_native_batch_norm_legit cudnn_batch_norm miopen_batch_norm", partial(_batch_norm, None)),
    **each("_native_batch_norm_legit_no_training _batch_norm_no_update", partial(_batch_norm, False)),
    "_batch_norm_with_update": partial(_batch_norm, True),
    **each("batch_norm_backward cudnn_batch_norm_backward miopen_batch_norm_backward", _batch_norm_backward),
    **{op: like(op, "N C HxW") for op in ("native_group_norm", "native_group_norm_backward")},
    "_amp_foreach_non_finite_check_and_unscale": _unscaled,
    "_fused_rms_norm_backward": lambda a: by_name("rms_norm", a.only("x normalized_shape weight")),
    **{name.removesuffix("_"): partial(_step, name.split("_")[2]) for name in ON_LISTS},
}
