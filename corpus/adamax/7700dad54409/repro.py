# adamax dies with SIGABRT (integers, invalid call)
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
    result = applied(tf.raw_ops.ResourceApplyAdaMax, {'var': x, 'm': exp_avg, 'v': exp_inf}, grad=grad, lr=1.0, beta1=0.9, beta2=0.999, epsilon=1e-08, beta1_power=0.9)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

tf.config.set_visible_devices([], 'GPU')
print('expected: an exception: the operands must have one dtype')
print('actual, when found: the process ends with SIGABRT: Check failed: dtype() == expected_dtype (3 vs. 1)  float expected, got int32', flush=True)
x = tf.constant(np.array([1.0], 'float32'))
grad = tf.constant(np.array([1.0], 'float32'))
exp_avg = tf.constant(np.array([1], 'int32'))
exp_inf = tf.constant(np.array([1.0], 'float32'))
try:
    result = program(x, grad, exp_avg, exp_inf)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
