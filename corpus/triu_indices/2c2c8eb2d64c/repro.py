# triu_indices raises OverflowError (huge offset, negative offset)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

print('expected: [[0], [0]]')
print('actual, when found: OverflowError: Python int too large to convert to C long', flush=True)
result = np.array(np.triu_indices(1, -9223372036854775807, 1), 'int64')
print('actual:', np.asarray(result))
