# det gives a wrong result (float64)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x):
    return (jnp.linalg.det(x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[0.0010645631416153873, 0.0002134475791328845, 0.0010568833467120586], [0.658425599857233, 0.13201598367888892, 0.6536756950668683], [1.1100003159954202, 0.22255784652326221, 1.1019927357625188]], 'float64'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array(0.0)
bound = np.array(6.05e-29)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
