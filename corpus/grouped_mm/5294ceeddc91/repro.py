# grouped_mm raises NotImplementedError (an unbatched input, int32 indices, offs, vmap)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp
from jax import lax

def program(x, other, offs):
    return (lax.ragged_dot_general(x, other, jnp.diff(offs, prepend=0), lax.RaggedDotDimensionNumbers((([1], [0]), ([], [])), [1], [])),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: [0.0]')
print('actual, when found: NotImplementedError: ragged_dot vmap over any dim but 0 - NYI', flush=True)
def transformed(x, other, offs):
    def sample(x, other, offs):
        return program(x, other, offs)
    return jax.vmap(sample, (None, 0, None))(x, other, offs)

x = jax.device_put(np.array([[1.0]], 'float32'))
other = jax.device_put(np.array([[[1.0]], [[0.5]]], 'float32'))
offs = jax.device_put(np.array([0], 'int32'))
result = transformed(x, other, offs)
print('actual:', result)
