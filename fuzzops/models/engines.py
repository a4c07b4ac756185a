"""Each inference engine as data."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class ModelVariant:
    """One way to load a model."""

    name: str
    options: Mapping[str, object]
    """The keywords of the runner's `load`."""
    levels: tuple["ModelVariant", ...] = ()
    """The steps from the plain variant up to this one, each with all the optimisations before it."""


@dataclass(frozen=True)
class Engine:
    framework: str
    runner: str
    plain: ModelVariant
    optimised: tuple[ModelVariant, ...]
    pass_in_log: str
    """A pattern whose group is the name of a pass that ran while the model was loaded."""

    @property
    def variants(self) -> tuple[ModelVariant, ...]:
        return self.plain, *self.optimised


PADDLE = Engine(
    framework="paddle",
    runner="fuzzops.runners.paddle_model",
    plain=ModelVariant("plain", {"optimise": False, "onednn": False}),
    optimised=(
        ModelVariant("optimised", {"optimise": True, "onednn": False}),
        ModelVariant("onednn", {"optimise": True, "onednn": True}),
    ),
    pass_in_log=r"Running P?IR pass \[(\w+)\]",
)

_LEVELS = ("ORT_ENABLE_BASIC", "ORT_ENABLE_EXTENDED", "ORT_ENABLE_LAYOUT", "ORT_ENABLE_ALL")

ONNX_RUNTIME = Engine(
    framework="onnxruntime",
    runner="fuzzops.runners.onnx_model",
    plain=ModelVariant("plain", {"level": "ORT_DISABLE_ALL"}),
    optimised=(
        ModelVariant(
            "optimised",
            {"level": _LEVELS[-1]},
            tuple(ModelVariant(name, {"level": name}) for name in _LEVELS),
        ),
    ),
    pass_in_log=r"GraphTransformer (\w+) modified",
)
