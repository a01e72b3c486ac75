"""Advice to the compiler. It changes how fast code runs, never what it does."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
# A parameter that is a place in a table of the rules, such as a formula's node. A kernel that is
# fitted to one encounter has a copy of the function for each place, with the table read in advance.
Index = Annotated[int, "index"]


def out_of_line(function: F) -> F:
    """Keep a large or seldom-run function out of its callers, where it would crowd what is hot."""
    vars(function)["out_of_line"] = True
    return function


def chained(function: F) -> F:
    """Mark a function that returns an `Index`, with which its caller at once calls it again.

    A fitted kernel then goes from each copy straight on to the next, unless that lies further back.
    """
    vars(function)["chained"] = True
    return function
