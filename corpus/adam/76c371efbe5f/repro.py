# adam accepts an invalid shape (max_exp_avg_sq)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def applied(kernel, state, **options):
    variables = {name: tf.Variable(tensor) for name, tensor in state.items()}
    for name, value in options.items():
        options[name] = tf.constant(value, state['var'].dtype) if type(value) in (int, float) else value
    kernel(**{name: variable.handle for name, variable in variables.items()}, **options)
    return tuple((variable.value() for variable in variables.values()))

def program(x, grad, exp_avg, exp_avg_sq, max_exp_avg_sq):
    result = applied(tf.raw_ops.ResourceApplyAdamWithAmsgrad, {'var': x, 'm': exp_avg, 'v': exp_avg_sq, 'vhat': max_exp_avg_sq}, grad=grad, lr=1.0, beta1=0.9, beta2=0.999, epsilon=1e-08, beta1_power=0.9, beta2_power=0.999)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
grad = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
exp_avg = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
exp_avg_sq = tf.constant(np.array([1.0, 1.0, 1.0], 'float32'))
max_exp_avg_sq = tf.constant(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = program(x, grad, exp_avg, exp_avg_sq, max_exp_avg_sq)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
