"""Print each dependency pinned to the lowest version that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

for requirement in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    if ";" not in requirement:  # The others are upper bounds for some platform.
        print("==".join(re.match(r"([\w.-]+)>=([\d.]+)", requirement).groups()))
