# scaled_dot_product_flash_attention_for_cpu gives a wrong secondary result (float64)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def program(x, key, value):
    return tuple((lambda output, total: (output.swapaxes(1, 2), total.swapaxes(1, 2).astype(jnp.promote_types(x.dtype, 'float32'))))(*jax.nn.dot_product_attention(x.swapaxes(1, 2), key.swapaxes(1, 2), value.swapaxes(1, 2), None, scale=None, is_causal=False, return_residual=True)))

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([[[[1.0, 1.0]]]], 'float64'))
key = jax.device_put(np.array([[[[1.0, 1.0]]]], 'float64'))
value = jax.device_put(np.array([[[[1.0, 1.0]]]], 'float64'))
result = program(x, key, value)
actual = np.asarray(result[1])
expected = np.array([[[1.4142135623730951]]])
bound = np.array([[[8.2e-15]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
