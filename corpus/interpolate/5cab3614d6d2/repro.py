# interpolate gives a wrong result (infinity, mode=bilinear, size)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.export

def program(x):
    return (jax.image.resize(x, (1, 1, 2, 1), 'bilinear', False),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[[[np.inf], [1.0], [1.0]]]], 'float32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([[[[np.inf], [1.0]]]])
bound = np.array([[[[0.0], [4.5e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
