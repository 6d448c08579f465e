"""Finds every printed message in the source. `python -m tests.messages` lists them."""

import ast
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "labyrinth"
_FORMS = {"say": 1, "phrase": 1, "template": 1, "say_count": 2}


def printed(source=SOURCE):
    """Each message, or pair of singular and plural, and the first file that has it."""
    found = {}
    for path in sorted(source.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(node, ast.Call):
                continue
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            forms = node.args[: _FORMS.get(name, 0)]
            if forms and all(isinstance(form, ast.Constant) for form in forms):
                message = forms[0].value if len(forms) == 1 else tuple(f.value for f in forms)
                found.setdefault(message, path.relative_to(source).as_posix())
    return found


if __name__ == "__main__":
    for message, place in printed().items():
        print(f"{place}: {message!r}")
