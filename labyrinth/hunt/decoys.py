"""The letters on a message puzzle's rim, chosen to say as little of the message as they can.

A deck is dealt from the message's length and alphabet alone, and the message takes its letters
out of that deck. Any two messages that fit in it leave the same letters on the rim.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from random import Random

from labyrinth.hunt.answers import graphemes

# Commoner letters repeat.
_ALPHABETS = {
    "LATIN": "EEEEEETTTTAAAAOOOOIIINNNSSSHHHRRRDDLLCCUUMMWFGYPBVKJXQZ",
    "GREEK": "ΑΑΑΑΟΟΟΙΙΙΕΕΕΤΤΤΣΣΣΝΝΗΗΥΥΡΡΠΠΚΚΜΜΛΩΔΓΧΘΦΒΞΖΨ",
    "CYRILLIC": "ООООЕЕЕАААИИИНННТТТССРРВВЛЛККММДПУЯЫЬГЗБЧЙХЖШЮЦЩЭФ",
    "DIGIT": "0123456789",
}
# A language's own alphabet takes the place of its script's.
_OWN_ALPHABETS = {
    "es": "EEEEEEEAAAAAAAOOOOOSSSSRRRRNNNNIIIIDDDLLLCCCTTTUUMMPPBGVYQHFZJXKWÑÁÉÍÓÚ",
    "fr": "EEEEEEEESSSSAAAAIIIITTTTNNNNRRRRUUULLLOOODDCCPPMMÉÉVQFBGHJXYZKWÀÂÇÈÊÎÔÛ",
    "de": "EEEEEEEEENNNNNIIIISSSSRRRRAAAATTTTDDHHHUULLCCGGMMOOBWFKZPVJYXQÄÖÜ",
    "pt": "AAAAAAAAEEEEEEOOOOOOSSSSRRRRIIINNNDDDMMMUUTTTCCLLPPVGHQBFZJXKWYÁÂÃÇÉÊÍÓÔÕÚ",
    "it": "EEEEEEAAAAAAIIIIIIOOOOONNNNLLLRRRRTTTSSSCCCDDPPUUMMVGGHFBQZZJKWXYÀÈÉÌÒÙ",
    "ru": _ALPHABETS["CYRILLIC"] + "ЁЪ",
}
# Accented letters that a language has, but too seldom for a decoy unless the message has one.
_SELDOM = {"es": "Ü", "fr": "ËÏÙÜŸÆŒ", "pt": "ÀÜ", "it": "ÍÎÓÚ"}
# National character sets tell the letters in daily use, which fonts have, from the rest.
_CODE_PAGES = ("1252", "1250", "1257", "1254", "1251", "1253", "arabic", "1256", "hebrew", "thai")
_EVERYDAY_CODES = {
    "gb2312": range(0xB0A1, 0xD7FA),
    "euc_jp": range(0xB0A1, 0xCFD4),
    "big5": range(0xA440, 0xC67F),
    "euc_kr": range(0xB0A1, 0xC8FF),
}
# Among thousands of characters, only common ones happen to form other words. Model-made.
_COMMON = frozenset(
    "一不人有大中上个個国國到子地出道年得生自会會家可下天能小多然心学學好看起发發成事作想文无無开開"
    "手主行方前所本见見经經头頭面公同三老动動长長知民现現分外身高意进進法实實回二理美点點月明种種声"
    "全工话話儿兒向情部正名定女问問力机機业業间間新打位因重走电電四门門相次东東海口使教西平真听世气"
    "氣信北少关内加化代山先五太水万眼体别处才场书比住九笑通目立马命活神数件安表原车白路期死常金光"
    "花火风星空石木林河黄红黑色夜春秋云雨雪日王城物宝"
    "가각간감강개거게경계고공과관교구국그금기길나남내노누는다단달당대도동두드라래로루리마만말머명모"
    "무문물미바발방별보부불비사산상새생서선성세소수스시식신실아안야양어여연열영오요용우원위유은을의"
    "이인일자장재전정제조주중지진집차천치크키타트파포하학한해행호화회"
)
_COMMON_WEIGHT = 15
_EVENNESS = 0.15  # Hunts are fond of odd words.
_SYLLABLE_PARTS = ("Consonant", "Vowel_Dependent", "Virama", "Nukta", "Bindu", "Tone_Mark")
_RARE = re.compile(r"(SHORT|CANDRA) [EO]$|VOCALIC (L|RR)|DIGRAPH|ANA LETTER (SMALL K|V|W[IE])")
_SAMPLED_CLUSTERS = 300
_DIGIT_WEIGHT, _ACCENTED_WEIGHT = 0.3, 0.4  # against 1 for an alphabet
_PATHS_A_LETTER, _MOST_HIDING_PATHS = 4.8, 54


def paths_to_hide(wanted: Sequence[str]) -> int:
    """With so many paths, the deck nearly always has each letter as often as a word needs it."""
    return min(math.ceil(_PATHS_A_LETTER * len(wanted)), _MOST_HIDING_PATHS)


def decoys(wanted: Sequence[str], count: int, chance: Random, language: str = "en") -> list[str]:
    """`count` letters, shuffled, that make a whole deck together with the wanted ones."""
    size, needed = len(wanted) + count, Counter(wanted)
    shares, basic = _alphabet(sorted(needed), chance, language)
    fits = len(basic) <= size
    # Where the alphabet outruns the deck, letters must turn up as often as messages use them.
    spread = 0.1 if len(shares) <= size else 1
    cards = []
    for letter, share in sorted(shares.items()):
        expected = len(wanted) * share
        for copy in range(1, 3 + math.ceil(3 * size * share)):
            # The log of the chance that a message needs this many, by Poisson's law. With luck
            # added, no card proves that the message asked for it.
            odds = copy * math.log(expected) - math.lgamma(copy + 1)
            luck = -math.log(-math.log(chance.random() or 0.5)) * spread
            certain = fits and copy == 1 and letter in basic
            cards.append((not certain, -odds - luck, letter))
    spare = []
    for *_, letter in sorted(cards):
        needed[letter] -= 1
        if needed[letter] < 0:
            spare.append(letter)
    return sorted(spare[:count], key=lambda _: chance.random())


def _alphabet(
    letters: list[str], chance: Random, language: str
) -> tuple[dict[str, float], set[str]]:
    """Each possible letter's share of a text, and the letters that every deck should hold."""
    families: dict[tuple[str, ...], float] = {}
    whole: set[str] = set()
    own, seldom = _OWN_ALPHABETS.get(language, ""), tuple(_SELDOM.get(language, ""))
    for first in (letter[0] for letter in letters):
        is_own = bool(own) and _script(first) == _script(own[0])
        listed = tuple(own if is_own else _ALPHABETS.get(_script(first), ""))
        family = listed or _kin(first, letters)
        families[family] = _DIGIT_WEIGHT if _script(first) == "DIGIT" else 1
        whole.update(family)
        if first not in family:
            others = seldom if first in seldom else _kin(first, letters)
            accented = tuple(kin for kin in others if kin not in family)
            families[accented] = _ACCENTED_WEIGHT
    shapes = {tuple(map(_stand_ins, letter)) for letter in letters if len(letter) > 1}
    for shape in sorted(shapes):
        clusters = (
            "".join(parts[int(chance.random() * len(parts))] for parts in shape)
            for _ in range(_SAMPLED_CLUSTERS)
        )
        families[tuple(found[0] for found in map(graphemes, clusters) if len(found) == 1)] = 1
    shares: dict[str, float] = {}
    for family, weight in sorted(families.items()):
        counts = Counter(family)
        counts.update(dict.fromkeys(_COMMON & counts.keys(), _COMMON_WEIGHT))
        total = counts.total()
        for letter, times in counts.items():
            share = (1 - _EVENNESS) * times / total + _EVENNESS / len(counts)
            share *= weight / sum(families.values())
            shares[letter] = shares.get(letter, 0) + share
    # Where most letters are clusters, a whole bare alphabet would leave them no cover.
    return shares, whole if not shapes else whole & set("".join(_ALPHABETS.values()))


