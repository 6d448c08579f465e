"""Every benchmark beside its baseline: python -m tests.benchmarks [PART ...]"""

import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks import flow, quality

_MODULES = {
    path.stem: import_module(f"tests.benchmarks.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
}
PARTS = {name: module for name, module in _MODULES.items() if hasattr(module, "measure")}


def main(names):
    missed = False
    if set(names) - {"quality"}:
        print("| Work | Ours | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|")
    for name in (name for name in names if name != "quality"):
        for what, ours, baseline, target in PARTS[name].measure():
            met = ours <= target * baseline
            missed |= not met
            cells = (
                what,
                f"{ours:.3g}",
                f"{baseline:.3g}",
                f"{ours / baseline:.3g}",
                f"≤ {target:g}",
            )
            print("|", " | ".join(cells), "| met |" if met else "| MISSED |", flush=True)
    if "quality" in names:
        print("", *quality.table(), "", *flow.table(), sep="\n")
    return int(missed)


sys.exit(main(sys.argv[1:] or [*PARTS, "quality"]))
