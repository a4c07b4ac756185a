# frexp gives a wrong secondary result (tiny values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return tuple(jnp.frexp(x))

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1e-45], 'float32'))
result = program(x)
actual = np.asarray(result[1])
expected = np.array([-148], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
