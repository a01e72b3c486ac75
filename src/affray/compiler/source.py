"""Finding a function's syntax tree, and what the names around it stand for."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType, FunctionType

from affray.compiler.errors import MOVE_TO_TOP_LEVEL, CannotCompileError
from affray.compiler.fingerprint import codes_of
from affray.compiler_hints import Index

FunctionNode = ast.FunctionDef | ast.Lambda


@dataclass(frozen=True)
class Definition:
    """A function's source; or that of a lambda, function or generator expression inside it."""

    function: FunctionType
    node: FunctionNode | ast.GeneratorExp
    is_inner: bool = False

    @property
    def file(self) -> str:
        return self.function.__code__.co_filename

    @property
    def is_in_compiler(self) -> bool:
        """Whether it is in the compiler's own package, as the built-ins are."""
        return self.function.__module__.startswith(f"{__package__}.")

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "lambda")

    @cached_property
    def signature(self) -> inspect.Signature:
        if not self.is_inner:
            return inspect.signature(self.function, follow_wrapped=False)
        assert isinstance(self.node, FunctionNode)
        given = self.node.args
        if given.defaults or given.kwonlyargs or given.posonlyargs or given.vararg or given.kwarg:
            reason = "a function inside another can have only plain parameters, without defaults"
            raise CannotCompileError(reason, MOVE_TO_TOP_LEVEL)
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature([inspect.Parameter(each.arg, kind) for each in given.args])

    @cached_property
    def yields_and_globals(self) -> list[ast.expr | ast.stmt]:
        """These change what a function is even where they are never run."""
        kinds = ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal
        return [part for part in ast.walk(self.node) if isinstance(part, kinds)]

    @cached_property
    def index(self) -> str | None:
        """The name of its parameter that is an `Index`, if it has one."""
        parameters = self.signature.parameters.values()
        return next((it.name for it in parameters if it.annotation in (Index, "Index")), None)

    @cached_property
    def variables(self) -> set[str]:
        """The names that it assigns, which hide any of the same name around it."""
        return set(assigned_within(self.node))

    @cached_property
    def mentioned(self) -> list[str]:
        """Every name that appears in it, sorted."""
        return sorted({node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)})

    def inner(self, node: FunctionNode | ast.GeneratorExp) -> "Definition":
        """The definition of a lambda, function or generator expression inside this one."""
        return Definition(self.function, node, is_inner=True)

    def look_up(self, name: str) -> object:
        """The value of a name from outside the function. Raises KeyError if there is none."""
        function = self.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name in cells:
            return cells[name].cell_contents
        return function.__globals__[name] if name in function.__globals__ else vars(builtins)[name]


def definition_of(function: FunctionType) -> Definition:
    """Find a function's syntax tree. It is refused if its file is missing or has changed."""
    try:
        return Definition(function, _node_of(function.__code__, _source_of(function)))
    except CannotCompileError as error:
        error.add_place(function.__code__.co_filename, function.__code__.co_firstlineno)
        raise


def assigned_within(parent: ast.AST) -> Iterator[str]:
    """The names that are bound below a node, but not in an inner function or by a comprehension."""
    for node in ast.iter_child_nodes(parent):
        match node:
            case ast.comprehension():
                for part in (node.iter, *node.ifs):
                    yield from assigned_within(ast.Expr(part))
            case ast.FunctionDef():
                yield node.name
            case ast.Lambda():
                pass
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case ast.arg():
                yield node.arg
            case _:
                if isinstance(node, ast.MatchAs) and node.name:
                    yield node.name
                yield from assigned_within(node)


def _source_of(function: FunctionType) -> str:
    file = function.__code__.co_filename
    linecache.checkcache(file)
    return "".join(linecache.getlines(file, function.__globals__))


def _node_of(code: CodeType, source: str) -> FunctionNode:
    by_line, codes = _parsed(source)
    is_lambda = code.co_name == "<lambda>"
    on_line = by_line.get(code.co_firstlineno, ())
    nodes = [node for node in on_line if isinstance(node, ast.Lambda) == is_lambda]
    if not source:
        reason = f"the source of `{code.co_name}` cannot be read"
        raise CannotCompileError(reason, "Put it in a .py file.")
    if not nodes or code not in codes:  # the kernel's fingerprint is of the imported code
        reason = "the file has changed since it was imported"
        fix = "Start Python again. If Python itself was updated, delete the __pycache__ folders."
        raise CannotCompileError(reason, fix)
    if len(nodes) > 1:
        raise CannotCompileError("this line has several lambdas", "Give each a line of its own.")
    return nodes[0]


@lru_cache(maxsize=256)
def _parsed(source: str) -> tuple[dict[int, list[FunctionNode]], set[CodeType]]:
    """A file's functions by their first line, and all the code that it compiles to."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the file is being edited
        return {}, set()
    by_line: dict[int, list[FunctionNode]] = {}
    for node in ast.walk(tree):
        if isinstance(node, FunctionNode):
            first = next(iter(getattr(node, "decorator_list", ())), node)
            by_line.setdefault(first.lineno, []).append(node)
    return by_line, set(codes_of(compile(tree, "", "exec", dont_inherit=True)))
