"""Grades programs one after another through a single `judge batch`."""

import json
import subprocess

TESTS = [{"input": "1 2\n", "output": "3\n"}, {"input": "5 5\n", "output": "10\n"}]
PROGRAMS = ["print(sum(map(int, input().split())))", "print(3)", "print("]

pipe = subprocess.PIPE
with subprocess.Popen(["judge", "batch"], stdin=pipe, stdout=pipe, encoding="utf-8") as judge:
    assert judge.stdin and judge.stdout
    for number, source in enumerate(PROGRAMS):
        job = {"id": number, "language": "python", "source": source, "tests": TESTS}
        print(json.dumps(job), file=judge.stdin, flush=True)
        result = json.loads(judge.stdout.readline())
        if result["verdict"] == "JE":  # Not the program's fault, so it must not count against it.
            raise SystemExit(result)
        print(result["id"], result["verdict"], result["score"])
