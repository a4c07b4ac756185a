# any gives a wrong result (complex numbers)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.any(x, None, keepdims=False),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1j], 'complex64'))
result = program(x)
actual = np.array(bool(result[0]))
expected = np.array(True, 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
