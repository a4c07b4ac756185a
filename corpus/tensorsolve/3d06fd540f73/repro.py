# tensorsolve gives a wrong result (8+ elements, dims)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.linalg.tensorsolve(x, other, (1, 0)),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = np.full((2, 2, 2, 2), 1.0, 'float32')
x.flat[[5, 11, 14]] = [2.0, 2.0, 2.0]
x = jax.device_put(x)
other = jax.device_put(np.array([[1.0, 1.0], [1.0, 2.0]], 'float32'))
result = program(x, other)
actual = np.asarray(result[0])
expected = np.array([[0.0, 1.0], [0.0, 0.0]])
bound = np.array([[4.4e-05, 4.4e-05], [4.4e-05, 4.4e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
