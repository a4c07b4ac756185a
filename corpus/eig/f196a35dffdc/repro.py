# eig gives a gradient of the wrong dtype for x
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program(x):
    return tuple(paddle.linalg.eig(x))

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32')).detach()
x.stop_gradient = False
upstream = paddle.to_tensor(np.array([1 + 1j], 'complex64'))
upstreams = {'upstream': upstream.numpy()}
feed = {'x': x.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    leaves = [symbols[name] for name in ['x']]
    for leaf in leaves:
        leaf.stop_gradient = False
    fetches = list(program(**symbols))
    results = [fetches[0]]
    seeds = [data(name, y.shape, y.dtype) for name, y in zip(upstreams, results, strict=True)]
    found = paddle.static.gradients(results, leaves, seeds)
    pairs = zip(leaves, found, strict=True)
    fetches = [paddle.zeros_like(leaf) if g is None else g for leaf, g in pairs]
    arrays = Executor().run(main, feed | upstreams, fetches, scope=scope)
gradients = [paddle.to_tensor(array) for array in arrays]
actual = (str(gradients[0].dtype).removeprefix('paddle.'), tuple(gradients[0].shape))
expected = ('float32', (1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
