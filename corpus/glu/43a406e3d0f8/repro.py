# glu gives a wrong result (half precision)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.nn.glu(x, -1),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1.0, -12.0], 'float16'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([6.144174602214718e-06])
bound = np.array([1.5e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
