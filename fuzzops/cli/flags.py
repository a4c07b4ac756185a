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
WorkloadOption = Annotated[
    Names, Option(metavar="PATH", help="A file or a folder of recorded or traced calls. Repeatable.")
]
BatchOption = Annotated[int | None, Option(metavar="N", help="What -1 in a config's shape is. Default: 16.")]
ShippedOption = Annotated[bool, Option("--shipped", help="Use the corpus that is installed with fuzzops.")]
SanitizeOption = Annotated[
    bool, Option("--sanitize", help="Replay the findings of GPUs under compute-sanitizer too.")
]
