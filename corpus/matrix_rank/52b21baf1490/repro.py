# matrix_rank gives a wrong result (rtol)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.linalg.matrix_rank(x, tol=None, rtol=0.55, hermitian=False),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[1.0, 1.0], [3.0, 1.0]], 'float32'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array(1, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
