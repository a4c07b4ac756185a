# polygamma gives a wrong result (huge values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.scipy.special.polygamma(1, x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1e+20], 'float32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([9.99999979959123e-21])
bound = np.array([2.52e-26])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
