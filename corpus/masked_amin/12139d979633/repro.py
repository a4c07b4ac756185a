# masked_amin gives a wrong result (256+ elements, NaN)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, mask):
    return (jnp.min(x, None, keepdims=False, where=mask, initial=np.inf),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = np.full((4096,), 1.0, 'float32')
x.flat[[4095]] = [np.nan]
x = jax.device_put(x)
mask = jax.device_put(np.array([True], 'bool'))
result = program(x, mask)
actual = np.asarray(result[0])
expected = np.array(np.nan)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
