"""Calls the solution's function with the values on stdin, and writes down its result."""

from __future__ import annotations

import builtins
import dis
import json
import os
import re
import sys
from collections import deque
from time import process_time
from types import CodeType, ModuleType

# Importing typing would cost every test a few milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

# Where a name that the solution never defines is looked for, as on LeetCode. The first to have it wins.
OFFERED = [
    "math",
    "itertools",
    "collections",
    "functools",
    "heapq",
    "bisect",
    "operator",
    "typing",
    "string",
    "copy",
    "random",
    "re",
    "statistics",
    "datetime",
    "json",
    "io",
    "sys",
]
DECODER = json.JSONDecoder()
MOST_LEVELS = 100
RECURSION_LIMIT = 250_000
RESULT = os.environ.pop("JUDGE_RESULT", "")
RESULT = RESULT and os.path.abspath(RESULT)
IS_SHARED = os.environ.pop("JUDGE_SHARED", "")
# In seconds of CPU time: after the first, a shared process begins no further call, and at the second it is killed.
SHARED_TIME, MOST_SHARED_TIME = 0.2, 0.5


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


class NoValue(Exception):
    """Completes "it returned ..."."""


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from instructions(inner)


def offer_names(code: CodeType, scope: dict[str, Any]) -> None:
    """Imports only what is used, so that a plain solution starts as fast as it would alone."""
    used = {it.argval for it in instructions(code) if it.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    own = {it.argval for it in dis.get_instructions(code) if it.opname.startswith("STORE_")}
    for name in used - own - set(scope) - set(dir(builtins)):
        if name in OFFERED:
            scope[name] = __import__(name)
        elif name in ("SortedList", "SortedKeyList", "SortedSet", "SortedDict"):
            scope[name] = getattr(__import__("sortedcontainers"), name)
        elif not name.startswith("_"):
            for module in map(__import__, OFFERED):
                if name in getattr(module, "__all__", dir(module)):
                    scope[name] = getattr(module, name)
                    break


def read_solution(path: str) -> tuple[CodeType, dict[str, Any]]:
    """Its code, and the names that it is given."""
    # Not `__main__`, so that the code with which its author tried it does not run.
    given = dict(vars(ModuleType("solution")), __file__=path, ListNode=ListNode, TreeNode=TreeNode)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    offer_names(code, given)
    return code, given


def load(code: CodeType, given: dict[str, Any], name: str) -> tuple[Any, dict[str, Any]]:
    """Runs it as a new module. Returns the function of that name, and all its names."""
    module = sys.modules["solution"] = ModuleType("solution")
    scope = vars(module)
    scope.update(given)
    sys.setrecursionlimit(RECURSION_LIMIT)
    exec(code, scope)
    owner: Any = scope.get("Solution")
    return getattr(owner(), name) if hasattr(owner, name) else scope.get(name), scope


def parts(kind: Any) -> tuple[str, Any]:
    """A type's name, and what it has in brackets."""
    name, inner = (kind, "Any") if isinstance(kind, str) else next(iter(kind.items()))
    return parts(inner) if name == "Optional" else (name, inner)


def annotated(kind: Any, annotation: object) -> Any:
    """Where the signature states no type, the solution's own says whether it is one of nodes."""
    text = annotation if isinstance(annotation, str) else repr(annotation)
    node = re.search(r"\b(ListNode|TreeNode)\b", text) if kind == "Any" else None
    if node:
        kind = node[1]
        for _ in range(text.lower().count("list[")):
            kind = {"List": kind}
    return kind


def argument(kind: Any, value: Any, scope: dict[str, Any]) -> Any:
    name, inner = parts(kind)
    if value is None or name in ("Any", "Bool", "Int", "Str", "Char"):
        return value
    if name == "Float":
        return float(value)
    if name == "Tuple":
        return tuple(argument(*pair, scope) for pair in zip(inner, value))
    if name == "Dict":
        key_type = int if inner[0] == "Int" else str
        return {key_type(key): argument(inner[1], it, scope) for key, it in value.items()}
    if name in ("List", "Set", "VariadicTuple"):
        is_plain = inner in ("Any", "Bool", "Int", "Str", "Char")
        items = value if is_plain else [argument(inner, it, scope) for it in value]
        return items if name == "List" else set(items) if name == "Set" else tuple(items)
    nodes = [None if it is None and name == "TreeNode" else scope[name](it) for it in value]
    fields = ("left", "right") if name == "TreeNode" else ("next",)
    places = ((node, field) for node in nodes if node is not None for field in fields)
    for (node, field), child in zip(places, nodes[1:]):
        setattr(node, field, child)
    return nodes[0] if nodes else None


def listed(first: Any, fields: tuple[str, ...]) -> list[Any]:
    """The values of linked nodes, level by level."""
    nodes, seen = [first], set()
    for node in nodes:
        if node is not None:
            # Trees may share a subtree, so only their size shows a cycle.
            if (id(node) in seen and len(fields) == 1) or len(nodes) > 4_000_000:
                raise NoValue("nodes that form a cycle")
            seen.add(id(node))
            nodes += [getattr(node, field) for field in fields]
    while nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]


