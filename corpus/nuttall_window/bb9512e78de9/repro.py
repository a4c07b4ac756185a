# nuttall_window raises TypeError
# Found by fuzzops on paddle/static 3.3.1. Exits with 0 once the bug is gone.
import paddle
from paddle.static import Executor, Program, Scope, data, program_guard

def program():
    return (paddle.audio.functional.get_window('nuttall', 2, True, 'float32'),)

paddle.set_device('cpu')
print('expected: [0.0003628, 1.0]')
print("actual, when found: TypeError: object of type 'paddle.base.libpaddle.pir.Value' has no len()", flush=True)
feed = {}
main, scope = Program(), Scope()
with paddle.pir_utils.IrGuard(), program_guard(main, Program()):
    symbols = {name: data(name, a.shape, a.dtype) for name, a in feed.items()}
    fetches = list(program(**symbols))
    arrays = Executor().run(main, feed, fetches, scope=scope)
result = [paddle.to_tensor(array) for array in arrays]
print('actual:', result[0].numpy())
