# dropout draws a value that it never should (float64, p)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float64'))
draws = []
for seed in [1457205633, 1457205634]:
    paddle.seed(seed)
    for _ in range(512):
        result = F.dropout(x, 0.1, training=True)
        draws.append(np.array(result.numpy(), float))
draws = np.array(draws)
kept = np.full((1,), 1.1111111111111112)
kept_bound = np.full((1,), 9.86864910777917e-16)
dropped = np.full((1,), 0.0)
dropped_bound = 0.0
judged = np.full((1,), True)
hits = judged & ~(abs(draws - kept) <= kept_bound) & ~(abs(draws - dropped) <= dropped_bound)
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
