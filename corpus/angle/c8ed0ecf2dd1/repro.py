# angle gives a wrong result (complex numbers, float64, huge values, negative values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.angle(x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([-1.7976931348623157e+308 + 5e-324j], 'complex128'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([3.141592653589793])
bound = np.array([2.93e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
