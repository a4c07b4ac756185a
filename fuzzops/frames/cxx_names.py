"""The name of a native function, without what differs between its instances and builds."""

import ctypes
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

_CLONE = re.compile(r"\..*")  # .cold, .isra.0, ._omp_fn.1
_NOISE = re.compile(r"\(anonymous namespace\)::|\[abi:\w+\]|(non-)?virtual thunk to ")
_OPERATOR = re.compile(r"\boperator ?(\(\)|\[\]|[-+*/%<>=!&|^]+|(new|delete)(\[\])?) ?")
_TOKEN = re.compile(r"->|[<>()]|[^-<>()]+|-")
_CALLABLE = re.compile(r"\{lambda|\$_\d|Functor\b")
_MANGLED_START = re.compile(r"_ZZ*N?K?(St)?")
_LENGTH = re.compile(r"L?(\d+)")


class Function(NamedTuple):
    name: str
    """With its namespaces and class. A lambda has the name of the function that it stands in."""
    takes_callable: bool = False
    """Whether it is a template over a lambda or a functor, as the loops are that many kernels share."""


@cache
def _demangler() -> Callable[[str], str]:
    try:
        runtime = ctypes.CDLL("libstdc++.so.6")
    except OSError:
        return lambda _: ""
    demangle = runtime["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p

    def demangled(symbol: str) -> str:
        pointer = ctypes.c_void_p(demangle(symbol.encode(), None, None, None))
        text = ctypes.string_at(pointer).decode(errors="replace") if pointer else ""
        runtime.free(pointer)
        return text

    return demangled


def _leading_names(symbol: str) -> str:
    """The names with which a mangled symbol begins. The demangler refuses one of over 1,024 characters."""
    start = _MANGLED_START.match(symbol)
    assert start
    names, place = ["std"] if start[1] else [], start.end()
    while length := _LENGTH.match(symbol, place):
        place = length.end() + int(length[1])
        names.append(symbol[length.end() : place])
    return "::".join(name for name in names if not name.startswith("_GLOBAL__N"))


def from_signature(signature: str) -> Function:
    """`signature` is demangled: a return type, a name with template arguments, parameters, and lambdas."""
    text = _NOISE.sub("", signature)
    operators = [match[0].strip() for match in _OPERATOR.finditer(text)]
    numbers = iter(range(len(operators)))
    name, arguments, brackets = "", "", list[str]()
    for token in _TOKEN.findall(_OPERATOR.sub(lambda _: f"@{next(numbers)}", text)):
        if token == "(" and not brackets and not name.endswith("decltype "):
            break
        if token in ("<", "("):
            brackets.append(token)
        elif token == ")":
            # What was opened since is a comparison.
            while brackets and brackets.pop() != "(":
                pass
        elif token == ">" and brackets[-1:] == ["<"]:
            brackets.pop()
        elif brackets:
            arguments += f" {token}"
        elif " " in token:
            # The return type ends here.
            name, arguments = token if token.endswith("decltype ") else token.rpartition(" ")[2], ""
        else:
            name += token
    name = re.sub(r"@(\d+)", lambda number: operators[int(number[1])], name).lstrip("*&")
    name = re.sub(r"::(operator\(\)|\$_\d.*|\{.*)$", "", name)
    return Function(name, bool(_CALLABLE.search(arguments)))


def from_symbol(symbol: str) -> Function:
    symbol = _CLONE.sub("", symbol)
    if not symbol.startswith("_Z"):
        return Function(symbol)
    if signature := _demangler()(symbol):
        return from_signature(signature)
    return Function(_leading_names(symbol), takes_callable=not symbol.startswith("_ZZ"))
