# geometric draws a value that it never should (scalar p)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
draws = []
for seed in [1228743445, 1228743446]:
    paddle.seed(seed)
    for _ in range(506):
        result = paddle.empty_like(x).geometric_(0.5)
        draws.append(np.array(result.numpy(), float))
draws = np.array(draws)
low = np.full((1,), 0.9999999999999929)
high = np.full((1,), 101.98865668437529)
hits = ~((draws >= low) & (draws <= high)) & np.isfinite(low)
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
