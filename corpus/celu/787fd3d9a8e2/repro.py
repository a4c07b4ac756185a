# celu gives a wrong result (alpha, half precision, negative values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x):
    return (jax.nn.celu(x, -0.25),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([-3.0], 'float16'))
result = program(x)
actual = np.asarray(result[0])
expected = np.array([-40688.44785475098])
bound = np.array([12500.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
