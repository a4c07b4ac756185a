# adadelta accepts an invalid shape
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def applied(kernel, state, **options):
    variables = {name: tf.Variable(tensor) for name, tensor in state.items()}
    for name, value in options.items():
        options[name] = tf.constant(value, state['var'].dtype) if type(value) in (int, float) else value
    kernel(**{name: variable.handle for name, variable in variables.items()}, **options)
    return tuple((variable.value() for variable in variables.values()))

def program(x, grad, square_avg, acc_delta):
    result = applied(tf.raw_ops.ResourceApplyAdadelta, {'var': x, 'accum': square_avg, 'accum_update': acc_delta}, grad=grad, lr=1.0, rho=0.9, epsilon=1e-06)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
grad = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
square_avg = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
acc_delta = tf.constant(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = program(x, grad, square_avg, acc_delta)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
