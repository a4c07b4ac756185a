# rand draws a value that it never should (dtype: half precision)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

draws = []
for seed in [408656131, 408656132]:
    flow.manual_seed(seed)
    for _ in range(512):
        result = flow.rand((63,), dtype=flow.float16, device='cpu')
        draws.append(np.array(result.detach().numpy(), float))
draws = np.array(draws)
hits = draws == 1
count = hits.sum()
actual, expected = count, (0, 0)
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)
