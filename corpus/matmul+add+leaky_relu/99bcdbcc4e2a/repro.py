# matmul+add+leaky_relu dies of an invalid memory access (onednn=True), after matmul_activation_fuse_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
import paddle.nn.functional as F
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard

def program(x0, x1, x2):
    t0 = paddle.matmul(x0, x1, False, False)
    t1 = paddle.add(t0, x2)
    t2 = F.leaky_relu(t1, 0.01)
    return (t2,)

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [2.0]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x0 = paddle.to_tensor(np.array([1.0], 'float32'))
x1 = paddle.to_tensor(np.array([1.0], 'float32'))
x2 = paddle.to_tensor(np.array([1.0], 'float32'))
feed = {'x0': x0.numpy(), 'x1': x1.numpy(), 'x2': x2.numpy()}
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
