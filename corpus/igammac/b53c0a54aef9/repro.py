# igammac gives a wrong result (tiny values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x, other):
    return (jax.scipy.special.gammaincc(x, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1.1754944e-38], 'float32'))
other = jax.device_put(np.array([0.5], 'float32'))
result = program(x, other)
actual = np.asarray(result[0])
expected = np.array([6.580106983988648e-39])
bound = np.array([4.4e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
