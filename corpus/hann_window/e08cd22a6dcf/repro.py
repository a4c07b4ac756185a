# hann_window raises ValueError (as torch.signal.windows.hann, dtype: half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import torch

print('expected: [1.0]')
print('actual, when found: ValueError: general_cosine expects float32 or float64 dtypes, got: torch.float16', flush=True)
result = torch.signal.windows.hann(1, sym=False, dtype=torch.float16, device='cpu')
print('actual:', result.numpy(force=True))
