# add+relu6 gives a wrong result (NaN, passes=elementwise_act_onednn_fuse_pass), after elementwise_act_onednn_fuse_pass
# Found by fuzzops on paddle/passes 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
import ast
from functools import cache
from functools import partial
from types import SimpleNamespace
from contextlib import contextmanager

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

def parse_pass(text):
    try:
        match ast.parse(text, mode='eval').body:
            case ast.Name(name):
                return (name, {})
            case ast.Call(ast.Name(name), [], keywords) if all((each.arg for each in keywords)):
                return (name, {each.arg: ast.literal_eval(each.value) for each in keywords})
    except (SyntaxError, ValueError):
        pass
    raise ValueError(f'{text!r} is not of the form name or name(attribute=value, ...)')

def execute_afresh(traced, *inputs):
    traced.executor = paddle.static.Executor()
    try:
        return execute(traced, *inputs)
    finally:
        del traced.executor

@cache
def register_dialects():
    ones = paddle.ones([1])
    execute(trace(lambda x: [x + x], [ones], (), [()]), ones)

def run_passes(traced, passes):
    register_dialects()
    place = paddle.framework._current_expected_place()
    given = {'__place__': place} if isinstance(place, paddle.CUDAPlace) else {}
    with static_mode(), paddle.static.program_guard(traced.main):
        for number, value in enumerate(traced.fetches):
            paddle._pir_ops.fetch(value, f'fetch{number}', number).persistable = True
    traced.fetches, traced.fired = ([], [])
    for text in passes:
        (name, attributes), before = (parse_pass(text), str(traced.main))
        manager = paddle.pir.PassManager(opt_level=4)
        manager.add_pass(name, {'__param_scope__': traced.scope, **given, **attributes})
        manager.run(traced.main)
        traced.fired += [text] * (str(traced.main) != before)
    if not isinstance(place, paddle.CPUPlace):
        for op in traced.main.global_block().ops:
            if op.name() == 'builtin.parameter':
                weight = traced.scope.find_var(op.attrs()['parameter_name']).get_tensor()
                weight.set(np.array(weight), place)

def after_passes(program, inputs, stored, dynamic, passes):
    traced = trace(program, inputs, stored, dynamic)
    run_passes(traced, passes)
    compiled = partial(execute_afresh, traced)
    vars(compiled).update(fired=traced.fired)
    return compiled

def program(x0, x1):
    t0 = paddle.add(x0, x1)
    t1 = F.relu6(t0)
    return (t1,)

paddle.set_device('cpu')
x0 = paddle.to_tensor(np.array([np.nan], 'float32'))
x1 = paddle.to_tensor(np.array([1.0], 'float32'))
compiled = after_passes(program, [x0, x1], (), [{}, {}], ['elementwise_act_onednn_fuse_pass'])
result = compiled(x0, x1)
actual = result[0].numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
