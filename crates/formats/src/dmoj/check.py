"""Calls the `check` of a DMOJ checker module, which lies beside this script.

Arguments: the input, the output, the answer, and further keywords as JSON.
JUDGE_USAGE may hold the solution's CPU time and elapsed time in seconds, and its memory in KiB.
Prints whether it passed and its share of the points, and then the feedback.
"""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

UNKNOWN = ["submission_source", "submission_language", "execution_time", "problem_id", "case", "case_position", "batch"]


def unsupported(what: str) -> NoReturn:
    print(f"it uses {what}, which judge does not support", file=sys.stderr, flush=True)
    # No `except` of the checker's may turn this into a verdict.
    os._exit(3)


def unknown(name: str) -> object:
    """A value that may be passed around, and ends the run when it is used."""

    def refuse(*_: object) -> NoReturn:
        unsupported(f"`{name}`")

    uses = "getattr bool eq lt le gt ge len iter contains getitem str bytes float int add radd mul rmul truediv"
    return type("Unknown", (), {f"__{use}__": refuse for use in uses.split()})()


class CheckerResult:
    def __init__(
        self, passed: bool, points: float, feedback: str | None = None, extended_feedback: str | None = None
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


class Result:
    """Of a run that ended well, since no other is checked."""

    AC = result_flag = 0

    def __init__(self, output: bytes) -> None:
        self.proc_output = output
        if usage := os.environ.get("JUDGE_USAGE"):
            cpu, wall, memory = usage.split()
            self.execution_time, self.wall_clock_time, self.max_memory = float(cpu), float(wall), int(memory)

    def __getattr__(self, name: str) -> NoReturn:
        unsupported(f"`result.{name}`")


class InternalError(Exception):
    pass


def utf8bytes(text: str | bytes | None) -> bytes | None:
    return text.encode() if isinstance(text, str) else text


def utf8text(text: str | bytes | None, errors: str = "strict") -> str | None:
    return text.decode(errors=errors) if isinstance(text, bytes) else text


def standard(process_output: str | bytes, judge_output: str | bytes, **_: object) -> bool:
    def lines(text: str | bytes) -> list[list[bytes]]:
        return [line.split() for line in re.split(b"[\r\n]", utf8bytes(text) or b"") if line.split()]

    return lines(process_output) == lines(judge_output)


def provide(name: str, **members: object) -> ModuleType:
    """Stands in for one of DMOJ's own modules."""

    def missing(member: str) -> NoReturn:
        if member.startswith("__"):
            raise AttributeError(member)
        unsupported(f"`{name}.{member}`")

    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __getattr__=missing, __path__=[])
    return module


def main() -> None:
    provide(
        "dmoj",
        result=provide("dmoj.result", CheckerResult=CheckerResult, Result=Result),
        error=provide("dmoj.error", InternalError=InternalError),
        utils=provide("dmoj.utils", unicode=provide("dmoj.utils.unicode", utf8bytes=utf8bytes, utf8text=utf8text)),
        checkers=provide("dmoj.checkers", standard=provide("dmoj.checkers.standard", check=standard)),
    )
    given, output, answer = (Path(name).read_bytes() for name in sys.argv[1:4])
    keywords: dict[str, Any] = {name: unknown(name) for name in UNKNOWN}
    run = Result(output)
    if "JUDGE_USAGE" in os.environ:
        keywords["execution_time"] = run.execution_time
    keywords.update(json.loads(sys.argv[4]), judge_input=given, result=run)
    full = keywords["point_value"]

    ruling = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)
    module = sys.modules["checker"] = ModuleType("checker")
    exec(compile(Path(__file__).with_name("module.txt").read_bytes(), "checker", "exec"), vars(module))  # noqa: S102
    if getattr(module.check, "run_on_error", False):
        unsupported("`run_on_error`")
    try:
        result = module.check(output, answer, **keywords)
    except UnicodeDecodeError:
        result = CheckerResult(False, 0, "invalid unicode")
    if isinstance(result, bool):
        result = CheckerResult(result, full * result)
    share = result.points / full if full else float(result.passed)
    words = [text for text in (result.feedback, result.extended_feedback) if text]
    print(f"{bool(result.passed)} {share}", *words, sep="\n", file=ruling, flush=True)


main()
