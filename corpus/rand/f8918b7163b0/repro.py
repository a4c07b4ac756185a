# rand dies with SIGABRT (invalid count, negative shape)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import oneflow as flow

print('expected: an exception: a size is negative')
print('actual, when found: the process ends with SIGABRT: Check failed: elem_cnt >= 0 (-1 vs. 0) elem_cnt must be non-negative, but got -1', flush=True)
try:
    result = flow.rand((-1,), dtype=flow.float32, device='cpu')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
