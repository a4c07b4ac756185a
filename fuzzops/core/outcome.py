"""What a target did with a case."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from fuzzops.core.callees import Callees
from fuzzops.core.case import Case
from fuzzops.core.stack import RawStack
from fuzzops.core.tensor import Tensor

Stage = Literal["inputs", "forward", "backward", "probe"]

NO_TENSOR = "the call returns no tensor"
"""How the exception begins that a worker raises for such a call."""

EXIT_CALL = "a call of sys.exit"
"""How a process ended whose kernel made one."""


class History(NamedTuple):
    """The last of what a worker had run before a case: the first `length` of `ran`, which may grow."""

    ran: Sequence[Case]
    length: int

    @property
    def cases(self) -> tuple[Case, ...]:
        return tuple(self.ran[: self.length])


@dataclass(frozen=True)
class Fault:
    """Why a call did not return."""

    kind: Literal["exception", "death", "hang", "poisoned"]
    stage: Stage
    text: str = ""
    """The exception, or how the process ended (`SIGFPE`, `exit status 1`)."""
    log: str = ""
    """What the process wrote to its standard streams before it ended."""
    call: int | None = None
    """The position of the graph's call that an exception points to."""
    is_ours: bool = False
    """Whether it is an error in fuzzops' own code, and not in the call."""
    raw_stack: RawStack | None = field(default=None, compare=False, repr=False)
    """`frames.telling.stack_of` makes it readable."""


class Stray(NamedTuple):
    """The canaries on one side of a tensor, which have changed."""

    stage: Stage
    owner: str
    """What the tensor is, in the words of `fuzzops.core.guards`."""
    is_after: bool
    expected: Tensor
    actual: Tensor


class ResultMetadata(NamedTuple):
    """What is told of a result. What is not known is None."""

    dtype: str | None
    shape: tuple[int | None, ...] | None
    strides: tuple[int | None, ...] | None = None
    storage: int | None = None
    """The position, among the inputs and then the results, of the first tensor in the same storage."""


@dataclass
class Outcome:
    outputs: tuple[Tensor, ...] = ()
    gradients: dict[str, Tensor | None] = field(default_factory=dict)
    fault: Fault | None = None
    route: str = ""
    """For a fused op, which spelling ran: "kernel" or "composition"."""
    is_sequence: bool = False
    """Whether the call returned a list or tuple, which may hold a single result."""
    changed: dict[str, Tensor] | None = None
    """After the purity probe: the inputs that are not as they were."""
    other: "Outcome | None" = None
    """What a variant gave; or the first repetition that differs, and else the last."""
    gaps: Tensor | None = None
    """For a variant that writes to a view: what lies in the view's gaps afterwards."""
    fired: tuple[str, ...] = ()
    """The passes that changed the program."""
    passes: tuple[str, ...] = ()
    """The passes that were to run, if the case was run with care."""
    pack: Case | None = None
    """The graph that ran, if the case was only a part of it."""
    seconds: float = 0.0
    """What the case took in the worker, if it ran stepwise."""
    history: History | None = None
    strays: Sequence[Stray] = ()
    """At most one: the first write outside a tensor that canaries have shown."""
    callees: Callees | None = None
    """If the case was traced."""
    metadata: Sequence[tuple[ResultMetadata, ResultMetadata]] = ()
    """For each result: the account of it that is taken to be right, and the one that is judged."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Without the names of its fields it takes half as long to send.
        return Outcome, tuple(vars(self).values())