def plain(kind: Any, value: Any, level: int = 0) -> Any:
    """In the types that JSON has."""
    if isinstance(value, (bool, int, float, str)):
        return value
    name, inner = parts(kind)
    if value is None:
        return [] if name in ("ListNode", "TreeNode") else None
    if level > MOST_LEVELS:
        raise NoValue(f"a value that is over the limit of {MOST_LEVELS} levels, or holds itself")
    if isinstance(value, dict):
        keys, inner = inner if name == "Dict" else ("Any", "Any")
        allowed = {"Any": (str, int), "Int": (int,)}.get(keys, (str,))
        for key in value:
            if not isinstance(key, allowed) or isinstance(key, bool):
                raise NoValue(f"a dict with a key of type {type(key).__name__}")
        return {key: plain(inner, it, level + 1) for key, it in value.items()}
    if isinstance(value, (set, frozenset)) and name in ("Set", "Any"):
        items = [plain(inner, it, level + 1) for it in value]
        return sorted(items, key=None if len(set(map(type, items))) == 1 else repr)
    if isinstance(value, (list, tuple, deque)) and name not in ("ListNode", "TreeNode"):
        if name == "Tuple" and len(inner) == len(value):
            return [plain(*pair, level + 1) for pair in zip(inner, value)]
        inner = inner if name in ("List", "Set", "VariadicTuple") else "Any"
        return [plain(inner, it, level + 1) for it in value]
    for fields in (("left", "right"), ("next",)):
        if all(hasattr(value, field) for field in ("val", *fields)):
            return plain("Any", listed(value, fields), level + 1)
    if type(value).__module__ == "numpy":
        return plain(kind, value.tolist(), level + 1)
    wanted = "plain data" if name == "Any" else name if "Node" in name else name.lower().replace("variadic", "")
    raise NoValue(f"an object of type {type(value).__name__}, not {wanted}")


def read_values(text: str) -> Iterator[Any]:
    text = text.strip()
    while text:
        value, end = DECODER.raw_decode(text)
        text = text[end:].lstrip()
        yield value


def report(mark: str, text: str) -> None:
    if RESULT:
        with open(RESULT, "w", encoding="utf-8", errors="replace") as file:
            file.write(mark + text)
    elif mark == "=":
        print(text, file=sys.__stdout__)
    elif mark == "?":
        sys.exit(f"it {text}")


def fail(what: str, error: Exception) -> NoReturn:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    words = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    report("!", f"{what} {words}")
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)
    sys.exit(1)


def kinds_of(function: Any, call: Any, count: int) -> tuple[list[Any], Any, bool]:
    """Of that many arguments and of the result, and whether the result is left in the first argument."""
    hints = getattr(function, "__annotations__", {})
    # Under a decorator such as `cache`.
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    names = [it for it in code.co_varnames[: code.co_argcount] if it != "self"] if code else []
    stated = zip(call["parameters"] or ["Any"] * count, (names + [""] * count)[:count])
    returns = annotated(call["returns"], hints.get("return"))
    in_place = returns == "None" or (returns == "Any" and hints.get("return", "") in (None, "None"))
    return [annotated(kind, hints.get(name)) for kind, name in stated], returns, in_place


def result_of(function: Any, kinds: tuple[list[Any], Any, bool], values: list[Any], scope: dict[str, Any]) -> str:
    parameters, returns, in_place = kinds
    arguments = [argument(kind, value, scope) for kind, value in zip(parameters, values)]
    result = function(*arguments)
    if in_place and arguments and not isinstance(arguments[0], (int, float, str)):
        returns, result = parameters[0], arguments[0]
    return json.dumps(plain(returns, result))


def call_once(path: str, call: Any) -> None:
    values, name = list(read_values(sys.stdin.read())), call["name"]
    try:
        function, scope = load(*read_solution(path), name)
    except Exception as error:
        fail("was not called: the code outside the function raised", error)
    if not callable(function):
        words = f"no function `{name}` at the top level, and no class Solution with that method"
        fail("was not called:", NameError(words))
    kinds = kinds_of(function, call, len(values))
    try:
        report("=", result_of(function, kinds, values, scope))
    except NoValue as what:
        report("?", f"returned {what}")
    except Exception as error:
        fail("raised", error)


def outside_state() -> list[Any]:
    """What a call could leave for the next, in the modules that it may use and in the classes that it is given."""
    holders = [it for name, it in sys.modules.items() if name not in ("solution", "__main__")]
    values = [value for it in (*holders, ListNode, TreeNode) for value in getattr(it, "__dict__", {}).values()]
    random: Any = sys.modules.get("random")
    return [list(map(id, values)), random and random.getstate(), values]


def call_many(path: str, call: Any) -> None:
    """The inputs have a NUL between them. Each gets a line: its CPU time in microseconds, and its result."""
    signal = __import__("_signal")
    deadline = process_time() + SHARED_TIME
    signal.setitimer(signal.ITIMER_PROF, MOST_SHARED_TIME)
    inputs, lines = sys.stdin.read().split("\0"), []
    (code, given), kinds = read_solution(path), {}
    for it in instructions(code):
        if it.opname == "IMPORT_NAME" and it.argval in (*OFFERED, "__future__"):
            __import__(it.argval)
        elif it.opname == "IMPORT_NAME" or (it.opcode in dis.hasname and it.argval in ("open", "__import__")):
            return
    at_first, before = outside_state(), process_time()
    for text in inputs:
        values = list(read_values(text))
        function, scope = load(code, given, call["name"])
        if len(values) not in kinds:
            kinds[len(values)] = kinds_of(function, call, len(values))
        result = result_of(function, kinds[len(values)], values, scope)
        now = process_time()
        lines.append(f"{int((now - before) * 1e6)} {result}\n")
        before = now
        if now > deadline:
            break
    if outside_state()[:2] == at_first[:2]:
        report("", "".join(lines))


def main() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    with open(os.path.join(folder, ".call.json"), encoding="utf-8") as file:
        call = json.load(file)
    (call_many if IS_SHARED else call_once)(os.path.join(folder, call["file"]), call)


main()
