# quantile gives a result of the wrong shape (a 0-d tensor, keepdim)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.quantile(x, 0.5, None, method='linear', keepdims=True),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array(1.0, 'float32'))
result = program(x)
actual = (result[0].dtype.name, tuple(result[0].shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
