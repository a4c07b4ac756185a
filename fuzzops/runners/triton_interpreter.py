"""Makes Triton's interpreter refuse what it computes wrongly, and gives it libdevice's functions."""

import math
import sys
from typing import Any

import numpy as np

WRONG_IN_INTERPRETER = "Triton's interpreter computes bfloat16 and float8 wrongly"
NOT_IN_INTERPRETER = "Triton's interpreter lacks a function of libdevice"


def libdevice_function(name: str) -> Any:
    import triton.language as tl
    from triton.runtime.interpreter import TensorHandle

    plain = name.removeprefix("fast_").removesuffix("f") if name.startswith("fast_") else name
    known: dict[str, Any] = {"rsqrt": lambda x: 1 / np.sqrt(x), "pow": np.power, "divide": np.divide}
    known |= {"nearbyint": np.rint, "round": lambda x: np.trunc(x + np.copysign(0.5, x))}
    known |= {word: np.vectorize(getattr(math, word), otypes=[float]) for word in ("erf", "erfc")}
    function = known.get(plain) or getattr(np, plain, None)

    def call(*args: Any, **_: Any) -> Any:
        like = next(arg for arg in args if isinstance(arg, tl.tensor))
        if not (plain in known or isinstance(function, np.ufunc)) or not like.dtype.is_floating():
            raise NotImplementedError(f"{NOT_IN_INTERPRETER}: {name}")
        given = (
            arg.handle.data.astype(float) if isinstance(arg, tl.tensor) else getattr(arg, "value", arg)
            for arg in args
        )
        values = np.asarray(function(*given), like.handle.data.dtype)  # type: ignore[misc]
        return tl.tensor(TensorHandle(values, like.handle.dtype), like.type)

    return call


def mend_interpreter() -> None:
    import triton.language as tl
    from triton.runtime import autotuner, interpreter

    launch, converted = interpreter.GridExecutor.__call__, interpreter._implicit_cvt

    def refuse(*_: Any) -> None:
        raise NotImplementedError(WRONG_IN_INTERPRETER)

    def checked(self: Any, *args: Any, **kwargs: Any) -> Any:
        names = (str(getattr(arg, "dtype", "")) for arg in (*args, *kwargs.values()))
        if any(name.startswith(("torch.bfloat16", "torch.float8")) for name in names):
            refuse()
        return launch(self, *args, **kwargs)

    def as_tensor(arg: Any) -> Any:
        """A compiled kernel gets a float as a float32 tensor."""
        if type(arg) is not float:
            return converted(arg)
        return tl.tensor(interpreter.TensorHandle(np.array([arg], np.float32), tl.float32), tl.float32)

    interpreter.GridExecutor.__call__, interpreter._implicit_cvt = checked, as_tensor
    interpreter._convert_float = refuse
    # There is no clock to choose by, so the first configuration runs.
    autotuner.Autotuner._bench = lambda *_, **__: [0.0] * 3
    for module in list(sys.modules.values()):
        for name, value in list(getattr(module, "__dict__", {}).items()):
            is_function = type(value) is type(refuse)
            if (
                is_function
                and str(value.__module__).startswith("triton.")
                and value.__module__.endswith(".libdevice")
            ):
                setattr(module, name, libdevice_function(value.__name__))
