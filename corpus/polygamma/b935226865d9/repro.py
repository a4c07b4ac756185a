# polygamma gives a wrong gradient for x (negative values, zero n)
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

def program(x):
    return (jax.scipy.special.polygamma(0, x),)

jax.config.update('jax_enable_x64', True)
jax.config.update('jax_platforms', 'cpu')
x = jax.device_put(np.array([-10.5], 'float32'))
result = program(x)
upstream = jax.device_put(np.array([1.0], 'float32'))
gradients = gradients_of(program, (0,), (0,), [x], [upstream])
actual = np.zeros((1,)) if gradients[0] is None else np.asarray(gradients[0])
expected = np.array([9.778757739814811])
bound = np.array([2.93e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
