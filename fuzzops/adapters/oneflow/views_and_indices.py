"""OneFlow: views by their strides, and joining columns."""

from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "as_strided": "flow.as_strided(x.flatten().clone(), size, stride, storage_offset)",
        "column_stack": "flow.column_stack(list(tensors))",
    },
)
