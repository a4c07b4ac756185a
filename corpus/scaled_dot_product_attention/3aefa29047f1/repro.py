# scaled_dot_product_attention raises SystemError (float64, onednn=True), after scale_matmul_fuse_pass
# Found by fuzzops on paddle/inference 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import tempfile
from paddle.static import Program, Scope, data, program_guard, save_inference_model, scope_guard

def program(x, key, value):
    return (paddle.compat.nn.functional.scaled_dot_product_attention(x, key, value, None, is_causal=False, scale=None, enable_gqa=False),)

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: SystemError: (Fatal) Ctx should have corresponding OpInfo pd_op.fused_matmul (at /paddle/paddle/fluid/pir/transforms/pd_op_to_kernel_pass.cc:3505)', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
key = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
value = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
feed = {'x': x.numpy(), 'key': key.numpy(), 'value': value.numpy()}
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
