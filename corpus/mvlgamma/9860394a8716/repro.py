# mvlgamma accepts an invalid count (zero p)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    result = jax.scipy.special.multigammaln(x, 0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([1.0], 'float32'))
print('expected: an exception: the dimension must be positive')
try:
    result = program(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
