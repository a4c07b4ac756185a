"""How a pass is written: `name`, or `name(attribute=literal, ...)`."""

import ast
from typing import Any


def parse_pass(text: str) -> tuple[str, dict[str, Any]]:
    """The name and the attributes. The text may come from a corpus, so only literals are read."""
    try:
        match ast.parse(text, mode="eval").body:
            case ast.Name(name):
                return name, {}
            case ast.Call(ast.Name(name), [], keywords) if all(keyword.arg for keyword in keywords):
                return name, {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in keywords}
    except (SyntaxError, ValueError):
        pass
    raise ValueError(f"{text!r} is not of the form name or name(attribute=value, ...)")
