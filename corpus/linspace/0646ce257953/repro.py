# linspace raises RuntimeError (dtype: integers, scalar end, scalar start)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import oneflow as flow

print('expected: [1, 1, 2]')
print('actual, when found: RuntimeError: Error:  step must be nonzero.', flush=True)
result = flow.linspace(1, 2, 3, dtype=flow.int32, device='cpu')
print('actual:', result.detach().numpy())
