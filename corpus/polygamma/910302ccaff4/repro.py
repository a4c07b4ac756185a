# polygamma gives a result of the wrong dtype (bool)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.scipy.special.polygamma(1, x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([True], 'bool'))
result = program(x)
actual = (result[0].dtype.name, tuple(result[0].shape))
expected = ('float32', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
