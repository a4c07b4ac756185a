# polygamma hangs (float64, large values, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import torch

faulthandler.dump_traceback_later(10, exit=True)
print('expected: [-1022.2943908844686]')
print('actual, when found: no answer', flush=True)
x = torch.from_numpy(np.array([-582329133105447.9], 'float64'))
result = torch.polygamma(2, x)
print('actual:', result.numpy(force=True))
