# neg dies of an invalid memory access (a guard page after each tensor, an expanded view, as_is=True)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import ctypes
import mmap
import signal
import numpy as np
import oneflow as flow

def ending_at_guard(array):
    guard, room = 1048576, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * guard, mmap.MAP_PRIVATE), 'uint8')
    for start in (pages.ctypes.data, pages.ctypes.data + guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(guard), 0)
    placed = np.ndarray(array.shape, array.dtype, pages.base, guard + room - array.nbytes)
    placed[...] = array
    return placed

def program(x):
    return (flow.neg(x),)

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [-1.0, -1.0]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.as_strided(flow.from_numpy(ending_at_guard(np.array([1.0], 'float32'))), (2,), (0,), 0)
class Model(flow.nn.Module):
    def forward(self, x):
        return program(x)
class Graph(flow.nn.Graph):
    def build(self, *inputs):
        return self.model(*inputs)
graph, model = Graph(), Model()
graph.model = model.eval()
result = graph(x)
print('actual:', result[0].detach().numpy())
