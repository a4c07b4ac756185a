"""The format of `fuzzops.record`: a JSON object for each call, one on a line."""

import re
import sys
from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta, Struct

from fuzzops.core import documents
from fuzzops.workloads.api_call import Malformed, Opaque, blank
from fuzzops.workloads.aten_call import AtenCall

FORMAT = 1
MARK = re.compile(r'^\ufeff?[ \t]*\{(?=.*"format"\s*:).*"operator"\s*:', re.MULTILINE)
_COMMENT = re.compile(r'(?<=\})\s*(#|//)[^"}]*$')
_Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max, description="a finite number")]


class _Line(Struct):
    operator: str
    args: list[Any]
    kwargs: dict[str, Any] = {}
    count: Annotated[int, Meta(ge=0)] = 1
    modules: list[str] = []


class _Tensor(Struct, forbid_unknown_fields=True):
    shape: list[int]
    dtype: str
    strides: list[int] | None = None
    range: Annotated[tuple[_Finite, _Finite], Meta(description="two finite numbers")] | None = None


def _number(text: str) -> complex | float:
    try:
        return complex(text) if "j" in text else float(text)
    except ValueError:
        raise Malformed(f"{text[: documents.LONGEST_QUOTE]!r} is no number") from None


def _value(value: Any) -> Any:
    match value:
        case list():
            return tuple(map(_value, value))
        case {"object": str(kind)}:
            return Opaque(kind)
        case {"number": str(text)}:
            return _number(text)
        case dict():
            tensor = documents.convert(value, _Tensor, "a tensor")
            if tensor.range and tensor.range[0] > tensor.range[1]:
                raise Malformed("a tensor's range must go from its least value to its largest")
            return replace(blank(tensor.shape, tensor.dtype, tensor.strides, str), range=tensor.range)
    return value


def parse(line: str) -> AtenCall:
    try:
        documents.check_depth(document := documents.parse_json(_COMMENT.sub("", line)))
        documents.check_format(document, FORMAT)
        fields = documents.convert(document, _Line)
        keywords = {name: _value(value) for name, value in fields.kwargs.items()}
        return AtenCall(fields.operator, _value(fields.args), keywords, fields.count, tuple(fields.modules))
    except documents.Damaged as error:
        raise Malformed(str(error)) from None
