# multi_margin_loss gives a wrong result (float64, onednn=True), after elementwise_act_onednn_fuse_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard

def program(x, target):
    return (F.multi_margin_loss(x, target, 1, 1.0, None, 'none'),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 3.0]], 'float64'))
target = paddle.to_tensor(np.array([1], 'int64'))
feed = {'x': x.numpy(), 'target': target.numpy()}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
config = paddle.inference.Config()
config.enable_onednn()
with paddle.pir_utils.IrGuard(), scope_guard(scope), tempfile.TemporaryDirectory() as folder:
    model, fed = f'{folder}/m', [symbols[name] for name in feed]
    save_inference_model(model, fed, fetches, None, program=main, skip_prune_program=True)
    config.set_model(f'{model}.json', f'{model}.pdiparams')
    predictor = paddle.inference.create_predictor(config)
result = predictor.run([paddle.to_tensor(feed[name]) for name in predictor.get_input_names()])
actual = result[0].numpy()
expected = np.array([0.0])
bound = np.array([8.94e-308])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
