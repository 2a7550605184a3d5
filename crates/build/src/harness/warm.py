"""Stays started, and forks a process for each run. That process then does what `python3 FILE` would.

This one is sent nothing but a socket for each run, so it holds nothing of one that the next could find.
The other side is the sandbox's `helper/warm.rs`.
"""

import sys

del sys.path[0]
if sys.version_info >= (3, 13) and list(sys.modules)[-1] == "linecache":
    # Only `-c` loaded it, to hold this text.
    del sys.modules["linecache"]
COLD_MODULES = set(sys.modules)

import time

START_TIME = time.process_time()

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

PRELOADED = (
    "__future__ ast bisect collections copy dis functools heapq itertools json math operator random re string typing"
)
USED = "_socket atexit builtins ctypes gc io os resource"

CLONE = {"x86_64": 56, "aarch64": 220}
CLONE_PARENT, CLONE_CHILD_CLEARTID, CLONE_CHILD_SETTID, SIGCHLD = 0x8000, 0x200000, 0x1000000, 17
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_GET_TID_ADDRESS, SIGKILL = 1, 4, 40, 9
LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF, PATH_BENEATH, READ_FILES_AND_FOLDERS = 445, 446, 1, 12
MOST_DESCRIPTORS = 16
# Freeing that many objects, or looking at each, takes a few milliseconds.
FEW_BLOCKS = 30_000


def preload() -> "dict[str, set[str]]":
    """Returns what each module imported."""
    builtins: Any = sys.modules["builtins"]
    plain: Any = builtins.__import__
    imported: dict[str, set[str]] = {}

    def noting(name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0) -> "Any":
        module = plain(name, globals, locals, fromlist, level)
        name = module.__name__ if level else name
        names = imported.setdefault((globals or {}).get("__name__", ""), set())
        names.update([name], (f"{name}.{part}" for part in fromlist or ()))
        return module

    builtins.__import__ = noting
    for name in f"{PRELOADED} {USED}".split():
        plain(name)
    builtins.__import__ = plain
    return imported


IMPORTED = preload()

import _socket
import atexit
import builtins
import ctypes
import functools
import gc
import io
import itertools
import os
import resource

C = ctypes.PyDLL(None)
Word, Pointer = ctypes.c_long, ctypes.c_void_p


def function(name: str, *parameters: "Any", result: "Any" = ctypes.c_int) -> "Any":
    found = C[name]
    found.argtypes, found.restype = parameters, result
    return found


syscall = function("syscall", *[Word] * 6, result=Word)
prctl = function("prctl", ctypes.c_int, *[Word] * 4)
fopen = function("fopen", ctypes.c_char_p, ctypes.c_char_p, result=Pointer)
set_stack_size = function("pthread_attr_setstacksize", Pointer, ctypes.c_size_t)
set_thread_defaults = function("pthread_setattr_default_np", Pointer)
before_fork, in_parent, in_child = (
    function(f"PyOS_{name}", result=None) for name in ("BeforeFork", "AfterFork_Parent", "AfterFork_Child")
)
run_file = function("PyRun_SimpleFileExFlags", Pointer, ctypes.c_char_p, ctypes.c_int, Pointer)
run_text = function("PyRun_SimpleStringFlags", ctypes.c_char_p, Pointer)
leave_call = function("Py_LeaveRecursiveCall", result=None)
leave_process = function("exit", ctypes.c_int, result=None)
THREAD_DEFAULTS = (Word * 32)()
# By their hidden names in a build, which no contestant's file can have.
HARNESS = {name: compile(text, name, "exec") for name, text in zip(sys.argv[1::2], sys.argv[2::2])}


def checked(result: int) -> None:
    if result != 0:
        raise OSError("a call failed")


