# tanh gives a wrong result (complex numbers)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.tanh(x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([-0.0062057814 - 1.5667582j], 'complex64'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([(-113.20793938927505-73.66297349205793j)])
bound = np.array([0.000129])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
