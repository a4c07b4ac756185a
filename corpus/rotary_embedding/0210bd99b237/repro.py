# rotary_embedding raises Unsupported
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, cos_cache, sin_cache):
    return (torch.onnx.ops.rotary_embedding(x, cos_cache, sin_cache, None, interleaved=False, num_heads=0, rotary_embedding_dim=0),)

print('expected: [0.0, 0.0, 2.0, 2.0]')
print('actual, when found: Unsupported: Attempted to call function marked as skipped', flush=True)
x = torch.from_numpy(np.array([[[[1.0, 1.0, 1.0, 1.0]]]], 'float32'))
cos_cache = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
sin_cache = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, cos_cache, sin_cache)
print('actual:', result[0].numpy(force=True))
