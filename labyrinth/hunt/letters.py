"""What counts as a letter of a message. page_files/answers.js holds the browser's twin."""

import unicodedata


def plain_word(text: str) -> str:
    """The letters and digits, each with its marks, in upper case and NFC."""
    import regex

    visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text)
    return "".join(regex.findall(r"[\p{L}\p{N}][\p{Mn}\p{Mc}]*", upper(visible)))


def graphemes(text: str) -> list[str]:
    """The letters of `plain_word` as a reader counts them. None spans two words."""
    import regex

    return [letter for word in text.split() for letter in regex.findall(r"\X", plain_word(word))]


def upper(text: str) -> str:
    # Upper case can take a letter apart: ΐ becomes Ι and two marks.
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).upper())


def unmarked(word: str) -> str:
    """A word as the first release kept it: without the marks that NFC leaves standing alone."""
    return "".join(filter(str.isalnum, word))
