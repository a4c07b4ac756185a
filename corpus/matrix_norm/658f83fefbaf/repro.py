# matrix_norm gives a wrong result (infinity, onednn=True, ord), after onednn_placement_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard

def program(x):
    return (paddle.linalg.matrix_norm(x, float('-inf'), [-2, -1], False),)

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[np.inf], [np.inf]], 'float32'))
feed = {'x': x.numpy()}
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
expected = np.array(np.inf)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
