"""Print requirements from pyproject.toml: the `lint` tools, or each dependency at its `lowest`."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
if sys.argv[1] == "lint":
    print(*project["optional-dependencies"]["lint"], sep="\n")
else:
    for requirement in project["dependencies"]:
        if ";" not in requirement:  # The others are upper bounds for some platform.
            print("==".join(re.match(r"([\w.-]+)>=([\d.]+)", requirement).groups()))
