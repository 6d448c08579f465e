"""Every word that the solver's page shows, apart from the puzzle's own title and instructions.

`{name}` is filled in by the page. A table of plural forms is keyed by CLDR's categories, and
chosen from by `{count}`. tests/messages.py reads the table, so its entries need no marking.
"""

from labyrinth.text import words

Phrase = str | dict[str, str]

_COMMAS = {"ar": "، ", "ja": "、"}

WORDS: dict[str, Phrase] = {
    "language": "en",
    "direction": "ltr",
    "puzzle": "Puzzle",
    "no_script": "Turn on JavaScript to zoom, draw and check your answer.",
    # The labyrinth
    "labyrinth": "Labyrinth",
    "tools": "Tool",
    "marks": "Your marks",
    "trace": "Trace",
    "move": "Move",
    "pencil": "Pencil",
    "bookmark": "Bookmark",
    "colour": "Colour",
    "undo": "Undo",
    "redo": "Redo",
    "clear": "Clear",
    "zoom": "Zoom",
    "zoom_in": "Zoom in",
    "zoom_out": "Zoom out",
    "fit": "Fit",
    "help_route": "Drag from Start. Go back to rub out, or hold an earlier place to go on from it.",
    "help_line": "Drag along a line to colour it. Zoom and pan with two fingers, or the wheel.",
    "help_move": "Drag to pan. Scroll or pinch to zoom.",
    "help_pencil": "Drag to draw. Pan with two fingers, or hold Shift.",
    "help_bookmark": "Tap a tile near the side by which you are leaving it.",
    "at_label": "At {label}.",
    "joined": "{one} leads to {other}.",
    "stalled": "The line stopped at the ring. Go on from there.",
    # The answer
    "prompt_pairs": "Your pairs",
    "prompt_route": "Your route",
    "prompt_word": "The message",
    "form_pairs": "Two labels for each path, joined by a dash, in any order.",
    "form_route": "Draw it, or type a letter for each step: N, E, S or W. North is up.",
    "form_route_hex": "Draw it, or type each step: NE, E, SE, SW, W or NW. North is up.",
    "form_route_polar": (
        "Draw it, or type each step: I (in), O (out), C (clockwise) or A (anticlockwise). "
        "Of two ways out, one is OC and the other OA."
    ),
    "form_word": "Case, spaces and punctuation do not matter.",
    "labels": "Go to a label",
    "check": "Check answer",
    "copy_answer": "Copy answer",
    "copied": "Copied",
    "selected": "Selected",
    "steps": {"one": "{count} step.", "other": "{count} steps."},
    "letters": {"one": "{count} letter.", "other": "{count} letters."},
    "pairs": {"one": "{found} of {count} pair.", "other": "{found} of {count} pairs."},
    "blocked": "Step {number} meets a wall.",
    "checking": "Checking…",
    "wrong": "✗ That is not the answer. Keep going.",
    "right": "✓ Correct. You have solved it.",
    "right_prize": "✓ Correct. Here is your prize.",
    "lost": "✗ That line does not win. Try another.",
    "picture": "✓ The picture is complete.",
    "picture_then_prize": "✓ The picture is complete. Finish the answer to win the prize.",
    "download": "Download {name}",
    "next": "Next puzzle",
    # Hints
    "hints": "Hints",
    "hint_help": "Ask the organiser for a hint's code.",
    "sealed": "Sealed",
    "open": "Open",
    "wrong_code": "That code opens no hint on this page.",
    # Faults in what was typed
    "quoted": "“{text}”",
    "comma": ", ",
    "and_more": "{labels} and {number} more",
    "missing": {"one": "Label {labels} is missing.", "other": "Labels {labels} are missing."},
    "repeated": {"one": "Label {labels} is repeated.", "other": "Labels {labels} are repeated."},
    "unknown": {
        "one": "Label {labels} is unknown. The last is {last}.",
        "other": "Labels {labels} are unknown. The last is {last}.",
    },
    "no_pairs": "No pairs were found. Write each as two labels and a dash.",
    "no_moves": "No moves were found. Draw the route, or write N, E, S or W for every step.",
    "no_letters": "No letters or digits were found. Type the message.",
    "not_a_move": "Line {number}: {text} is not a move.",
    "date": "Line {number}: {text} looks like a date.",
    "stray": "Line {number}: {text} has {stray} among its labels.",
    "not_pairs": "Line {number}: {text} does not divide into pairs.",
    "sideways": "These two rows could be paired across or down. Put each pair on its own line.",
    "wrong_hash": "The SHA256 line does not match the answer beside it. Remove that line.",
    "damaged": "This page is damaged or incomplete. Get a fresh copy.",
    "insecure": "Browsers can check only over https or from a file. Save this page and open it.",
    # The bookmark
    "bookmark_help": (
        "Row, column and heading. It keeps your place; send it to the author if you need a hint."
    ),
    "bookmark_form": "ROW,COL,HEADING",
    "bookmark_fault": "Write a row up to {row}, a column up to {col}, and N, E, S or W.",
    "bookmark_outside": "That place is not part of the labyrinth.",
    "show": "Show",
    "copy": "Copy",
    "copy_bookmark": "Copy bookmark",
    # Keys, and saving
    "keyboard": "Keyboard",
    "key_shift": "Shift",
    "key_space": "Space",
    "key_control": "Ctrl",
    "key_enter": "Enter",
    "key_backspace": "Backspace",
    "keys_trace": "Trace",
    "keys_tools": "Move, pencil, bookmark",
    "keys_arrows": "Steer the tool, or pan",
    "keys_pan": "Pan with any tool",
    "keys_label": "Go to the next label; with Shift, the one before",
    "keys_back": "Go back a step",
    "keys_other": "Take another way in place of the last step",
    "keys_space": "Lower or lift the pencil",
    "keys_colour": "Next colour",
    "keys_undo": "Undo; with Shift, redo",
    "keys_zoom": "Zoom in, out, fit",
    "keys_check": "Check, from the answer box",
    "start_again": "Start again",
    "confirm_start": "Remove the answer, the prize and all marks? This cannot be undone.",
    "saved": "Your work is saved in this browser. Nothing is sent anywhere.",
    "not_saved": "This browser cannot save your work. Copy it before you leave.",
}


def spoken() -> dict[str, Phrase]:
    """The table in the language, and with the user's own words, of the moment."""
    said = {
        name: words.template(english).replace("{{", "{").replace("}}", "}")
        if isinstance(english, str)
        else words.plural_templates(english.get("one", ""), english["other"])
        for name, english in WORDS.items()
    }
    return said | {
        "language": words.language(),
        "direction": "rtl" if words.right_to_left() else "ltr",
        "comma": _COMMAS.get(words.language(), said["comma"]),
    }
