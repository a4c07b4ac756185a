# eig gives a wrong secondary result (8+ elements)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[0.1422135, 0.1363456, 0.4812353], [0.1363456, 0.13071983, 0.461379], [0.4812353, 0.461379, 1.6284491]], 'float32'))
result = paddle.linalg.eig(x)
actual = result[1].numpy()
expected = np.array([[(0.2734863475470835+0j), (-0.8687212476130993+0j), (3.6217550566770976e-08+0j)], [(0.26220199501007097+0j), (-0.3457289468231465+0j), (-0.9621290400997541+0j)], [(0.9254487190104566+0j), (0.35467575230638243+0j), (0.27259440602610413+0j)]])
bound = np.array([[8.39e-05, 5.03e-05, 5.03e-05], [8.39e-05, 5.03e-05, 5.03e-05], [8.39e-05, 5.03e-05, 5.03e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
