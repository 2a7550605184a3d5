"""Fails unless each solution gets the same verdict and score on every export as on its problem.

Arguments: judge, the workspace that holds a folder of exports for each format, the problem's id, and the options
that it was exported with.
Standard input is what verifyproblem printed of the export for DOMjudge.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

Outcomes = dict[str, tuple[str, float]]


def outcomes(judge: str, workspace: str, problem: str, *options: str) -> Outcomes:
    """By the solution's name. The first reference comes first."""
    command = [judge, "verify", problem, *options, "--all-tests", "--json"]
    ran = subprocess.run(command, cwd=workspace, capture_output=True, check=False)
    report = json.loads(ran.stdout)
    if ran.returncode != 0:
        sys.exit(f"{problem}: {json.dumps(report['diagnostics'], indent=2)}")
    return {Path(it["submission"]).stem: (it["verdict"], round(it["score"], 2)) for it in report["results"]}


def compare(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: {found}, and here {wanted}")
    print(f"{what}: as here")


def main() -> None:
    judge, top, problem, *options = sys.argv[1:]
    wanted = outcomes(judge, ".", problem, *options)
    for package in [f"kattis/{problem}", f"domjudge/{problem}.zip"]:
        compare(package, outcomes(judge, top, package), wanted)

    task = Path(top, "cms", problem)
    found = outcomes(judge, top, str(task))
    found[next(iter(wanted))] = found.pop("solution")
    if (task / "check/manager").exists():
        # On CMS, a solution that crashes after it was rejected has crashed.
        found = {name: ("WA" if verdict == "RE" else verdict, score) for name, (verdict, score) in found.items()}
    compare(f"cms/{problem}", found, wanted)

    # verifyproblem holds each verdict against its label. The scores are in its table, as whole numbers.
    table = sys.stdin.read().partition("Submission results:")[2]
    if "type: scoring" in Path(top, "domjudge", problem, "problem.yaml").read_text():
        scores = {name: int(score) for name, score in re.findall(r"^ +(\w+)\.\w+ .* (\d+) +\S+s *$", table, re.MULTILINE)}
        compare(f"problemtools' scores of {problem}", scores, {name: round(it[1]) for name, it in wanted.items()})


main()
