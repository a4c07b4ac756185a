# scaled_dot_product_attention raises ValueError (half precision)
# Found by fuzzops on jax/jit 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def program(x, key, value):
    return (jax.nn.dot_product_attention(x[:, None], key[:, None], value[:, None], None, None, scale=None, is_causal=False)[:, 0],)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: [[1.0]]')
print("actual, when found: ValueError: The precision 'F16_F16_F32' is not supported by dot_general on CPU", flush=True)
x = jax.device_put(np.array([[1.0]], 'float16'))
key = jax.device_put(np.array([[1.0]], 'float16'))
value = jax.device_put(np.array([[1.0]], 'float16'))
compiled = jax.jit(program)
result = compiled(x, key, value)
print('actual:', np.asarray(result[0]))
