"""Grades programs with a judge of its own, or through a `judge serve`."""

from ._client import Judge
from ._types import Group, Job, JudgeError, Result, Test, TestResult, Verdict

__all__ = ["Group", "Job", "Judge", "JudgeError", "Result", "Test", "TestResult", "Verdict"]
