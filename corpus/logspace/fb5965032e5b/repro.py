# logspace gives a result of the wrong dtype (dtype: half precision, scalar end, scalar start)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import oneflow as flow

result = flow.logspace(2.0, 2.0, 1, 10.0, dtype=flow.float16, device='cpu')
actual = (str(result.dtype).removeprefix('oneflow.'), tuple(result.shape))
expected = ('float16', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
