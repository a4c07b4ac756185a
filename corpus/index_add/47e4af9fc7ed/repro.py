# index_add raises TypeError (bool)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x, index, source):
    return (x.at[index,].add(source),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: [True]')
print('actual, when found: TypeError: add does not accept dtype bool at position 0. Accepted dtypes at position 0 are subtypes of integer, floating, complexfloating.', flush=True)
x = jax.device_put(np.array([True], 'bool'))
index = jax.device_put(np.array([0], 'int64'))
source = jax.device_put(np.array([True], 'bool'))
result = program(x, index, source)
print('actual:', np.asarray(result[0]))
