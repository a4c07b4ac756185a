"""The options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Option

Names = list[str] | None
CorpusOption = Annotated[
    Path | None, Option(metavar="DIR", help="Where findings are stored. Default: corpus.")
]
OpOption = Annotated[
    Names, Option(metavar="GLOB", help="Only these ops, or those of a .py file. Repeatable.")
]
PassOption = Annotated[
    Names,
    Option("--pass", metavar="PASS", help="A Paddle pass, or FILE.py::function for torch.fx. Repeatable."),
]
ImportOption = Annotated[
    Names,
    Option("--import", metavar="MODULE", help="Workers import this first, to add a device. Repeatable."),
]
SanitizeOption = Annotated[
    bool, Option("--sanitize", help="Replay the findings of GPUs under compute-sanitizer too.")
]
