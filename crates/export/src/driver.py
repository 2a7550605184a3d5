"""Written by `judge export`. Runs the jury's grader, which imports the submission as `solution`."""

import importlib.util
import runpy
import sys
from pathlib import Path

JURY = "JURY"


def main() -> None:
    here = Path(__file__).resolve().parent
    sys.path.insert(0, str(here))
    own = sorted(path for path in here.glob("*.py") if path.name not in [*JURY.split("/"), "__main__.py"])
    if len(own) == 1:
        spec = importlib.util.spec_from_file_location("solution", own[0])
        assert spec and spec.loader
        sys.modules["solution"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["solution"])
    runpy.run_module("ENTRY", run_name="__main__")


main()
