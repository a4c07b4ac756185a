"""The fields of `case.json` that fuzzops does not know. Someone has added them, so they are kept."""

from collections.abc import Collection
from typing import Any

from fuzzops.core.documents import Keys
from fuzzops.corpus.case_format import CallFields, CaseFields
from fuzzops.corpus.tensor_format import TensorFields

_CASE, _CALL, _TENSOR = (schema.__struct_fields__ for schema in (CaseFields, CallFields, TensorFields))


def _objects(document: dict[str, Any], known: Collection[str]) -> list[tuple[Keys, Any, Collection[str]]]:
    case = document["case"]
    return [
        ((), document, known),
        (("case",), case, _CASE),
        *((("case", "tensors", name), tensor, _TENSOR) for name, tensor in case["tensors"].items()),
        # The op is a part of the place, since a smaller graph has other calls at the same index.
        *((("case", "calls", index, call["op"]), call, _CALL) for index, call in enumerate(case["calls"])),
    ]


def find(document: dict[str, Any], known: Collection[str]) -> dict[Keys, Any]:
    """Those of the document, its case, its tensors and its calls. `known` is for the top level."""
    return {
        (*place, key): value
        for place, fields, keys in _objects(document, known)
        if isinstance(fields, dict)
        for key, value in fields.items()
        if key not in keys
    }


def insert(document: dict[str, Any], unknown: dict[Keys, Any]) -> None:
    """Add those that the document lacks, unless it has no such tensor or call."""
    owners = {place: fields for place, fields, _ in _objects(document, ()) if isinstance(fields, dict)}
    for place, value in unknown.items():
        if place[:-1] in owners:
            owners[place[:-1]].setdefault(place[-1], value)
