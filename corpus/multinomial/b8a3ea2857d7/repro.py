# multinomial draws a class that has no weight (huge values, zero)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([0.0, 1.0, 1.0, 1.0, 1e+20], 'float32'))
draws = []
for seed in [1382260243, 1382260244]:
    paddle.seed(seed)
    for _ in range(512):
        result = paddle.multinomial(x, 2, False)
        draws.append(np.array(result.numpy()))
draws = np.array(draws)
has_weight = np.array([False, True, True, True, True])
last = 4
hits = ~np.take_along_axis(np.array([has_weight]), draws.clip(0, last), -1)
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
