# mul gives a wrong result (float64, scalar x)
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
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

def execute(traced, *inputs):
    feed = {name: inputs[place].numpy() for name, place in traced.feeds.items()}
    with static_mode():
        arrays = traced.executor.run(traced.main, feed, traced.fetches, scope=traced.scope)
    return [paddle.to_tensor(array) for array in arrays]

class Static:

    def __init__(self, *tracing):
        self.traced = trace(*tracing)

    def __call__(self, *inputs):
        load_weights(self.traced, inputs, paddle.framework._current_expected_place())
        return execute(self.traced, *inputs)

def program(other):
    return (0.1 * other,)

paddle.set_device('cpu')
other = paddle.to_tensor(np.array([1.0], 'float64'))
compiled = Static(program, [other], (), [{}])
result = compiled(other)
actual = result[0].numpy()
expected = np.array([0.1])
bound = np.array([2.3e-17])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
