# rand draws a value that it never should (dtype: half precision)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
draws = []
for seed in [1012362070, 1012362071]:
    paddle.seed(seed)
    for _ in range(512):
        result = paddle.rand([30, 3], dtype='float16')
        draws.append(np.array(result.numpy(), float))
draws = np.array(draws)
hits = draws == 1
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
