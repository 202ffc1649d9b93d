"""English words: acronyms, contractions, persons and spellings."""

import re
from collections.abc import Iterator, Mapping

from rule_pool.detectors.base import LABELS, Scan
from rule_pool.detectors.conventions.convention import Convention, Match, finding, pattern
from rule_pool.documents import Block
from rule_pool.records import Evidence
from rule_pool.text.vocabulary import AMERICAN, KNOWN_ACRONYMS, MINOR, is_everyday

_ACRONYM = r"(?<![A-Za-z\d_./@#-])([A-Z]{2,6})s?(?![A-Za-z\d_/]|[.-][A-Za-z\d]| \d)"
_NOUN = (
    "(?:decision|application|payment|assessment|determination|recommendation|analysis|review|investigation"
    "|evaluation|examination|calculation|assumption|adjustment|announcement|consideration|explanation"
    "|conclusion|agreement|discussion|understanding|improvement|reduction|comparison|selection|inspection)s?"
)
_LIGHT_VERB = (
    "(?:mak(?:es?|ing)|made|conduct(?:s|ed|ing)?|perform(?:s|ed|ing)?|undert(?:akes?|ook)|carr(?:y|ies|ied) out"
    "|reach(?:es|ed)?|achieved?|effect|g[ia]ves?|gain)"
)
_ACTION = (
    "(?:prepar|implement|utili[sz]|cre|calcul|evalu|examin|investig|determin|elimin|install|complet|valid)a?tion"
    "|(?:assess|manage|develop|establish|improve|deploy|achieve)ment|production|reduction|provision|submission"
)


def _undefined_acronyms(scan: Scan, _: int) -> Iterator[Evidence]:
    """The first use in running text counts, since a heading has no room to explain."""
    prose, seen = scan.document.prose, set(KNOWN_ACRONYMS)
    lower_case = set(re.findall(r"\b[a-z]{4,6}\b", prose))
    for found in re.finditer(_ACRONYM, prose):
        name = found[1]
        if name in seen or scan.document.locate(*found.span())[0].kind in LABELS:
            continue
        seen.add(name)
        shouted = is_everyday(name) or name.lower() in lower_case or re.fullmatch("[IVX]+", name)
        if not shouted and not _is_explained(found):
            yield finding(scan, found, f"Spell out {name} where it is first used.")


def _is_explained(found: Match) -> bool:
    """By brackets on either side, or by words nearby with those initials."""
    before = found.string[max(found.start() - 2000, 0) : found.start()]
    after = found.string[found.end() : found.end() + 100]
    if re.match(r" ?[(（]", after) or (re.search(r"[(（，]\Z", before) and re.match(r"[)）,，]", after)):
        return True
    gap = rf"[a-z]*[ -]?(?:(?:{'|'.join(MINOR)}) )?"
    spelt = r"[a-z]+[ -](?:(?:of|and|for|the) )?".join(found[1])
    return bool(re.search(rf"\b{gap.join(found[1])}[a-z]|(?i:\b{spelt})", before + "\0" + after))


def _spelling(preferred: Mapping[str, str], name: str) -> Convention:
    """A capital inside a sentence marks a name, which keeps its spelling. At its start, as in "Grey said", it may."""

    def find(scan: Scan, _: int) -> Iterator[Evidence]:
        for found in re.finditer(
            r"(?<![\w./-])(?:[a-z]|(?<![\w,] )[A-Z])[a-z]{3,}\b(?! [A-Z])", scan.document.prose
        ):
            if new := preferred.get(found[0].lower()):
                new = new.capitalize() if found[0].istitle() else new
                yield finding(
                    scan, found, f'Write "{new}", not "{found[0]}".', new if new.islower() else None
                )

    return Convention(find, f"Use {name} spelling.", partial=True)


def _is_shouted(word: str) -> bool:
    return word not in KNOWN_ACRONYMS and is_everyday(word)


def _is_unquoted(found: Match, _: Block) -> bool:
    """Other people's words stay as they were said."""
    before = found.string[found.string.rfind("\0", 0, found.start()) + 1 : found.start()]
    return before.count('"') % 2 == 0 and before.count("“") <= before.count("”")


CONVENTIONS = {
    "acronyms-spelt-out": Convention(
        _undefined_acronyms, "Spell out an acronym where it is first used.", partial=True
    ),
    "no-all-caps": pattern(
        r"(?<![\w./-])[A-Z]{3,}(?: [A-Z]+\b)*(?![\w/-]|\.\w)",
        "Do not write in capitals.",
        only=lambda found, _: any(len(word) > 2 and _is_shouted(word) for word in found[0].split()),
        partial=True,
    ),
    "no-contractions": pattern(
        r"(?i)\b(?:[a-z]+n['’]t|[a-z]+['’](?:re|ve|ll)|(?:i|you|we|they|he|she)['’][md]"
        r"|(?:it|that|there|here|what|who|let|he|she)['’]s)\b",
        "Write the words in full.",
        only=_is_unquoted,
    ),
    "no-latin-abbreviations": pattern(
        r"(?<![\w.])(?:[Ee]\.g\b\.?|[Ii]\.e\b\.?|etc\b(?!/)\.?|et al\b\.?|viz\.|cf\.|(?:eg|ie)(?=[,. ]))",
        "Write it in English.",
    ),
    "no-we": pattern(
        r"\b(?:[Ww]e|[Oo]ur(?:s|selves)?|us|[Ll]et['’]s)\b(?![-/]|\.\w)",
        "Do not write in the first person plural.",
        only=_is_unquoted,
    ),
    "no-i": pattern(
        r"(?<![\w/.-])(?:I(?=['’]| [a-z])|[Mm]y(?:self)?\b(?!-)|me\b)",
        "Do not write in the first person singular.",
        only=_is_unquoted,
    ),
    "no-he-or-she": pattern(
        r"(?i)\b(?:s/he|\(s\)he|he(?:/| or )she|hi[sm](?:/| or )hers?)\b",
        'Write "they" or "their".',
        partial=True,
    ),
    "no-hidden-verbs": pattern(
        rf"(?i)\b{_LIGHT_VERB} (?:an?|the) {_NOUN}\b(?! [a-z]+(?:er|ly|ble)\b)|\bthe (?:{_ACTION}) of\b",
        "Use the verb that this noun hides.",
        partial=True,
    ),
    "american-spelling": _spelling(AMERICAN, "American"),
    "british-spelling": _spelling({american: british for british, american in AMERICAN.items()}, "British"),
}
