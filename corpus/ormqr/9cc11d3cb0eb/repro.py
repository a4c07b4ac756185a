# ormqr raises NotImplementedError in backward
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
from jax import lax

def gradients_of(program, wanted, seeded, inputs, upstreams):
    def seeded_results(leaves):
        results = program(*(leaves.get(place, tensor) for place, tensor in enumerate(inputs)))
        return [results[place] for place in seeded]
    _, pullback = jax.vjp(seeded_results, {place: inputs[place] for place in wanted})
    found, = pullback([tensor.conj() if tensor.dtype.kind == 'c' else tensor for tensor in upstreams])
    return [found[place].conj() if found[place].dtype.kind == 'c' else found[place] for place in wanted]

def program(x, tau, other):
    return (lax.linalg.ormqr(x, tau, other, left=True, transpose=False),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: gradients')
print("actual, when found: NotImplementedError: Differentiation rule for 'ormqr' not implemented", flush=True)
x = jax.device_put(np.array([[1.0]], 'float32'))
tau = jax.device_put(np.array([1.0], 'float32'))
other = jax.device_put(np.array([[1.0]], 'float32'))
result = program(x, tau, other)
upstream = jax.device_put(np.array([[1.0]], 'float32'))
gradients = gradients_of(program, (0,), (0,), [x, tau, other], [upstream])
print('actual:', [None if g is None else np.asarray(g) for g in gradients])
