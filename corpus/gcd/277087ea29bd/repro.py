# gcd hangs (huge values, integers, negative values)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import jax
import jax.numpy as jnp

def program(x, other):
    return (jnp.gcd(x, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
faulthandler.dump_traceback_later(50, exit=True)
print('expected: [1]')
print('actual, when found: no answer', flush=True)
x = jax.device_put(np.array([-2147483648], 'int32'))
other = jax.device_put(np.array(3, 'int32'))
result = program(x, other)
print('actual:', np.asarray(result[0]))
