# margin_ranking_loss gives a result of the wrong shape (a 0-d tensor, margin)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array(1.0, 'float32'))
other = paddle.to_tensor(np.array(1.0, 'float32'))
target = paddle.to_tensor(np.array(1.0, 'float32'))
result = F.margin_ranking_loss(x, other, target, 2.0, 'none')
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
