# xlog1py raises TypeError in backward (scalar x)
# Found by fuzzops on jax 0.10.2. Exits with 0 once the bug is gone.
import numpy as np
import jax

def gradients_of(program, wanted, seeded, inputs, upstreams):
    def seeded_results(leaves):
        results = program(*(leaves.get(place, tensor) for place, tensor in enumerate(inputs)))
        return [results[place] for place in seeded]
    _, pullback = jax.vjp(seeded_results, {place: inputs[place] for place in wanted})
    found, = pullback([tensor.conj() if tensor.dtype.kind == 'c' else tensor for tensor in upstreams])
    return [found[place].conj() if found[place].dtype.kind == 'c' else found[place] for place in wanted]

def program(other):
    return (jax.scipy.special.xlog1py(1, other),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
print('expected: gradients')
print('actual, when found: TypeError: Called multiply with a float0 array. float0s do not support any operations by design because they are not compatible with non-trivial vector spaces. No implicit dtype conversion is done. You can use np.zeros_like(arr, dtype=np.float) to cast a float0 array to a regular zeros array.', flush=True)
other = jax.device_put(np.array([1.0], 'float32'))
result = program(other)
upstream = jax.device_put(np.array([1.0], 'float32'))
gradients = gradients_of(program, (0,), (0,), [other], [upstream])
print('actual:', [None if g is None else np.asarray(g) for g in gradients])
