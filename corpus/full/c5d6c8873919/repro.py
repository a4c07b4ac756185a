# full raises AssertionError (scalar fill_value)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import oneflow as flow

print('expected: 1')
print("actual, when found: AssertionError: size of tensor doesn't exists", flush=True)
result = flow.full((), 1, dtype=None, device='cpu')
print('actual:', result.detach().numpy())
