# lerp gives a result of the wrong shape in place (a 0-d tensor, scalar weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array(1.0, 'float32'))
end = paddle.to_tensor(np.array(1.0, 'float32'))
x.lerp_(end, 1.0)
actual = (str(x.dtype).removeprefix('paddle.'), tuple(x.shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
