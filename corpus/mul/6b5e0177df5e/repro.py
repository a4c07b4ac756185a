# mul raises RuntimeError (bfloat16, onednn=True), after onednn_placement_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard

def program(x, other):
    return (paddle.multiply(x, other),)

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: RuntimeError: std::exception', flush=True)
x = paddle.to_tensor(np.array(np.array([1.0], 'float32').view('uint32') >> 16, 'uint16'))
other = paddle.to_tensor(np.array(np.array([1.0], 'float32').view('uint32') >> 16, 'uint16'))
feed = {'x': x.numpy(), 'other': other.numpy()}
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
print('actual:', np.array(result[0].numpy().astype('uint32') << 16, 'uint32').view('float32'))
