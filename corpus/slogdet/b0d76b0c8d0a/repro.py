# slogdet gives a wrong gradient for x (8+ elements, complex numbers, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[0.11446007 + 0.23850873j, 0.37890264 + 0.25947952j, -0.071411125 - 0.50021875j, -0.6809687 + 0.008884145j], [0.54428667 - 0.22209527j, -0.6796087 + 0.3406274j, -0.12726323 - 0.017596133j, -0.20666635 + 0.13158333j], [0.6763016 + 0.07685806j, 0.35494423 + 0.040266056j, 0.5612214 - 0.0036908046j, 0.29823154 + 0.07195189j], [-0.34102038 + 0.069658235j, -0.2885748 - 0.01805516j, 0.45366713 - 0.455389j, 0.094539076 + 0.6108361j]], 'complex64')).detach().requires_grad_()
result = paddle.compat.slogdet(x)[::-1] if x.is_complex() else tuple(paddle.linalg.slogdet(x).unbind())[::-1]
upstream = paddle.to_tensor(np.array(1.0, 'float32'))
gradients = paddle.grad(result[0], [x], upstream, allow_unused=True)
actual = np.zeros((4, 4)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[(0.11446008061131913+0.2385087483504951j), (0.37890261712893786+0.2594795100470091j), (-0.07141113027458981-0.5002187217485936j), (-0.6809687248805131+0.008884142314538537j)], [(0.544286671880067-0.22209526184689368j), (-0.6796086819372199+0.34062739389387203j), (-0.12726325242015413-0.017596134242790287j), (-0.20666636403442648+0.13158334826999943j)], [(0.676301597584132+0.07685805159377612j), (0.35494423353350035+0.040266044763446286j), (0.5612214024125688-0.0036907939535039125j), (0.29823155227218073+0.07195190025292855j)], [(-0.3410203987976036+0.06965823553559404j), (-0.28857482644429544-0.018055172031054258j), (0.45366714622486387-0.4553890081246636j), (0.09453908890810184+0.6108361353366301j)]])
bound = np.array([[1.2e-05, 1.2e-05, 1.2e-05, 1.2e-05], [1.2e-05, 1.2e-05, 1.2e-05, 1.2e-05], [1.2e-05, 1.2e-05, 1.2e-05, 1.2e-05], [1.2e-05, 1.2e-05, 1.2e-05, 1.2e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
