# hann_window raises RuntimeError (dtype: half precision)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: Error: hann_window expects floating point dtypes, got: oneflow.float16', flush=True)
result = flow.hann_window(1, True, dtype=flow.float16, device='cpu')
print('actual:', result.detach().numpy())
