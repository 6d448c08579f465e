"""Keeps the catalogues in step with the source.

`python -m tests.messages > todo.txt` writes a block for each message that a catalogue lacks.
Fill in the lines, with ` | ` between plural forms; the last serves for the rest.
`python -m tests.messages todo.txt` then files them, and drops what is no longer printed.
"""

import ast
import sys
from pathlib import Path

from babel.messages import Catalog, pofile

from labyrinth.hunt.wording import WORDS
from labyrinth.text.words import CATALOGUES, LANGUAGES

SOURCE = Path(__file__).parents[1] / "labyrinth"
TRANSLATED = LANGUAGES[1:]
_FORMS = {"say": 1, "phrase": 1, "template": 1, "say_count": 2}
_HEADER = "# The printed words of labyrinth. The translations are model-made."


def printed(source=SOURCE):
    """Each message, or pair of singular and plural, and the first file that has it."""
    found = {}
    for path in sorted(source.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(node, ast.Call):
                continue
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            forms = node.args[: _FORMS.get(name, 0)]
            if forms and all(isinstance(getattr(form, "value", None), str) for form in forms):
                message = forms[0].value if len(forms) == 1 else tuple(f.value for f in forms)
                found.setdefault(message, path.relative_to(source).as_posix())
    for name, words in WORDS.items():
        if name not in ("language", "direction", "comma"):
            message = words if isinstance(words, str) else (words["one"], words["other"])
            found.setdefault(message, "hunt/wording.py")
    return found


def translations(code):
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        entries = [entry for entry in pofile.read_po(file) if entry.id and not entry.fuzzy]
    return {entry.id: entry.string for entry in entries if all(forms_of(entry.string))}


def forms_of(message):
    return (message,) if isinstance(message, str) else tuple(message)


def missing(messages):
    """For each message, the languages that lack it."""
    known = {code: translations(code) for code in TRANSLATED}
    lacking = {it: [code for code in TRANSLATED if it not in known[code]] for it in messages}
    return {message: codes for message, codes in lacking.items() if codes}


def file_blocks(text, messages):
    known = {code: translations(code) for code in TRANSLATED}
    for block in filter(str.strip, text.split("\n\n")):
        english, *lines = block.strip().split("\n")
        plural = " | " in english
        for code, _, words in (line.partition(":") for line in lines):
            forms = tuple(words.strip().split(" | "))
            if all(forms):
                message = tuple(english.split(" | ")) if plural else english
                known[code][message] = forms if plural else forms[0]
    for code in TRANSLATED:
        catalogue = Catalog(code, fuzzy=False)
        for message in sorted(known[code].keys() & messages, key=forms_of):
            forms = known[code][message]
            if isinstance(message, tuple):
                forms = (*forms, *forms[-1:] * 5)[: catalogue.num_plurals]
            catalogue.add(message, forms).flags.clear()
        header = (
            f'{_HEADER}\nmsgid ""\nmsgstr ""\n"Language: {code}\\n"\n'
            '"Content-Type: text/plain; charset=utf-8\\n"\n'
            f'"Plural-Forms: {catalogue.plural_forms}\\n"\n\n'
        )
        with (CATALOGUES / f"{code}.po").open("wb") as file:
            file.write(header.encode())
            pofile.write_po(file, catalogue, width=0, omit_header=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        file_blocks(Path(sys.argv[1]).read_text("utf-8"), printed())
    for message, codes in missing(printed()).items():
        print(" | ".join(forms_of(message)), *(f"{code}: " for code in codes), "", sep="\n")
