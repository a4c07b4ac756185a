# multinomial draws a class twice (large values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([100000000.0, 1.0], 'float32'))
draws = []
for seed in [1765757508, 1765757509]:
    paddle.seed(seed)
    for _ in range(512):
        result = paddle.multinomial(x, 2, False)
        draws.append(np.array(result.numpy()))
draws = np.array(draws)
hits = np.diff(np.sort(draws)) == 0
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
