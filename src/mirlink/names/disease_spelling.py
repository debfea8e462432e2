"""How disease names and ids are written. Nothing here needs a vocabulary."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator

from mirlink.names.resolution import MAX_NAME_LENGTH

_FILLERS = frozenset({"of", "the", "unspecific"})
_GREEK = str.maketrans({"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta "})
_POSSESSIVE = re.compile(r"['’`´]s\b")
_ROMAN_TYPE = re.compile(r"\btype[ -](i{1,3}|iv)\b")
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_WORD = re.compile(r"[^\W\d_]{4,}(?=\d)|[^\W_]+")  # covid19 is two words, and T2D is one
_TO_AMERICAN = [
    (re.compile(british), american)
    for british, american in (
        ("[ao]e(?=.)", "e"),  # anaemia, oedema
        ("our(?=$|al|ed)", "or"),
        ("is(?=ing$|ed$|ation$)", "iz"),
        ("(?<=[bt])re$", "er"),  # fibre, goitre
        ("leuc(?=[oe])", "leuk"),
        ("neurone", "neuron"),
    )
]

# Each line is one thing in several words. "Cancer" may be either a carcinoma or any neoplasm,
# but a tumour is not always a carcinoma.
_SAME_WORDS = """
    cancer neoplasm malignancy; cancer carcinoma; tumor neoplasm; disease disorder;
    stomach gastric; liver hepatic; kidney renal; lung pulmonary; heart cardiac; skin cutaneous;
    myocardial myocardium; prostate prostatic; colon colonic; rectum rectal; anus anal;
    esophagus esophageal; pancreas pancreatic; ovary ovarian; uterus uterine; cervix cervical;
    endometrium endometrial; vulva vulvar vulval; vagina vaginal; testis testicular; penis penile;
    larynx laryngeal; pharynx pharyngeal; nasopharynx nasopharyngeal; oropharynx oropharyngeal;
    hypopharynx hypopharyngeal; mouth oral; intestine intestinal; duodenum duodenal; aorta aortic;
    artery arterial; vein venous; muscle muscular; retina retinal; cornea corneal; eye ocular;
    pleura pleural; peritoneum peritoneal; thymus thymic; ureter ureteral; childhood pediatric
"""
_MOST_WORDINGS = 100

_IDENTIFIER = re.compile(
    r"""(?:https?://\S+/)?(?:
        (?:mesh[:_ ]?\s*)?(?P<mesh>[cd]\d{6}(?:\d{3})?)
      | (?:do:)?doid[:_ ]?\s*(?P<doid>\d+)
      | mondo[:_ ]?\s*(?P<mondo>\d{7})
      | efo[:_ ]?\s*(?P<efo>\d{7})
      | o?mim[:_ ]?\s*\#?(?P<omim>\d{6})
      | (?:umls(?:_cui)?[:_ ]?\s*)?(?P<umls>c\d{7})
      | ncit?[:_ ]?\s*(?P<ncit>c\d+)
      | (?:icd-?10(?:-?cm)?[:_ ]?\s*|(?=\w{3}(?:\.|$)))(?P<icd10>[a-z]\d\d(?:\.?\w{1,4})?)
    )""",
    re.VERBOSE,
)


def disease_key(text: str) -> str:
    """A name without its case, accents, punctuation, plurals, British spelling and word order."""
    text = text[:MAX_NAME_LENGTH].casefold()
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", _POSSESSIVE.sub("", text).translate(_GREEK))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if "type" in text:
        text = _ROMAN_TYPE.sub(lambda found: f"type {_ROMAN[found[1]]}", text)
    words = _WORD.findall(_POSSESSIVE.sub("", text))
    return " ".join(sorted([_plain_word(word) for word in words if word not in _FILLERS]))


@functools.lru_cache(50_000)
def _plain_word(word: str) -> str:
    if len(word) <= 4:  # likely an abbreviation, in which every letter counts
        return word
    word = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    for british, american in _TO_AMERICAN:
        word = british.sub(american, word)
    return word


def other_wordings(key: str) -> Iterator[list[str]]:
    """The keys of the same name in other words: those that differ in one word, then in two..."""
    words = key.split()
    choices = [[word, *_same_words().get(word, ())] for word in words]
    if "disease" in words and len(key) > len("disease ....") and len(words) > 2:
        choices[words.index("disease")].append("")  # fatty liver disease
    by_changes: dict[int, list[str]] = {}
    for chosen in itertools.islice(itertools.product(*choices), 1, _MOST_WORDINGS):
        changes = sum(new != old for new, old in zip(chosen, words, strict=True))
        by_changes.setdefault(changes, []).append(" ".join(sorted(filter(None, chosen))))
    return (by_changes[changes] for changes in sorted(by_changes))


@functools.cache
def _same_words() -> dict[str, list[str]]:
    same: dict[str, list[str]] = {}
    for line in _SAME_WORDS.split(";"):
        for word, other in itertools.permutations(map(_plain_word, line.split()), 2):
            same.setdefault(word, []).append(other)
    return same


def shorter_keys(key: str) -> Iterator[str]:
    """A name less one word, then less two: "metastatic breast cancer" holds "breast cancer"."""
    words = key.split()
    for left in (len(words) - 1, len(words) - 2) if len(words) <= 8 else ():
        yield from map(" ".join, itertools.combinations(words, left) if left > 0 else ())


def is_abbreviation(term: str) -> bool:
    """One short word that is not written as a plain word: AS, PCa, MODY2, but not Hives."""
    return " " not in term and len(term) <= 8 and not term.replace("-", "")[1:].islower()


def identifier(text: str) -> str:
    """`scheme:code` in lower case, if the text is an id of a vocabulary that we know."""
    found = _IDENTIFIER.fullmatch(text[:MAX_NAME_LENGTH].strip().lower())
    if not found or not found.lastgroup:
        return ""
    return f"{found.lastgroup}:{found[found.lastgroup].replace('.', '')}"
