"""The terms that a rule names, gathered into detectors."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from rule_pool.detectors.base import Scan
from rule_pool.detectors.kinds import read_detector
from rule_pool.documents import Document, fold, parse
from rule_pool.records import Evidence
from rule_pool.text.blotting import letters
from rule_pool.text.folding import HAN, has_han
from rule_pool.text.sentences import count_words
from rule_pool.text.shorten import clipped
from rule_pool.text.vocabulary import FUNCTION, is_everyday
from tasks.importing.columns import FLAGS, Columns, is_approved
from tasks.importing.markers import is_directive
from tasks.importing.report import Check, filled

OMIT = re.compile(r"[(\[]?(?:omit|delete|remove|cut|leave (?:it )?out|删除|删去|省略)(?: it)?[)\]]?")
CONDITION = re.compile(
    r"(?i)\b(?:unless|except|only|when|if|as an? (?:verb|noun|adjective)|sense|context|to (?:mean|refer|describe))\b"
    r"|\((?:v|n|adj|verb|noun|adjective)\b|除非|除了|除外|仅|如果|表示|时"
)
_FILLER = re.compile(r"\W*(?:n[/.]?a|none|nil|暂?无|没有|待定|不适用|同上|略|不翻?译|)\W*")
_ADVICE = re.compile(
    r"(?:re(?:write|phrase|word|cast)|avoid|varies|tb[acd]|todo|unknown|null)\b|no (?:repl|alt|equiv|sugg)"
    r"|.*\bdepend(?:s|ent$)|(?:be|see|ask|use) .|[改重]写.|.*(?:情况|语境|上下文|具体).."
)
_QUALIFIED = re.compile(r"(.+?) ?[(（\[]([^()（）]+)[)）\]]")
_CAPITALISED = re.compile("[A-Z][a-z][a-z '’-]*")
_PRONOUNS = {"i", "we", "you", "he", "she", "they", "them", "their", "us", "our", "your"}


class Terms:
    def __init__(self) -> None:
        self.inflected = False
        self.replace: dict[str, str] = {}
        self.forbid: dict[str, str] = {}
        """Each with the guide's advice, if it gives any."""
        self.spelling: list[str] = []
        self.undecided: list[str] = []
        """Those whose status neither approves nor bans them, each with that status."""
        self.allowed = ["I/O"]
        """Phrases that may hold a forbidden term, such as those that the guide recommends."""

    def add(self, old: str, new: str, condition: str = "") -> None:
        """With no replacement, a choice of them or a condition, code only reports the term."""
        new = "" if is_filler(new) and new != old else new
        if old == new or fold(old) == "n/a" or not (new or old.strip("-—–/")):
            return
        if OMIT.fullmatch(fold(new)) and not condition:
            self.replace[old] = ""
        elif condition or not _can_replace(old, new):
            self.allowed += alternatives(new)
            self.ban(old, "; ".join(filter(None, (new, condition))))
        else:
            self.replace[old] = new

    def take_row(self, header: Sequence[str], cells: Sequence[str], columns: Columns) -> tuple[str, str, str]:
        """What a row of a table says to avoid, what to write and why. A row may only approve a term."""
        said = {role: cells[at] for role, at in columns.items()}
        notes = [cell for at, cell in enumerate(cells) if at not in columns.values() and cell]
        old, new = said.get("avoid", ""), said.get("use", "").strip('"“”「」')
        if old and "zh" in said:
            new = said["zh" if has_han(old) else "en"]
        elif "status" in said:
            approved = is_approved(said["status"], header[columns["status"]])
            if approved is None and said["term"]:
                self.undecided.append(f"{said['term']} ({said['status'] or 'no status'})")
                return "", "", " ".join((self.undecided[-1], *notes))
            old, new = (said["term"], new) if approved is False else ("", said["term"] * bool(approved))
        if not old and "avoid" not in said:
            self.allowed += alternatives(new)
            self.spelling += [name for name in alternatives(new) if re.fullmatch(r"[\w.]+[A-Z]\w*", name)]
        for written in alternatives(old):
            term, qualifier = _unqualified(written)
            self.add(term, new, "; ".join(filter(None, (qualifier, *filter(CONDITION.search, notes)))))
        return old, new if old or "avoid" not in said else "", " ".join(notes)

    def ban(self, old: str, advice: str = "") -> None:
        self.forbid.setdefault(old, clipped(advice, 160))

    def detectors(self) -> list[Check]:
        """Capitals count where "US" would find "us", or where a term is wrong only in its capitals."""
        cases = Counter(map(fold, {*self.forbid, *self.allowed, *self.spelling}))
        swaps: dict[bool, dict[str, str]] = defaultdict(dict)
        bans: dict[tuple[bool, str], list[str]] = defaultdict(list)
        for old, new in _without_opening_capitals(self.replace).items():
            if fold(old) != fold(new) or new not in self.spelling:
                is_a_name = old.istitle() and old in re.findall(r"\w+", new)  # "Node" for Node.js, not "node"
                swaps[is_a_name or (old.isupper() and fold(old) != fold(new))][old] = new
        for old, advice in self.forbid.items():
            if old not in self.replace:
                bans[old.isupper() or old == "us" or cases[fold(old)] > 1, advice].append(old)
        allowed = parse("\n\n".join(dict.fromkeys(self.allowed)), "text")
        detectors: list[Check] = [{"replace": terms, "match_case": exact} for exact, terms in swaps.items()]
        for (exact, advice), terms in bans.items():
            banned, found = set(map(fold, terms)), findings({"forbid": terms}, allowed)
            around = (allowed.blocks_at(*allowed.span(each))[0].text for each in found)
            spared = list(dict.fromkeys(phrase for phrase in around if fold(phrase) not in banned))
            message = advice and f'Avoid "%s" ({advice}).'
            detectors.append({"forbid": terms, "except": spared, "match_case": exact, "message": message})
        for each in detectors if self.inflected else ():
            each["inflected"] = any(term.isascii() and term.islower() for term in next(iter(each.values())))
        detectors.append({"spelling": list(dict.fromkeys(self.spelling))})
        return list(filter(None, map(filled, detectors)))


