# interpolate gives a wrong result (infinity, mode=linear, scale_factor)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.image.resize(x, (1, 1, 10), 'linear', False),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[[np.inf, 1.0, 1.0]]], 'float32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([[[np.inf, np.inf, np.inf, np.inf, np.inf, np.nan, np.nan, 1.0, 1.0, 1.0]]])
bound = np.array([[[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.34e-06, 2.48e-06, 2.62e-06]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
