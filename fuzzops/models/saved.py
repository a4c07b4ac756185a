"""Finds the files of a saved model from the path that a user gives."""

from dataclasses import dataclass
from pathlib import Path

from fuzzops.core.errors import UsageError
from fuzzops.models.engines import ONNX_RUNTIME, PADDLE, Engine

_WEIGHTS = ".pdiparams"
_SUFFIXES = (".json", ".pdmodel", ".onnx")
_WANTED = "Give an ONNX file, or a Paddle inference model as paddle.jit.save writes it."
_FOREIGN = {
    b"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with: git lfs pull",
    b"PK\x03\x04": f"a zip archive, such as a PyTorch or Keras checkpoint. {_WANTED}",
    b"\x1f\x8b": "compressed. Unpack it first.",
    b"\x80": f"a pickle, such as a training checkpoint, and fuzzops loads none. {_WANTED}",
    b"<": f"a web page or an XML file. {_WANTED}",
}
_IR_VERSION = b"\x08"
"""The field with which an ONNX file begins."""


@dataclass(frozen=True)
class SavedModel:
    engine: Engine
    files: tuple[Path, ...]
    """The program, and then its weights if they have a file of their own."""

    def __str__(self) -> str:
        return str(self.files[0])


def _is_pir(path: Path) -> bool:
    return b'"base_code"' in path.read_bytes()


def _head(path: Path) -> bytes:
    if not path.is_file():
        raise UsageError(f"{path} is not a regular file.")
    with path.open("rb") as file:
        head = file.read(64)
    if not head:
        raise UsageError(f"{path} is empty.")
    for start, what in _FOREIGN.items():
        if head.startswith(start):
            raise UsageError(f"{path} is {what}")
    return head


def _only(candidates: list[Path], path: Path) -> Path:
    found = [
        candidate
        for candidate in candidates
        if candidate.is_file() and (candidate.suffix.lower() != ".json" or _is_pir(candidate))
    ]
    # A Paddle model that is saved in both formats is one model.
    found = [
        candidate
        for candidate in found
        if candidate.suffix != ".pdmodel" or candidate.with_suffix(".json") not in found
    ]
    if len(found) > 1:
        raise UsageError(f"{path} could be any of {', '.join(map(str, found))}. Name one.")
    if not found:
        raise UsageError(f"there is no model {'in' if path.is_dir() else 'at'} {path}. {_WANTED}")
    return found[0]


def _program(path: Path) -> Path:
    if path.is_dir():
        return _only(
            sorted(candidate for candidate in path.iterdir() if candidate.suffix.lower() in _SUFFIXES), path
        )
    if path.suffix == _WEIGHTS:
        return _only([path.with_suffix(suffix) for suffix in (".json", ".pdmodel")], path)
    return path if path.exists() else _only([Path(f"{path}{suffix}") for suffix in _SUFFIXES], path)


def find(path: Path) -> SavedModel:
    """`path` is a model's file, the prefix of its files, or a folder that holds one model."""
    try:
        program = _program(path)
        head = _head(program)
        if program.suffix == ".pdmodel" or (program.suffix.lower() == ".json" and _is_pir(program)):
            if program.suffix not in _SUFFIXES:
                raise UsageError(
                    f"Paddle knows its format by the ending .json, in lower case. Rename {program}."
                )
            weights = program.with_suffix(_WEIGHTS)
            if weights.exists():
                _head(weights)
            return SavedModel(PADDLE, (program, weights) if weights.exists() else (program,))
    except OSError as error:
        raise UsageError(f"{error.filename or path} cannot be read: {error.strerror}.") from None
    if program.suffix.lower() == ".onnx" or head.startswith(_IR_VERSION):
        return SavedModel(ONNX_RUNTIME, (program,))
    raise UsageError(f"{program} is not a model. {_WANTED}")
