# polygamma gives a wrong result
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.scipy.special.polygamma(35, x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([2.0], 'float32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([1.5036716209543052e+29])
bound = np.array([7.32e+24])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