def _script(character: str) -> str:
    return unicodedata.name(character, "?").split()[0]


def _kin(character: str, letters: Sequence[str]) -> tuple[str, ...]:
    """The letters that someone who writes this one also writes."""
    script = _script(character)
    if script in ("CJK", "HANGUL"):
        used = {letter[0] for letter in letters if _script(letter[0]) == script}
        # Only what all the possible languages share is sure to be in the author's font.
        if sets := [found for found in map(_everyday, _EVERYDAY_CODES) if used <= found]:
            return tuple(sorted(frozenset.intersection(*sets)))
    else:
        for page in _CODE_PAGES:
            if character in (held := bytes(range(128, 256)).decode(page, "ignore")):
                return _like(character, held)
    return _like(character, _block(character))


def _stand_ins(character: str) -> tuple[str, ...]:
    """What could take this character's place in a cluster, and leave it well formed."""
    import regex

    for part in _SYLLABLE_PARTS:
        pattern = regex.compile(rf"\p{{Indic_Syllabic_Category={part}}}")
        if pattern.match(character):
            return tuple(filter(pattern.match, _kin(character, [character])))
    return (character,) if _script(character) == "COMBINING" else _kin(character, [character])


def _like(character: str, others: str) -> tuple[str, ...]:
    def nature(one: str) -> tuple[str, str, bool]:
        kind = unicodedata.category(one).replace("Mc", "Mn")
        return _script(one), kind, one == unicodedata.normalize("NFC", one.upper())

    return tuple(sorted({character, *(one for one in others if nature(one) == nature(character))}))


def _block(character: str) -> str:
    """Its neighbours in Unicode, less rare ones, such as the later additions to an old script."""
    start = ord(character) & ~0x7F
    block = "".join(map(chr, range(start, start + 0x80)))
    old = "".join(one for one in block if unicodedata.ucd_3_2_0.category(one) != "Cn")
    usual = old if character in old else block
    return "".join(one for one in usual if not _RARE.search(unicodedata.name(one, "")))


@cache
def _everyday(encoding: str) -> frozenset[str]:
    codes = (code.to_bytes(2).decode(encoding, "replace") for code in _EVERYDAY_CODES[encoding])
    return frozenset(one for one in codes if len(one) == 1 and one.isalpha())
