"""Vale's rules. One that no detector can give the same meaning is skipped, with the reason."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rule_pool.detectors import Detector
from rule_pool.documents.formats.markdown import escape_markdown
from rule_pool.rules.yaml_lines import read_yaml
from rule_pool.system.files import read_text
from rule_pool.text.vocabulary import is_everyday
from tasks.importing.report import Candidate, Check, Found, Skipped, filled
from tasks.importing.terms import is_term

_DETECTORS = TypeAdapter(tuple[Detector, ...])
_WHOLE_TEXT = {"text", "sentence", "paragraph", "summary", "raw"}
_LITERAL = re.compile(r"(?:[^\\.^$*+?()\[\]{}|]|\\[^\w])+")
_SLOT = re.compile(r"%(?:\[(\d)\])?[sd]")
_HEDGED = re.compile(r"(?i)\b(?:consider|try|perhaps|maybe|may|might|if|when|unless|did you mean)\b")
_EDGE = r"(?!(?<=[A-Za-z0-9_])[A-Za-z0-9_])"
"""Anywhere but inside a word, since a token may start or end in a mark."""
_CASES = {"$sentence": "sentence-case-headings", "$title": "title-case-headings"}
_WORD_TOKENS = (r"\b(\w+)\b", r"\b\w+\b", r"\w+", r"[^\s]+", r"\S+")


def read_vale(path: Path, root: Path, encoding: str | None = None) -> Found:
    rule_id = re.sub(r"[^\w.-]+", "-", f"{path.resolve().parent.name}.{path.stem}").lstrip(".-")
    found, value = Found.standing_for(path, root, rule_id), read_yaml(read_text(path, encoding), path).value
    rule = _Rule(value if isinstance(value, dict) else {})
    try:
        checks = list(map(filled, rule.detectors()))
        _DETECTORS.validate_python(checks)
    except ValueError as error:
        fault = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        found.skipped.append(Skipped(str(path), rule_id, f"{fault.removeprefix('Value error, ')}."))
        return found
    message = re.sub(rf"['\"]?{_SLOT.pattern}['\"]?", "…", rule.message or "Avoid these")
    listed = (
        f"- `{old}`" + (f": write {escape_markdown(new)}" if new else "") for old, new in rule.swaps.items()
    )
    entry = {
        "id": rule_id,
        "source": found.write(path.stem, f"{escape_markdown(message)}\n\n" + "\n".join(listed)),
        **({"risk": "L2"} if rule.word("level") == "error" else {}),
        "check": checks,
        **({"judge": True} if "style" in checks[0] else {}),  # code reports only capitals that it is sure of
    }
    found.candidates.append(Candidate(entry, path.stem, str(path), own_id=True))
    return found


class _Rule:
    def __init__(self, keys: dict[str, Any]) -> None:
        self.keys = {key.lower(): value for key, value in keys.items()}
        self.message = " ".join(str(self.keys.get("message", "")).split())
        self.scopes = set(self.listed("scope"))
        self.exceptions = self.listed("exceptions")
        self.in_words = self.flag("nonword") or "raw" in self.keys
        self.swaps = self._swaps()
        """Each pattern, with its replacement if it has one."""

    def word(self, key: str) -> str:
        return str(self.keys.get(key, "")).lower()

    def flag(self, key: str) -> bool:
        return self.word(key) in ("true", "yes")

    def listed(self, key: str) -> list[str]:
        value = self.keys.get(key) or []
        return list(map(str, value if isinstance(value, list) else [value]))

    def detectors(self) -> list[Check]:
        kind = self.word("extends")
        if kind == "capitalization" and self.scopes == {"heading"} and self.word("match") in _CASES:
            names = [word for each in self.exceptions for word in _words(each)]
            return [{"style": _CASES[self.word("match")], "except": names}]
        counts_words = kind == "occurrence" and self.keys.get("token") in _WORD_TOKENS
        has_a_ceiling = self.word("max").isdigit() and "min" not in self.keys
        if counts_words and has_a_ceiling and self.scopes in ({"sentence"}, {"paragraph"}, {"heading"}):
            return [{"length": {"max": int(self.word("max"))}, "in": min(self.scopes)}]
        if kind not in ("existence", "substitution"):
            raise ValueError(f"it extends {kind or 'nothing'}, and is no existence or substitution rule")
        if self.scopes - _WHOLE_TEXT and self.scopes != {"heading"}:
            raise ValueError(f"detectors cannot be limited to {', '.join(sorted(self.scopes))}")
        if "pos" in self.keys:
            raise ValueError("it depends on parts of speech")
        if not self.swaps:
            raise ValueError("it lists no tokens")
        return [check | {"in": "heading" if "heading" in self.scopes else ""} for check in self._searches()]

    def _swaps(self) -> dict[str, str]:
        swap = self.keys.get("swap")
        tables = [each for each in (swap if isinstance(swap, list) else [swap]) if isinstance(each, dict)]
        tokens, raw = self.listed("tokens"), "".join(self.listed("raw"))
        if raw:
            words = rf"(?:{'|'.join(tokens)})" if tokens else ""
            edge = r"\b" if tokens and not self.flag("nonword") else ""
            tokens = [f"{edge}{words}{edge}{raw}" if self.flag("append") else f"{raw}{words}{edge}"]
        swaps = {old: str(new) for table in tables for old, new in table.items()}
        return dict.fromkeys(filter(None, tokens), "") | swaps

    def _searches(self) -> list[Check]:
        """Plain words become terms, which also match in Chinese and across markup. The rest stay patterns."""
        fixes: dict[str, str] = {}
        terms: dict[str, list[str]] = defaultdict(list)
        patterns: dict[str, list[str]] = defaultdict(list)
        for old, new in self.swaps.items():
            words = self._terms(old)
            if words and all(self._is_a_fix(word, new) for word in words):
                fixes |= {word: new for word in words if word != new}
            elif words and new.lower().replace("-", " ") not in (w.lower().replace("-", " ") for w in words):
                terms[self._note(new)] += words
            else:  # like Vale, pass what is already as the rule would have it
                patterns[self._note(new)].append(_unless_right(old, new) if new else old)
        exact = not self.flag("ignorecase")
        return [
            *([{"replace": fixes, "match_case": exact}] if fixes else []),
            *({"forbid": each, "match_case": exact, "message": note} for note, each in terms.items()),
            *(
                {"forbid_pattern": self._pattern(each), "raw": "raw" in self.scopes, "message": note}
                for note, each in patterns.items()
            ),
        ]

    def _terms(self, pattern: str) -> list[str]:
        words = _words(pattern)
        whole = not self.in_words or not any(word[0].isascii() or word[-1].isascii() for word in words)
        excepted = any(not _words(each) or each.lower() in pattern.lower() for each in self.exceptions)
        plain = all(re.search(r"\w", word) and "，" not in word for word in words)
        return words if whole and plain and not excepted and "raw" not in self.scopes else []

    def _is_a_fix(self, old: str, new: str) -> bool:
        """Not a suggestion, a choice or a sentence of advice.

        Vale leaves each swap to the writer, so styles list words such as "touch" that are wrong in one sense only.
        """
        respelt = re.sub(r"\W", "", old.lower()) == re.sub(r"\W", "", new.lower())
        if not respelt and (self.word("level") != "error" or is_everyday(old)):
            return False
        slots = len(_SLOT.findall(self.message))
        is_advice = slots == 1 and not re.search(r"(?i)\b(?:use|write|prefer)\b", self.message)
        optional = self.word("level") == "suggestion" or _HEDGED.search(self.message)
        return is_term(new) and not (is_advice or optional or re.search(r"\||\$\d| or |, ", new))

    def _note(self, new: str) -> str:
        """The message, with `%s` left only for the words found. A substitution's first is the replacement."""
        if self.word("extends") != "substitution":
            return _SLOT.sub("%s", self.message)
        values = [re.sub(r"\$\d", "…", new).replace("|", " or "), "%s"]
        unnumbered = iter(values)
        message = self.message or "Use '%s' instead of '%s'."
        return _SLOT.sub(lambda slot: values[slot[1] != "1"] if slot[1] else next(unnumbered, ""), message)

    def _pattern(self, patterns: list[str]) -> str:
        edge = "" if self.in_words else _EDGE
        body = "|".join(patterns)
        if "sentence" in self.scopes:
            body = re.sub(r"(?<![\[\\])\^", r"(?:^|(?<=[.!?] ))", body)
        unless = f"(?!(?:{'|'.join(self.exceptions)})(?![A-Za-z0-9_]))" if self.exceptions else ""
        return f"{'(?i)' if self.flag('ignorecase') else ''}{edge}{unless}(?:{body}){edge}"


def _unless_right(old: str, new: str) -> str:
    """The replacement may be a pattern, and must match all that `old` does: "Vue.js" is not yet "Vue"."""
    right = new if re.search(r"\(\?|\||\w\?|\[\w+\]", new) and "$" not in new else re.escape(new)
    return rf"(?=(?:{old}){_EDGE}(?P<rest>(?s:.){{0,40}}))(?!(?-i:{right})(?P=rest))(?:{old})"


def _words(pattern: str) -> list[str]:
    """The words that a pattern lists, if that is all it does."""
    group = re.fullmatch(r"\((?:\?:)?([^()]*)\)", pattern)
    parts = (group[1] if group else pattern).split("|")
    return [re.sub(r"\\(.)", r"\1", part) for part in parts] if all(map(_LITERAL.fullmatch, parts)) else []