class Preloaded:
    """Hands out the modules that are loaded already, but only as and when a cold start would load them."""

    def __init__(self) -> None:
        self.needs = {name: self.closure(name) for name in set(sys.modules) - COLD_MODULES}
        self.modules = {name: sys.modules.pop(name) for name in self.needs}
        self.files = {name.partition(".")[0] for name in self.modules}
        self.path = list(sys.path)
        self.specs: dict[str, Any] = {}
        self.spec_type: Any = type(sys.__spec__)
        for name, module in self.modules.items():
            parent, _, own = name.rpartition(".")
            owner = self.modules.get(parent) or sys.modules.get(parent)
            if name not in self.needs.get(parent, ()) and getattr(owner, own, None) is module:
                delattr(owner, own)

    @staticmethod
    def closure(start: str) -> "set[str]":
        found, waiting = set(), [start]
        # Such as `typing.io`, which `typing` puts there itself.
        made_up = [name for name, module in sys.modules.items() if not hasattr(module, "__spec__")]
        while waiting:
            name = waiting.pop()
            if name not in found and name in sys.modules and name not in COLD_MODULES:
                found.add(name)
                waiting += [name.rpartition(".")[0], *IMPORTED.get(name, ())]
                waiting += [it for it in made_up if it.startswith(f"{name}.")]
        return found

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        if name not in self.modules:
            return None
        # A file of the program's own may take the place of this module, or of one that it imports.
        if sys.path != self.path and any(self.may_shadow(it) for it in sys.path if it not in self.path):
            self.modules.clear()
            return None
        if any(it in sys.modules for it in self.needs[name] if it in self.modules):
            self.modules.clear()
            return None
        real: Any = self.modules[name].__spec__
        spec: Any = self.spec_type(name, self, origin=real.origin)
        spec.submodule_search_locations, self.specs[name] = real.submodule_search_locations, real
        return spec  # type: ignore[no-any-return]

    def may_shadow(self, folder: str) -> bool:
        try:
            return any(it.partition(".")[0] in self.files for it in os.listdir(folder or "."))
        except (OSError, TypeError, ValueError):
            return True

    def create_module(self, spec: "ModuleSpec") -> "ModuleType":
        return self.modules.pop(spec.name)

    def exec_module(self, module: "ModuleType") -> None:
        own = module.__spec__.name if module.__spec__ else ""
        module.__spec__ = self.specs[own]
        found = {name: self.modules.pop(name) for name in self.needs[own] if name in self.modules}
        sys.modules.update(found)
        for name, inner in found.items():
            parent, _, attribute = name.rpartition(".")
            if parent in sys.modules:
                vars(sys.modules[parent]).setdefault(attribute, inner)


class Ending:
    """Freeing all that a run inherited would be half of its cost, so that is left out where nothing could show it."""

    # Known only if the program ran to its end or raised an exception.
    code: "int | None" = None
    most_blocks = 0

    @classmethod
    def note(cls, result: int) -> int:
        cls.code = abs(result)
        return cls.code

    def __del__(self) -> None:
        """As the argument of an exit handler, it is dropped when all of them have run."""
        streams: list[Any] = [sys.__stdin__, sys.__stdout__, sys.__stderr__]
        try:
            if (
                self.code is not None
                and sys.getallocatedblocks() < self.most_blocks
                and [sys.stdin, sys.stdout, sys.stderr] == streams
                and not self.has_destructors(streams)
            ):
                sys.stdout.flush()
                sys.stderr.flush()
                leave_process(self.code)
        except (AttributeError, OSError, ValueError):
            pass
        gc.unfreeze()

    def has_destructors(self, streams: "list[Any]") -> bool:
        ours = {id(layer) for it in streams for layer in (it, it.buffer, it.buffer.raw)} | {id(self)}
        return any(hasattr(kind, "__del__") for kind in {type(it) for it in gc.get_objects() if id(it) not in ours})


def receive(channel: "Any", size: int) -> "tuple[bytes, list[int]]":
    data, control, _, _ = channel.recvmsg(size, _socket.CMSG_SPACE(4 * MOST_DESCRIPTORS))
    return data, [number for _, _, numbers in control for number in memoryview(numbers).cast("i")]


def confine(header: bytes, descriptors: "list[int]") -> None:
    """As the sandbox does between `vfork` and `exec`, for what this process has not inherited."""
    has_ruleset, *limits = map(int, header.split())
    scratch, *rest = descriptors[3:]
    for join_file in rest[has_ruleset:]:
        os.write(join_file, b"0")
    for number in range(3):
        os.dup2(descriptors[number], number)
    os.fchdir(scratch)
    checked(prctl(PR_SET_DUMPABLE, 1, 0, 0, 0))
    if has_ruleset:
        own = os.open("/proc/self", os.O_PATH)
        rule = (Word * 2)(READ_FILES_AND_FOLDERS, own)
        checked(syscall(LANDLOCK_ADD_RULE, rest[0], PATH_BENEATH, ctypes.addressof(rule), 0, 0))
        checked(syscall(LANDLOCK_RESTRICT_SELF, rest[0], 0, 0, 0, 0))
        os.close(own)
    for kind, soft, hard in zip(*[iter(limits)] * 3):
        resource.setrlimit(kind, (soft, hard))
        if kind == resource.RLIMIT_STACK:
            # The C library took this from the limit when it started.
            checked(set_stack_size(THREAD_DEFAULTS, soft) or set_thread_defaults(THREAD_DEFAULTS))
    checked(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0))
    for number in descriptors:
        os.close(number)


def reopen(name: str, number: int) -> None:
    """The old object remembers whether its descriptor could seek, and where it stood."""
    old, mode = getattr(sys, name), "w" if number else "r"
    buffer: Any = open(number, f"{mode}b", closefd=False)  # noqa: SIM115
    buffer.raw.name = f"<{name}>"
    stream: Any = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", line_buffering=number == 2)
    stream.mode = mode
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)


