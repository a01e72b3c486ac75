"""Translating expressions, in the order in which Python evaluates them."""

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from affray.compiler import lists, narration, python_builtins, types
from affray.compiler.arithmetic import binary, unary
from affray.compiler.attributes import get_attribute, set_attribute
from affray.compiler.builder import DeadEnd, Label
from affray.compiler.calls import call_value, require_storable
from affray.compiler.comparisons import compare, truth
from affray.compiler.counting import likelihood, place_of
from affray.compiler.errors import CannotCompileError
from affray.compiler.iteration import each_item
from affray.compiler.scope import NOT_KNOWN, LocalScope
from affray.compiler.source import assigned_within
from affray.compiler.syntax import SIGNS, unsupported
from affray.compiler.types import BOOL, NONE, RANGE, Closure, Tuple, alternatives, captured_in
from affray.compiler.values import NO_VALUE, Value, compound, constant, scalar

Body = Callable[[Value], None]  # what a loop does with each item
_Comprehension = ast.ListComp | ast.GeneratorExp


class ExpressionTranslator:
    """Translates the expressions of one scope."""

    def __init__(self, scope: LocalScope) -> None:
        self.scope, self.b = scope, scope.b

    @contextmanager
    def at(self, node: ast.expr | ast.stmt | ast.pattern) -> Iterator[None]:
        """Add this node's line to any refusal that is raised in the `with` block."""
        try:
            yield
        except CannotCompileError as error:
            error.add_place(self.scope.definition.file, node.lineno)
            raise
        except (DeadEnd, MemoryError):
            raise
        except Exception as fault:  # a fault in the compiler must not stop the rules running
            refusal = CannotCompileError(f"the compiler fails here ({fault!r})", "Reword the line.")
            refusal.add_place(self.scope.definition.file, node.lineno)
            raise refusal from fault

    def value(self, node: ast.expr) -> Value:
        """Write the code for an expression, and return its value."""
        with self.at(node):
            thing = self.scope.known(node)
            return self._evaluate(node) if thing is NOT_KNOWN else constant(thing)

    def _evaluate(self, node: ast.expr) -> Value:
        b, value = self.b, self.value
        match node:
            case ast.Name():
                return self.scope.read(node.id)
            case ast.Attribute():
                return get_attribute(b, value(node.value), node.attr)
            case ast.Subscript(slice=ast.Slice() as bounds):
                return self._slice(value(node.value), bounds)
            case ast.Subscript():
                return lists.get_item(b, value(node.value), value(node.slice))
            case ast.Call() if narration.is_event(self.scope, node):
                return narration.event(self.scope, node, value)
            case ast.Call():
                return self._call(node)
            case ast.BinOp():
                return binary(b, SIGNS[type(node.op)], value(node.left), value(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return scalar(BOOL, b.negated(truth(b, value(node.operand))))
            case ast.UnaryOp():
                return unary(b, SIGNS[type(node.op)], value(node.operand))
            case ast.BoolOp():
                return self._and_or(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.NamedExpr():
                self.assign(node.target, assigned := value(node.value))
                return assigned
            case ast.Tuple():
                return compound(Tuple, map(require_storable, self._spread(node.elts)))
            case ast.List():
                return self._list(node)
            case ast.ListComp():
                return self._list_comprehension(node)
            case ast.GeneratorExp():
                return self._generator(node)
            case ast.Lambda():
                return self.scope.capture(self.scope.definition.inner(node))
            case ast.JoinedStr():
                return narration.text(self.scope, node, value)
        raise unsupported(node)

    # Conditions

    def branch(self, node: ast.expr, label: Label, when: bool) -> None:
        """Jump to the label if the expression's truth is `when`."""
        match node:
            case ast.UnaryOp(op=ast.Not()):
                self.branch(node.operand, label, not when)
            case ast.BoolOp(values=[*others, last]):
                deciding = isinstance(node.op, ast.Or)  # the truth value that ends it early
                with self.b.label() as onward:
                    for each in others:
                        self.branch(each, label if when == deciding else onward, deciding)
                    self.branch(last, label, when)
            case _:
                with self.at(node):
                    flag = truth(self.b, self.value(node))
                    hint = likelihood(self.b, place_of(self.scope.definition, node), flag)
                    self.b.jump_if(flag, label, when, hint)

    def _conditional(self, node: ast.IfExp) -> Value:
        with self.b.label() as end:
            with self.b.label() as otherwise:
                self.branch(node.test, otherwise, when=False)
                self.b.jump(end, self.value(node.body))
            self.b.jump(end, self.value(node.orelse))
        return end.value

    def _and_or(self, node: ast.BoolOp) -> Value:
        b, deciding = self.b, isinstance(node.op, ast.Or)

        def end_if_deciding(value: Value) -> None:
            result = constant(deciding) if value.type is BOOL else value
            b.jump_if(truth(b, value), end, when=deciding, value=result)

        with b.label() as end:
            for each in node.values[:-1]:
                b.split(end_if_deciding, self.value(each))
            b.jump(end, self.value(node.values[-1]))
        return end.value

    def _comparison(self, node: ast.Compare) -> Value:
        b, left = self.b, self.value(node.left)
        with b.label() as end:
            for operator, comparator in zip(node.ops, node.comparators, strict=True):
                is_last = comparator is node.comparators[-1]
                is_search = is_last and isinstance(operator, ast.In | ast.NotIn)
                if is_search and isinstance(comparator, ast.Set):
                    right = compound(Tuple, self._spread(comparator.elts))
                else:
                    right = self.value(comparator)
                holds = compare(b, SIGNS[type(operator)], left, right)
                if is_last:
                    b.jump(end, scalar(BOOL, holds))
                b.jump_if(holds, end, when=False, value=constant(False))
                left = right
        return end.value

    # Calls, lists and tuples

    def _call(self, node: ast.Call) -> Value:
        callee, given, named = self.value(node.func), self._spread(node.args), {}
        for keyword in node.keywords:
            if keyword.arg is None:
                raise unsupported(keyword)
            named[keyword.arg] = self.value(keyword.value)
        passed = compound(Tuple, [callee, *given, *named.values()]).type
        if passed.holds(Closure) and (stale := captured_in(passed) & set(assigned_within(node))):
            reason = f"`{min(stale)}` is assigned in a call whose lambda or generator reads it"
            self.b.refuse(reason, "Assign it on a line of its own.")
        self.b.node = node
        return call_value(self.b, callee, given, named)

    def _spread(self, nodes: Sequence[ast.expr]) -> list[Value]:
        """Evaluate arguments or items. `*` spreads only a tuple whose length is known."""
        values = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.value(node))
                continue
            spread = self.value(node.value)
            kinds = [kind for kind in alternatives(spread.type) if kind is not NONE]
            counts = [len(kind.members) for kind in kinds if isinstance(kind, Tuple)]
            if len(counts) < len(kinds) or len(set(counts)) > 1:
                raise unsupported(node)
            values += self.b.split(partial(self._unpacked, max(counts, default=0)), spread).members
        return values

    def _list(self, node: ast.List) -> Value:
        b = self.b
        is_plain = not any(isinstance(each, ast.Starred) for each in node.elts)
        items = [require_storable(self.value(each)) for each in node.elts] if is_plain else []
        b.node = node
        made = lists.new_list(b, *items)
        for each in () if is_plain else node.elts:
            if isinstance(each, ast.Starred):
                b.call(python_builtins.extend, made, self.value(each.value))
            else:
                lists.append(b, made, require_storable(self.value(each)))
        return made

    def _slice(self, items: Value, node: ast.Slice) -> Value:
        bounds = [self.value(n) if n else NO_VALUE for n in (node.lower, node.upper, node.step)]

        def part_of(items: Value) -> Value:
            if items.type is RANGE:
                self.b.refuse("a range cannot be sliced in compiled rules", "Write another range.")
            is_known = all(each.type is NONE or each.literal is not None for each in bounds)
            if isinstance(items.type, Tuple) and is_known and bounds[2].literal != 0:
                return compound(Tuple, items.members[slice(*(each.literal for each in bounds))])
            return self.b.call(python_builtins.sliced, items, *bounds)

        return self.b.split(part_of, items)

    # Loops

    def each(self, node: ast.expr, body: Body) -> None:
        """Write a loop over an expression, which runs `body` on each item."""
        if isinstance(node, ast.GeneratorExp):  # written in place, to see what the body assigns
            self._generate(node, body)
        else:
            self._each_of(node, self.value(node), body)

    def _each_of(self, key: Hashable, items: Value, body: Body) -> None:
        if not (isinstance(items.type, types.OneTimeIterator) and items.type.maker is None):
            each_item(self.b, key, items, body)
            return
        # A generator from the function that called this one is written out here, as a loop.
        source, closure = items.members
        assert isinstance(closure.type, Closure)
        inner = closure.type.definition
        scope = LocalScope(self.b, inner, {name: (inner, name) for name in closure.type.captured})
        for name, value in zip(closure.type.captured, closure.members, strict=True):
            scope.write(name, value)
        assert isinstance(inner.node, ast.GeneratorExp)
        ExpressionTranslator(scope)._generate(inner.node, body, source)

    def _generator(self, node: ast.GeneratorExp) -> Value:
        inner = self.scope.definition.inner(node)
        if inner.variables:
            self.b.refuse("`:=` cannot be compiled in a generator", "Use square brackets.")
        source = self.value(node.generators[0].iter)
        return compound(types.OneTimeIterator, [source, self.scope.capture(inner)], None)

    def _list_comprehension(self, node: ast.ListComp) -> Value:
        self.b.node = node
        made = lists.new_list(self.b)
        self._generate(node, lambda item: lists.append(self.b, made, require_storable(item)))
        return made

    def _generate(self, node: _Comprehension, body: Body, source: Value | None = None) -> None:
        """Loop over a comprehension. `source` is its first iterable, if already evaluated."""
        names = [n for each in node.generators for n in assigned_within(ast.Expr(each.target))]
        inside = ExpressionTranslator(self.scope.with_own(node, names))

        def take(depth: int, item: Value) -> None:
            clause = node.generators[depth]
            inside.assign(clause.target, item)
            with self.b.label() as skip:
                for condition in clause.ifs:
                    inside.branch(condition, skip, when=False)
                if clause is node.generators[-1]:
                    body(inside.value(node.elt))
                else:
                    inside.each(node.generators[depth + 1].iter, partial(take, depth + 1))

        with self.at(node):
            if source:
                self._each_of(node, source, partial(take, 0))
            else:
                self.each(node.generators[0].iter, partial(take, 0))
        for name in names:
            self.b.variables.pop(inside.scope.keys[name], None)

    # Assignment

    def assign(self, target: ast.expr, value: Value) -> None:
        """Assign to a name, an attribute, an item, or a tuple of those."""
        b = self.b
        match target:
            case ast.Name():
                self.scope.write(target.id, require_storable(value))
            case ast.Attribute():
                set_attribute(b, self.value(target.value), target.attr, value)
            case ast.Subscript(slice=ast.Slice(lower=None, upper=None, step=None)):
                b.call(python_builtins.replace_all, self.value(target.value), value)
            case ast.Subscript():
                items, index = self.value(target.value), self.value(target.slice)
                lists.set_item(b, items, index, require_storable(value))
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for each in targets:
                    if isinstance(each, ast.Starred):
                        raise unsupported(each)
                members = b.split(partial(self._unpacked, len(targets)), value).members
                for each, member in zip(targets, members, strict=True):
                    self.assign(each, member)
            case _:
                raise unsupported(target)

    def _unpacked(self, count: int, items: Value) -> Value:
        """The items as a tuple. It halts unless there are exactly `count`."""
        b = self.b
        if isinstance(items.type, types.OneTimeIterator):
            items = b.call(python_builtins.as_list, items)
        length = lists.length(b, items)
        if length.literal is None:
            b.halt_if(compare(b, "!=", length, constant(count)))
        elif length.literal != count:
            b.halt()
        return compound(Tuple, [lists.item_at(b, items, constant(i)) for i in range(count)])
