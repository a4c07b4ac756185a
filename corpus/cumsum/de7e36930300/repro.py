# cumsum gives a wrong result (dtype, dtype: half precision)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.cumsum(x, 0, 'float16'),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = np.full((83,), 0.94921875, 'float32')
x.flat[[32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62]] = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
x = jax.device_put(x)
result = program(x)
actual = np.asarray(result[0])
actual = actual.reshape(-1)[[15, 16, 17, 30, 31, 32, 44, 66]]
expected = np.array([15.1875, 16.13671875, 17.0859375, 29.42578125, 30.375, 31.375, 43.22265625, 64.61328125])
bound = np.array([0.0298, 0.0317, 0.0336, 0.0578, 0.0597, 0.0616, 0.085, 0.127])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
