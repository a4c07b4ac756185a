# interpolate gives a wrong result (mode=linear, NaN, scale_factor)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.image.resize(x, (1, 1, 10), 'linear', False),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[[1.0, 1.0, np.nan]]], 'float32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([[[1.0, 1.0, 1.0, np.nan, np.nan, np.nan, np.nan, np.nan, np.nan, np.nan]]])
bound = np.array([[[1.33e-06, 1.47e-06, 1.62e-06, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
