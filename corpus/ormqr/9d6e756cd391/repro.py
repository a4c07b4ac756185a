# ormqr accepts an invalid shape
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
from jax import lax

def program(x, tau, other):
    result = lax.linalg.ormqr(x, tau, other, left=True, transpose=False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[1.0], [1.0]], 'float32'))
tau = jax.device_put(np.array([1.0, 1.0], 'float32'))
other = jax.device_put(np.array([[1.0], [1.0]], 'float32'))
print('expected: an exception: there are more scales than vectors')
try:
    result = program(x, tau, other)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
