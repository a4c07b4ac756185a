# neg dies with exit status 1 (bfloat16, mlir)
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import os
import numpy as np
import oneflow as flow

def program(x):
    return (flow.neg(x),)

print('expected: [-1.0]')
print('actual, when found: the process ends with exit status 1', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu').to(flow.bfloat16)
os.environ['ONEFLOW_MLIR_ENABLE_ROUND_TRIP'] = '1'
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
