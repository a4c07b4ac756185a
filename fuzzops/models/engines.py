"""Each inference engine as data."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Variant:
    """One way to load a model."""

    name: str
    options: Mapping[str, object]
    """The keywords of the runner's `load`."""
    levels: tuple["Variant", ...] = ()
    """The steps from the plain variant up to this one, each with all the optimisations before it."""


@dataclass(frozen=True)
class Engine:
    framework: str
    runner: str
    plain: Variant
    optimised: tuple[Variant, ...]
    pass_in_log: str
    """A pattern whose group is the name of a pass that ran while the model was loaded."""

    @property
    def variants(self) -> tuple[Variant, ...]:
        return self.plain, *self.optimised


PADDLE = Engine(
    framework="paddle",
    runner="fuzzops.runners.paddle_model",
    plain=Variant("plain", {"optimise": False, "onednn": False}),
    optimised=(
        Variant("optimised", {"optimise": True, "onednn": False}),
        Variant("onednn", {"optimise": True, "onednn": True}),
    ),
    pass_in_log=r"Running P?IR pass \[(\w+)\]",
)

_LEVELS = ("ORT_ENABLE_BASIC", "ORT_ENABLE_EXTENDED", "ORT_ENABLE_LAYOUT", "ORT_ENABLE_ALL")

ONNX_RUNTIME = Engine(
    framework="onnxruntime",
    runner="fuzzops.runners.onnx_model",
    plain=Variant("plain", {"level": "ORT_DISABLE_ALL"}),
    optimised=(
        Variant(
            "optimised", {"level": _LEVELS[-1]}, tuple(Variant(name, {"level": name}) for name in _LEVELS)
        ),
    ),
    pass_in_log=r"GraphTransformer (\w+) modified",
)
