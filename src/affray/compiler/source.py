"""Rewrites a rule's source into the Python that Numba takes, without changing what it does.

Enums become numbers and constants are filled in. Events are not built. A string keeps only
whether it is empty, so an f-string's contents are not run.
"""

import ast
import builtins
import copy
import inspect
import linecache
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from affray.compiler.cells import Text, constructor_of, replaced
from affray.compiler.errors import Halt
from affray.compiler.fingerprint import codes_of
from affray.compiler.layout import Row, shape_of
from affray.engine.events import Event

_MISSING = object()


def translate(function: FunctionType, as_callee: Callable[[FunctionType], object]) -> FunctionType:
    """A copy of the function, in which each function that it calls is wrapped by `as_callee`."""
    definition = copy.deepcopy(_definition(function))
    definition.decorator_list, definition.returns = [], None
    arguments = definition.args
    if arguments.vararg or arguments.kwarg:
        raise TypeError("*args and **kwargs cannot be compiled")
    names = [each.arg for each in arguments.posonlyargs + arguments.args + arguments.kwonlyargs]
    definition.args = ast.arguments(
        posonlyargs=[],
        args=[ast.arg(name) for name in names],
        kwonlyargs=[],
        kw_defaults=[],
        defaults=[],
    )
    rewriter = _Rewriter(function, as_callee)
    module = ast.fix_missing_locations(ast.Module([rewriter.visit(definition)], []))
    code = compile(module, function.__code__.co_filename, "exec", dont_inherit=True)
    return FunctionType(list(codes_of(code))[1], rewriter.namespace)


@cache
def _parsed(source: str) -> tuple[dict[int, ast.FunctionDef], list[CodeType]]:
    tree = ast.parse(source)
    definitions = {
        (node.decorator_list[0] if node.decorator_list else node).lineno: node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    return definitions, list(codes_of(compile(tree, "", "exec", dont_inherit=True)))


def _definition(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    definitions, codes = _parsed(
        "".join(linecache.getlines(code.co_filename, function.__globals__))
    )
    if code.co_firstlineno not in definitions or code.co_name == "<lambda>":
        raise TypeError("only a `def` whose source can be read can be compiled")
    if code not in codes:  # or the kernel would be cached under the hash of other rules
        raise TypeError("the file has changed since it was imported")
    return definitions[code.co_firstlineno]


def as_constant(value: object) -> object:
    """A number, string or tuple as compiled code holds it."""
    if isinstance(value, str):
        return Text(bool(value))
    if type(value) is tuple:
        return tuple(map(as_constant, value))
    return int(value) if isinstance(value, IntEnum) else value


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, as_callee: Callable[[FunctionType], object]) -> None:
        code = function.__code__
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        self._outside = vars(builtins) | function.__globals__
        self._outside |= zip(code.co_freevars, cells, strict=True)
        for each in codes_of(code):
            for name in each.co_varnames + each.co_cellvars:
                self._outside.pop(name, None)
        self._as_callee = as_callee
        self.namespace: dict[str, object] = {"__name__": function.__module__}

    def _known(self, node: ast.expr) -> Any:
        """What a name stands for, if that is settled before the function runs."""
        if isinstance(node, ast.Name):
            return self._outside.get(node.id, _MISSING)
        if isinstance(node, ast.Attribute):
            owner = self._known(node.value)
            if isinstance(owner, ModuleType | type):
                return getattr(owner, node.attr, _MISSING)
        return _MISSING

    def _node_for(self, value: object, place: ast.AST) -> ast.expr:
        value = self._as_callee(value) if isinstance(value, FunctionType) else as_constant(value)
        if isinstance(value, list | dict | set):
            raise TypeError("a list, dict or set outside the fight cannot be compiled; use a tuple")
        if value is None or isinstance(value, int | float):
            return ast.copy_location(ast.Constant(value), place)
        name = f"_{getattr(value, '__name__', 'constant')}_{len(self.namespace)}"
        self.namespace[name] = value
        return ast.copy_location(ast.Name(name, ast.Load()), place)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        value = self._known(node)
        return self.generic_visit(node) if value is _MISSING else self._node_for(value, node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return self.visit_Name(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return self._node_for(node.value, node) if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return self._node_for("some text", node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_docstring = isinstance(node.value, ast.Constant)
        return ast.copy_location(ast.Pass(), node) if is_docstring else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not):  # Numba's own `not` takes only numbers
            node.operand = ast.Call(self._node_for(bool, node), [node.operand], [])
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        """Python writes a loop's test twice, and all that the test calls would be inlined twice."""
        if not node.orelse:
            check = ast.copy_location(ast.If(node.test, [ast.Pass()], [ast.Break()]), node)
            node.test, node.body = ast.Constant(True), [check, *node.body]
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.copy_location(ast.Raise(self._node_for(Halt, node)), node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        check = ast.If(node.test, [ast.Pass()], [ast.copy_location(ast.Raise(), node)])
        return self.visit(ast.copy_location(check, node))

    def visit_Compare(self, node: ast.Compare) -> Any:
        """`x in (a, b)` as comparisons, which compile far faster than a search."""
        among = node.comparators[0]
        is_search = len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn)
        if not (is_search and isinstance(among, ast.Tuple) and among.elts) or _calls(node):
            return self.generic_visit(node)
        tests: list[ast.expr] = [
            ast.Compare(copy.deepcopy(node.left), [ast.Eq()], [each]) for each in among.elts
        ]
        found = ast.BoolOp(ast.Or(), tests) if len(tests) > 1 else tests[0]
        return self.visit(
            found if isinstance(node.ops[0], ast.In) else ast.UnaryOp(ast.Not(), found)
        )

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self._known(node.func)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "_replace":
            return self._replace(node.func.value, node)
        if isinstance(callee, type) and issubclass(callee, Event):
            given = node.args + [keyword.value for keyword in node.keywords]
            kept = [self.visit(each) for each in given if _calls(each)]  # a call might roll dice
            return ast.copy_location(ast.Tuple(kept, ast.Load()), node)
        if isinstance(callee, type) and issubclass(callee, IntEnum):
            return self.visit(node.args[0])
        self.generic_visit(node)
        shape = shape_of(callee) if hasattr(callee, "_fields") else None
        return self._construct(shape, node) if isinstance(shape, Row) else node

    def _construct(self, shape: Row, node: ast.Call) -> ast.AST:
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        bound = inspect.signature(shape.kind).bind(*node.args, **keywords)
        bound.apply_defaults()
        members = [m if isinstance(m, ast.expr) else self._node_for(m, node) for m in bound.args]
        constructor = self._node_for(constructor_of(shape), node)
        return ast.copy_location(ast.Call(constructor, [ast.Tuple(members, ast.Load())], []), node)

    def _replace(self, row: ast.expr, node: ast.Call) -> ast.AST:
        result: ast.expr = self.visit(row)
        for keyword in node.keywords:
            arguments = [result, ast.Constant(keyword.arg), self.visit(keyword.value)]
            result = ast.Call(self._node_for(replaced, node), arguments, [])
        return ast.copy_location(result, node)


def _calls(node: ast.AST) -> bool:
    if isinstance(node, ast.JoinedStr):
        return False
    return isinstance(node, ast.Call) or any(map(_calls, ast.iter_child_nodes(node)))
