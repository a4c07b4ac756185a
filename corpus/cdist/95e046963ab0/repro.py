# cdist gives a wrong result (compute_mode=use_mm_for_euclid_dist, NaN, onednn=True), after elementwise_act_onednn_fuse_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import tempfile
from contextlib import contextmanager
from types import SimpleNamespace

@contextmanager
def static_mode():
    paddle.enable_static()
    try:
        yield
    finally:
        paddle.disable_static()

def declare(name, tensor, is_weight, dynamic_axes):
    if is_weight:
        zeros = paddle.nn.initializer.Constant()
        return paddle.pir.core.create_parameter(tensor.dtype, tensor.shape, name, initializer=zeros)
    shape = [-1 if axis in dynamic_axes else size for axis, size in enumerate(tensor.shape)]
    return paddle.static.data(name, shape, tensor.dtype)

def trace(program, inputs, stored, dynamic, wanted=()):
    main, names = (paddle.static.Program(), [f'input_{place}' for place in range(len(inputs))])
    with static_mode(), paddle.static.program_guard(main, paddle.static.Program()):
        values = [declare(name, inputs[i], i in stored, dynamic[i]) for i, name in enumerate(names)]
        for place, value in enumerate(values):
            value.stop_gradient = place not in wanted
        fetches = list(program(*values))
    feeds = {name: place for place, name in enumerate(names) if place not in stored}
    weights = {name: place for place, name in enumerate(names) if place in stored}
    traced = SimpleNamespace(main=main, values=values, fetches=fetches, feeds=feeds, weights=weights)
    traced.scope, traced.executor = (paddle.static.Scope(), paddle.static.Executor())
    load_weights(traced, inputs, paddle.CPUPlace())
    return traced

def load_weights(traced, inputs, place):
    for name, position in traced.weights.items():
        traced.scope.var(name).get_tensor().set(inputs[position].numpy(), place)

def configure(device, ir_optim, onednn, fc_passes, threads, without):
    config = paddle.inference.Config()
    if device != 'cpu':
        config.enable_use_gpu(100, int(device.partition(':')[2] or 0))
    config.enable_onednn() if onednn and device == 'cpu' else config.disable_onednn()
    config.set_cpu_math_library_num_threads(threads)
    if not ir_optim:
        config.switch_ir_optim(False)
        config.enable_custom_passes([], True)
    if not fc_passes:
        config.disable_onednn_fc_passes()
        without = [*without, 'fc_onednn_enable_pass', 'fc_activation_fuse_pass']
    for name in without:
        config.delete_pass(name)
    return config

class Predictor:

    def __init__(self, config, *tracing):
        traced = trace(*tracing)
        fetches = {hash(value): value for value in traced.fetches}
        self.order = [list(fetches).index(hash(value)) for value in traced.fetches]
        self.feeds, feeds = (traced.feeds, [traced.values[place] for place in traced.feeds.values()])
        with tempfile.TemporaryDirectory() as folder, static_mode(), paddle.static.scope_guard(traced.scope):
            options = {'program': traced.main, 'skip_prune_program': True}
            paddle.static.save_inference_model(f'{folder}/m', feeds, [*fetches.values()], None, **options)
            config.set_model(f'{folder}/m.json', f'{folder}/m.pdiparams')
            self.predictor = paddle.inference.create_predictor(config)

    def __call__(self, *inputs):
        names = self.predictor.get_input_names()
        results = self.predictor.run([paddle.to_tensor(inputs[self.feeds[name]].numpy()) for name in names])
        return [results[place].clone() for place in self.order]

def program(x, other):
    return (paddle.cdist(x, other, 2.0, 'use_mm_for_euclid_dist'),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
other = paddle.to_tensor(np.array([[np.nan]], 'float32'))
compiled = Predictor(configure('cpu', True, True, True, 1, ()), program, [x, other], (), [{}, {}])
result = compiled(x, other)
actual = result[0].numpy()
expected = np.array([[np.nan]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
