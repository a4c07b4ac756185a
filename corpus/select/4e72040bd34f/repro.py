# select raises NotImplementedError
# Found by fuzzops on oneflow/graph 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

def program(x):
    return (flow.select(x, 0, 0),)

print('expected: 1.0')
print('actual, when found: NotImplementedError: Error: <No error message>', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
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
