# eig gives a wrong secondary result (8+ elements, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.037109, -0.2609368, -0.16285712, 0.2708268], [0.8087518, -0.26075098, -0.06839367, -0.44235983], [-0.85823226, 0.19990563, 0.1511676, -0.40700164], [0.5960766, -0.09784255, -0.14694807, 0.7505711]], 'float32'))
result = paddle.linalg.eig(x)
actual = result[1].numpy()
expected = np.array([[(-0.5632812980123957+0j), (-0.36748408343047123+0j), (-0.23810869980926422+0j), (0.13191681261361404+0j)], [(-0.1352199866471649+0j), (-0.8636822840254624+0j), (-0.9508951363320252+0j), (4.3376932725742135e-07+0j)], [(0.5512074970078819+0j), (0.14260650658141974+0j), (0.1713565200853912+0j), (0.9872994026326649+0j)], [(-0.6004998166218846+0j), (0.31412058984802393+0j), (0.09868956276864306+0j), (0.08853159950469386+0j)]])
bound = np.array([[0.00107, 0.0037, 0.00203, 0.00203], [0.00107, 0.0037, 0.00203, 0.00203], [0.00107, 0.0037, 0.00203, 0.00203], [0.00107, 0.0037, 0.00203, 0.00203]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
