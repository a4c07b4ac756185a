# scatter_reduce raises NotImplementedError in backward (reduce=prod)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax
import jax.numpy as jnp

def gradients_of(program, wanted, seeded, inputs, upstreams):
    def seeded_results(leaves):
        results = program(*(leaves.get(place, tensor) for place, tensor in enumerate(inputs)))
        return [results[place] for place in seeded]
    _, pullback = jax.vjp(seeded_results, {place: inputs[place] for place in wanted})
    found, = pullback([tensor.conj() if tensor.dtype.kind == 'c' else tensor for tensor in upstreams])
    return [found[place].conj() if found[place].dtype.kind == 'c' else found[place] for place in wanted]

def program(x, index, src):
    return (x.at[tuple((index if axis == 0 else grid for axis, grid in enumerate(jnp.indices((1,), sparse=True))))].multiply(src),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: gradients')
print('actual, when found: NotImplementedError: scatter_mul gradients are only implemented if `unique_indices=True`', flush=True)
x = jax.device_put(np.array([1.0], 'float32'))
index = jax.device_put(np.array([0], 'int64'))
src = jax.device_put(np.array([1.0], 'float32'))
result = program(x, index, src)
upstream = jax.device_put(np.array([1.0], 'float32'))
gradients = gradients_of(program, (2,), (0,), [x, index, src], [upstream])
print('actual:', [None if g is None else np.asarray(g) for g in gradients])
