# gru_cell dies with SIGFPE (an empty tensor, onednn=True), after elementwise_act_onednn_fuse_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard
from types import SimpleNamespace

def cell_of(w_ih, w_hh, b_ih, b_hh, activation=paddle.tanh):
    return SimpleNamespace(
        weight_ih=w_ih, weight_hh=w_hh, bias_ih=b_ih, bias_hh=b_hh, proj_size=0,
        _gate_activation=paddle.nn.functional.sigmoid,
        **dict.fromkeys(('_activation', '_activation_fn'), activation),
    )

def program(x, hx, w_ih, w_hh):
    return (paddle.nn.GRUCell.forward(cell_of(w_ih, w_hh, None, None), x, hx)[0],)

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0, 1)')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.zeros((0, 1), 'float32'))
hx = paddle.to_tensor(np.zeros((0, 1), 'float32'))
w_ih = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32'))
w_hh = paddle.to_tensor(np.array([[1.0], [1.0], [1.0]], 'float32'))
feed = {'x': x, 'hx': hx, 'w_ih': w_ih, 'w_hh': w_hh}
feed = {name: tensor.numpy() for name, tensor in feed.items()}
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
print('actual:', result[0].numpy())