def findings(check: Check, text: Document) -> list[Evidence]:
    detector = read_detector(check)
    return list(detector.findings(Scan(text, detector.terms(), None)))


def is_filler(cell: str) -> bool:
    return bool(_FILLER.fullmatch(fold(cell)))


def term_pairs(cells: Sequence[str], columns: Columns) -> list[tuple[str, str]]:
    """Each English term of a row, with each way to say it in Chinese."""

    def terms(cell: str) -> list[str]:
        bare = (_unqualified(each)[0] for each in alternatives(re.sub(f"(?<=[{HAN}])/", "、", cell)))
        return [term for term in bare if is_term(term, 6) and not is_filler(term)]

    return list(product(terms(cells[columns["en"]]), terms(cells[columns["zh"]]))) if "zh" in columns else []


def _unqualified(cell: str) -> tuple[str, str]:
    """ "login (verb)" names the word "login"."""
    return (found[1], found[2]) if (found := _QUALIFIED.fullmatch(cell)) else (cell, "")


def _can_replace(old: str, new: str) -> bool:
    """Not a choice, a flag or advice. Nor a pronoun, or a word with many senses such as "since"."""
    said, words = fold(new), new.split()
    if letters(old) == letters(new):
        return True
    choice = len(alternatives(new)) != 1 or re.search(r" or |或|\||[^\W\d],\w", new)
    slashed = "/" not in old and re.search(r"[^\W\dA-Z]/[^\W\d]", new)
    sentence = len(words) > 1 and new[0].isupper() and words[1].islower() and old[0].islower()
    instructs = (len(words) > 2 or (has_han(new) and len(new) > 4)) and is_directive(new)
    other_form = re.match(r"[a-z]{4,}ing\b", new) and "ing" not in old  # "collaborate (use working with)"
    unsure = other_form or said in {*_PRONOUNS, *FLAGS} or (fold(old) in FUNCTION and not old[1:].isupper())
    is_advice = _ADVICE.match(said) or sentence or instructs
    return is_term(new, most=6) and not (choice or slashed or is_advice or unsure)


def _without_opening_capitals(swaps: dict[str, str]) -> dict[str, str]:
    """In "Utilize | Use" they only open the cells, and a fix must not put "Use" inside a sentence."""
    opening = [pair for pair in swaps.items() if all(map(_CAPITALISED.fullmatch, pair))]
    opening = [(old, new) for old, new in opening if fold(old) != fold(new)]
    is_a_habit = any(is_everyday(new.split()[0]) for _, new in opening) or len(opening) > 2
    lowered = {old: (old.lower(), new.lower()) for old, new in opening if is_a_habit}
    return dict(lowered.get(old, (old, new)) for old, new in swaps.items())


def alternatives(cell: str) -> list[str]:
    parts = re.split(r"(?:[,;] | / |[、，；\n])(?![^(（]*[)）])", cell)
    return [term for part in parts if fold(term := part.strip().strip('"“”「」'))]


def is_term(text: str, most: int = 4) -> bool:
    """Not a sentence, a pattern, or a term with a condition such as "impact (as a verb)"."""
    is_a_pattern = re.search(r"[!?。！？(（…\[<`]|\.\.\.|^-|-$|\bxx|[a-z] X\b.* Y\b|^X .* Y\b", text)
    is_a_sentence = text[:1].isupper() and " " in text and re.search(r"[a-z]{2}\.$", text)
    is_short = count_words(text) <= (2 * most if has_han(text) else most)
    return bool(re.search(r"\w", text)) and is_short and not (is_a_pattern or is_a_sentence)


def unpunctuated(quoted: str) -> str:
    """Without the comma or full stop that American usage puts inside the quotes."""
    quoted = quoted.strip().removesuffix("...").rstrip(",;!…，。！ ")
    return quoted.removesuffix(".") if quoted.count(".") == 1 and quoted != "etc." else quoted
