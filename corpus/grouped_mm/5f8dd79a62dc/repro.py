# grouped_mm gives a wrong result (infinity, int32 indices, offs)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp
from jax import lax

def program(x, other, offs):
    return (lax.ragged_dot(x, other, jnp.diff(offs, prepend=0)),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[1.0]], 'float32'))
other = jax.device_put(np.array([[[np.inf]], [[1.0]]], 'float32'))
offs = jax.device_put(np.array([0, 1], 'int32'))
result = program(x, other, offs)
actual = np.asarray(result[0])
expected = np.array([[1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
