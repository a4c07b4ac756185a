# kthvalue gives a wrong result (huge values, integers, negative values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp
from jax import lax

def program(x):
    return tuple(tuple((lax.index_in_dim(parted, 0, -1, False) for parted in (jnp.partition(x, 0, -1), jnp.argpartition(x, 0, -1).astype('int64')))))

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1, -2147483648], 'int32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array(-2147483648, 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