def harness_of(path: str) -> "Any":
    """The compiled code of a launcher of judge's, whose modules are then found compiled too."""
    name = next((it for it in HARNESS if path.endswith(f"/{it}")), None)
    if name is None:
        return None
    folder, loader = path[: -len(name)], sys.modules["_frozen_importlib_external"].SourceFileLoader
    plain = loader.get_code

    def compiled(path: str) -> "Any":
        code = HARNESS.get(path[len(folder) :]) if path.startswith(folder) else None
        if code:
            sys.modules["_imp"]._fix_co_filename(code, path)
        return code

    loader.get_code = lambda self, module: compiled(self.path) or plain(self, module)
    return compiled(path)


def become_run(number: int, preloaded: Preloaded) -> "Callable[[], int]":
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, number)
    request, descriptors = receive(channel, 1 << 14)
    while len(request) < 8 + int(request[:8]):
        request += channel.recv(1 << 16) or sys.exit(1)
    header, count, *words = request[8:].split(b"\0")
    command, variables = words[: int(count)], words[int(count) :]
    confine(header, descriptors)
    for variable in variables:
        name, _, value = variable.partition(b"=")
        if os.environb.get(name) != value:
            os.environb[name] = value
    for descriptor, stream in enumerate(("stdin", "stdout", "stderr")):
        reopen(stream, descriptor)

    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__loader__=sys.__loader__, __annotations__={}, __builtins__=builtins)
    arguments = [os.fsdecode(it) for it in command]
    if hasattr(sys, "orig_argv"):
        sys.orig_argv = arguments
    if command[1:4] == [b"-I", b"-S", b"-c"]:
        sys.argv, sys.excepthook = ["-c", *arguments[5:]], sys.__excepthook__
        start = functools.partial(run_text, command[4], None)
    else:
        sys.argv = arguments[1:]
        is_built = os.path.isabs(arguments[1])
        path = command[1] if is_built else os.path.join(os.getcwdb(), command[1])
        sys.path.insert(0, os.fsdecode(os.path.dirname(path)))
        if not preloaded.may_shadow(sys.path[0]):
            # A program can add files to its own folder, but not to a build.
            preloaded.path = list(sys.path) if is_built else preloaded.path
            sys.meta_path.insert(0, preloaded)
        code = harness_of(arguments[1])
        if code:
            vars(main).update(__file__=arguments[1], code=code)
            start = functools.partial(run_text, b"exec(globals().pop('code'))", None)
        else:
            start = functools.partial(run_file, fopen(path, b"rb") or sys.exit(1), path, 1, None)
    channel.send(b"%d\n" % os.getpid())
    if not channel.recv(1):
        sys.exit(1)
    channel.close()
    return start


def serve() -> "Callable[[], int]":
    """Returns in each new process, with what starts its program."""
    os.chdir("/")
    checked(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0))
    checked(function("pthread_attr_init", Pointer)(THREAD_DEFAULTS))
    # `fork` would make this the parent of a run, and the sandbox must be. So do what the C library
    # does there: have the kernel write the new thread's id where the library keeps it.
    own_id = Pointer()
    checked(prctl(PR_GET_TID_ADDRESS, ctypes.addressof(own_id), 0, 0, 0))
    place = own_id.value or 0
    checked(ctypes.c_int.from_address(place).value - os.getpid())
    checked(len(os.listdir("/proc/self/task")) - 1)
    flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD
    clone = CLONE[os.uname().machine]

    preloaded = Preloaded()
    Ending.most_blocks = sys.getallocatedblocks() + FEW_BLOCKS
    atexit.register(id, Ending())
    # Or each collection would make a run copy their pages.
    gc.freeze()
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 0)
    sys.stdout.flush()
    channel.send(b"%d %d\n" % (START_TIME * 1e6, time.process_time() * 1e6))
    while True:
        _, (number,) = receive(channel, 1)
        before_fork()
        # The fifth and the sixth argument change places between processors.
        if syscall(clone, flags, 0, 0, place, place) == 0:
            in_child()
            channel.detach()
            return become_run(number, preloaded)
        in_parent()
        os.close(number)


def finish_with(start: "Callable[[], int]") -> SystemExit:
    """The interpreter asks this for its exit code once all of our frames are gone, and that runs the program.

    So the program's stack, recursion depth, traceback and exit are those of a cold start.
    """
    # Three calls are still open, and would count towards the recursion limit.
    steps = [leave_call] * 3 + [start]
    results = itertools.chain(*(itertools.starmap(it, [()]) for it in steps))
    code = map(Ending.note, itertools.islice(results, len(steps) - 1, None))
    return type("Exit", (SystemExit,), {"code": property(functools.partial(next, code))})()  # type: ignore[no-any-return]


raise finish_with(serve())
