# uniform gives the same draw in every call (float64, high, low)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float64'))
draws = []
for seed in [808842098, 808842099]:
    paddle.seed(seed)
    for _ in range(512):
        result = paddle.uniform(paddle.shape(x), x.dtype, 0.3, 0.3)
        draws.append(np.array(result.numpy(), float))
draws = np.array(draws)
limit = np.full((1,), 0.30000000000000004)
hits = draws <= limit
count = hits.sum()
actual, expected = count, (383, 1024)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
