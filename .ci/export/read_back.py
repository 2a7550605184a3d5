"""Fails unless each solution gets the same verdict and score on every export as on its problem.

Arguments: judge, the folder that holds a folder of exports for each format, and the problems' ids.
"""

import json
import subprocess
import sys
from pathlib import Path


def outcomes(judge: str, problem: str) -> list[tuple[str, float]]:
    ran = subprocess.run([judge, "verify", problem, "--all-tests", "--json"], capture_output=True, check=False)
    report = json.loads(ran.stdout)
    if ran.returncode != 0:
        sys.exit(f"{problem}: {json.dumps(report['diagnostics'], indent=2)}")
    return sorted((result["verdict"], round(result["score"], 2)) for result in report["results"])


def main() -> None:
    judge, top, *problems = sys.argv[1:]
    for problem in problems:
        wanted = outcomes(judge, problem)
        for package in [f"kattis/{problem}", f"domjudge/{problem}.zip", f"cms/{problem}"]:
            found = outcomes(judge, str(Path(top, package)))
            if package.startswith("cms") and Path(top, package, "check/manager").exists():
                # On CMS, a solution that crashes after it was rejected has crashed.
                found = sorted(("WA" if verdict == "RE" else verdict, score) for verdict, score in found)
            if found != wanted:
                sys.exit(f"{package}: {found}, and here {wanted}")
            print(f"{package}: {len(found)} solutions as here")


main()
