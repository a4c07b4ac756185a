# rotary_embedding accepts an invalid count (rotary_embedding_dim)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
cos_cache = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
sin_cache = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
print('expected: an exception: more features are turned than a head has')
try:
    result = torch.onnx.ops.rotary_embedding(x, cos_cache, sin_cache, None, interleaved=False, num_heads=0, rotary_embedding_dim=4)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
