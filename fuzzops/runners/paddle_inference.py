"""Paddle Inference: a traced Program is saved, and loaded by a predictor."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Sequence
from functools import cache
from typing import Any

import paddle

from fuzzops.runners.paddle_static import static_mode, trace


def configure(
    device: str, ir_optim: bool, onednn: bool, fc_passes: bool, threads: int, without: Sequence[str]
) -> Any:
    config = paddle.inference.Config()
    if not device.startswith(("cpu", "cuda", "gpu")):
        raise RuntimeError(f"the predictor is run only on cpu and cuda, not on {device}")
    if device != "cpu":
        config.enable_use_gpu(100, int(device.partition(":")[2] or 0))
    config.enable_onednn() if onednn and device == "cpu" else config.disable_onednn()
    config.set_cpu_math_library_num_threads(threads)
    # The two switches reach only the passes of the old IR, so those of PIR are taken out as well.
    if not ir_optim:
        config.switch_ir_optim(False)
        config.enable_custom_passes([], True)
    if not fc_passes:
        config.disable_onednn_fc_passes()
        without = [*without, "fc_onednn_enable_pass", "fc_activation_fuse_pass"]
    for name in without:
        config.delete_pass(name)
    return config


class Predictor:
    def __init__(self, config: Any, *tracing: Any) -> None:
        traced = trace(*tracing)
        # A model cannot list an output twice.
        fetches = {hash(value): value for value in traced.fetches}
        self.order = [list(fetches).index(hash(value)) for value in traced.fetches]
        self.feeds, feeds = traced.feeds, [traced.values[place] for place in traced.feeds.values()]
        with tempfile.TemporaryDirectory() as folder, static_mode(), paddle.static.scope_guard(traced.scope):
            # Pruning refuses an input that no result depends on.
            options = {"program": traced.main, "skip_prune_program": True}
            paddle.static.save_inference_model(f"{folder}/m", feeds, [*fetches.values()], None, **options)
            config.set_model(f"{folder}/m.json", f"{folder}/m.pdiparams")
            self.predictor = paddle.inference.create_predictor(config)

    def __call__(self, *inputs: Any) -> list[Any]:
        # The predictor shares the memory of what it is given, and reuses that of what it returns.
        names = self.predictor.get_input_names()
        results = self.predictor.run([paddle.to_tensor(inputs[self.feeds[name]].numpy()) for name in names])
        return [results[place].clone() for place in self.order]


@cache
def passes_of(*options: Any) -> list[str]:
    """The PIR passes that a predictor so configured runs and can do without. Only its log tells."""
    with tempfile.TemporaryFile("w+") as log:
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            Predictor(configure(*options), lambda x: [paddle.exp(x)], [paddle.ones([1])], (), [()])
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        log.seek(0)
        names = dict.fromkeys(re.findall(r"Running PIR pass \[(\w+)\]", log.read()))
    return [name for name in names if name != "replace_fetch_with_shadow_output_pass"]
