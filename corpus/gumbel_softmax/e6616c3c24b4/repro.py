# gumbel_softmax gives a gradient that does not match its draw (tau)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32')).detach()
x.stop_gradient = False
draws, slopes = [], []
for seed in range(1104356454, 1104356486):
    paddle.seed(seed)
    result = F.gumbel_softmax(x, 2.0, False, -1)
    upstream = paddle.to_tensor(np.array([1.0, 2.0], 'float32'))
    draws.append(np.array(result.numpy(), float))
    gradients = paddle.grad(result, [x], upstream, allow_unused=True)
    slopes.append(np.zeros_like(draws[0]) if gradients[0] is None else np.array(gradients[0].numpy(), float))
draws, gradients, upstream = np.array(draws), np.array(slopes), np.array(upstream.numpy(), float)
bound = 7.152557373046875e-07
tau = 2.0
hits = ~(abs(gradients - draws * (upstream - (draws * upstream).sum(1, keepdims=True)) / tau) <= 4 * bound * abs(upstream).max() / tau)
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
