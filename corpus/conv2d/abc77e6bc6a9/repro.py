# conv2d raises SystemError (bias, float64, onednn=True), after conv_elementwise_add_onednn_fuse_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard

def program(x, weight, bias):
    return (F.conv2d(x, weight, bias, (1, 1), (0, 0), (1, 1), 1),)

paddle.set_device('cpu')
print('expected: [2.0]')
print('actual, when found: SystemError: (Fatal) Ctx should have corresponding OpInfo pd_op.fused_conv2d (at /paddle/paddle/fluid/pir/transforms/pd_op_to_kernel_pass.cc:3505)', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
weight = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
bias = paddle.to_tensor(np.array([1.0], 'float64'))
feed = {'x': x.numpy(), 'weight': weight.numpy(), 'bias': bias.numpy()}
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
