"""Jobs and results, as the dictionaries that `judge batch` reads and prints."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Verdict = Literal["AC", "PC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE", "JE", "SKIP"]


class JudgeError(Exception):
    """The judge cannot be started or reached, or has ended. It says nothing of any program."""


class Test(TypedDict, total=False):
    input: str
    output: str


class _Program(TypedDict):
    language: str
    source: str


class Job(_Program, total=False):
    id: Any
    files: dict[str, str]
    problem: str
    tests: list[Test]
    function: str
    asserts: str
    time_limit: float | str
    memory_limit: int | str
    output_limit: int | str
    compare: dict[str, Any]


class TestResult(TypedDict):
    name: str
    sample: bool
    verdict: Verdict
    credit: float | None
    cpu_ms: float | None
    wall_ms: float | None
    memory_bytes: int | None
    exit_code: int | None
    signal: int | None
    message: str
    hint: str | None
    causes: list[dict[str, Any]]
    stdout: str | None
    stdout_clipped: bool
    returned: str | None
    stderr: str
    mismatch: dict[str, Any] | None
    evidence: dict[str, Any] | None


class Group(TypedDict):
    name: str
    verdict: Verdict
    score: float | None
    max_score: float | None


class Result(TypedDict):
    id: Any
    verdict: Verdict
    score: float | None
    max_score: float | None
    language: str | None
    message: str
    hint: str | None
    compiler_warnings: list[dict[str, Any]]
    groups: list[Group]
    tests: list[TestResult]
