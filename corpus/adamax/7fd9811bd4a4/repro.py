# adamax gives a wrong secondary result (NaN in grad)
# Found by fuzzops on tensorflow 2.22.0. Exits with 0 once the bug is gone.
import numpy as np
import tensorflow as tf

def applied(kernel, state, **options):
    variables = {name: tf.Variable(tensor) for name, tensor in state.items()}
    for name, value in options.items():
        options[name] = tf.constant(value, state['var'].dtype) if type(value) in (int, float) else value
    kernel(**{name: variable.handle for name, variable in variables.items()}, **options)
    return tuple((variable.value() for variable in variables.values()))

def program(x, grad, exp_avg, exp_inf):
    return tuple(applied(tf.raw_ops.ResourceApplyAdaMax, {'var': x, 'm': exp_avg, 'v': exp_inf}, grad=grad, lr=1.0, beta1=0.9, beta2=0.999, epsilon=1e-08, beta1_power=0.9))

tf.config.set_visible_devices([], 'GPU')
x = tf.constant(np.array([1.0], 'float32'))
grad = tf.constant(np.array([np.nan], 'float32'))
exp_avg = tf.constant(np.array([1.0], 'float32'))
exp_inf = tf.constant(np.array([1.0], 'float32'))
result = program(x, grad, exp_avg, exp_inf)
actual = np.asarray(result[2].numpy(), 'float32')
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
