"""The detectors and examples that a rule's own text gives."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from rule_pool.detectors.conventions import CONVENTIONS, OPPOSITES, markup
from rule_pool.documents import fold, parse
from rule_pool.rules.rulebook import Item, Rulebook
from rule_pool.text.language import language_of
from rule_pool.text.vocabulary import is_everyday
from tasks.importing.columns import columns_of, has_term_column
from tasks.importing.guides.conventions import recognise
from tasks.importing.guides.examples import Example, labelled
from tasks.importing.guides.mentions import Line, between, read_lines
from tasks.importing.guides.term_sentences import is_limited, mentioned, take_terms
from tasks.importing.guides.word_lists import NAMES, take_entry
from tasks.importing.markers import LABEL, OTHER_TEXT, is_directive, is_prohibition
from tasks.importing.report import Check, filled
from tasks.importing.terms import CONDITION, Terms, alternatives, findings, is_filler, is_term

_MARKDOWN_FILES = ["*.md", "*.mdx", "*.markdown", "*.qmd", "*.rmd"]
_EXCEPTION = re.compile(r"(?i)(?:exceptions?|例外)[:：]")
_CAPITALS = re.compile(r"(?i)capitali[sz]|(?:lower|upper).?case|[大小]写")
_EXAMPLE = re.compile(r"(?i)(?:examples?|例句)[:：]")


def mine(book: Rulebook, every_line: Sequence[Line], start: int, end: int) -> dict[str, Any]:
    """The `check`, `judge` and `examples` that this span of a guide gives, where there are any.

    The judge stays unless the detectors cover every sentence of the rule and catch every bad example.
    """
    lines = between(every_line, start, end)
    rows = [item for item in book.items_between(start, end) if item.kind == "row"]
    terms, examples = Terms(), list(labelled(book.source[start:end]))
    covered = list(_take_rows(book.source, rows, terms, examples))
    shown = {fold(text) for _, text in examples}
    checks: list[Check] = []
    excepted: list[str] = []
    sentences = 0
    for line in lines:
        if _EXCEPTION.match(line.plain):
            excepted += mentioned(line.text)
        if _EXCEPTION.match(line.plain) or _is_example(line, shown) or _is_only_a_topic(line, lines):
            continue
        is_local = OTHER_TEXT.search(fold(line.headings[0])) or OTHER_TEXT.match(fold(line.plain))
        named = Terms() if is_local else terms  # under "Error messages", a term is wrong only there
        if (whole := take_entry(line, terms)) is not None:
            terms.inflected = True
            covered.append(whole)
        for previous, sentence in pairwise(["", *line.sentences()]):
            found, all_of_it = ([], True) if _EXAMPLE.match(sentence) else recognise(sentence, line, previous)
            checks += found
            sentences += 1
            if whole is not None:
                continue
            if not (is_limited(previous) and is_prohibition(sentence)) and take_terms(sentence, named):
                covered.append(False)  # terms named in passing only illustrate the rule
            elif found or not _only_introduces(sentence, line, lines, bool(rows)):
                covered.append(all_of_it)
    if any("-case-" in check.get("style", "") for check in checks):
        for pairs in (terms.replace, terms.forbid):
            for old in [old for old, new in pairs.items() if " " in old and fold(old) == fold(new)]:
                examples += [("bad", old), ("good", pairs.pop(old))]
    about_case = [f"{each.headings[0]} {each.plain}" for each in lines if _CAPITALS.search(each.plain)]
    for old in terms.forbid:
        terms.allowed += re.findall(f"(?i){re.escape(old)}", " ".join(about_case))
    good, bad = (_unwrapped(examples, label) for label in ("good", "bad"))
    if any(NAMES.search(line.text) for line in lines):
        names = _names(good, bad)
        terms.spelling += names
        covered.append(not names)
    excepted += [*terms.replace, *terms.forbid]
    wanted = [*terms.detectors(), *(_sparing(check, excepted) for check in _consistent(checks))]
    kept = [check for check in wanted if not any(_finds(check, text) for text in good)]
    caught = [any(_finds(check, text) for check in kept) for text in bad]
    if bad and not any(caught) and sentences == 1:
        kept = [check for check in kept if "style" not in check]  # the sentence means something else
    partial = any(CONVENTIONS[check["style"]].partial for check in kept if "style" in check)
    complete = all(covered) and all(caught) and kept == wanted and not (partial or terms.undecided)
    tried = filled({"good": good, "bad": bad})
    return filled({**_scope(kept, lines), "check": kept, "judge": kept and not complete, "examples": tried})


def mine_rule(name: str, text: str) -> dict[str, Any]:
    """The same for a rule that is in the pool already."""
    return mine(Rulebook(text), read_lines(text, name), 0, len(text))


def _is_example(line: Line, shown: set[str]) -> bool:
    label = LABEL.match(line.text.replace("⟦", '"'))
    return bool(label or fold(line.plain) in shown or _EXAMPLE.match(line.plain))


def _is_only_a_topic(line: Line, lines: Sequence[Line]) -> bool:
    """The heading "Oxford comma" does not ask for one by itself: the text under it may say no."""
    if line.kind != "heading" or is_directive(line.plain):
        return False
    under = [each.plain for each in lines if each.headings[0] == line.plain and each is not line]
    return bool(under) if line.plain.isascii() else any(map(is_prohibition, under))


def _names(good: list[str], bad: list[str]) -> list[str]:
    """The names that a good example has and a bad one writes with other capitals."""
    wrong = {word for text in bad for word in re.findall("[A-Za-z]+", text)}
    right = [
        word for text in good for word in re.findall(r"(?a)(?!^[A-Z][a-z]+ [a-z])\b[A-Z][A-Za-z]+", text)
    ]
    lowered = {word.lower() for word in wrong - set(right)}
    return [word for word in right if word.lower() in lowered and not (word.istitle() and is_everyday(word))]


def _only_introduces(sentence: str, line: Line, lines: Sequence[Line], has_rows: bool) -> bool:
    """A heading that names a topic, or a few words before a list or table."""
    if line.kind == "heading":
        return not is_directive(sentence)
    if line is not next(each for each in lines if each.kind != "heading"):
        return False
    leads = has_rows or any(other.lead == line.text for other in lines)
    return leads and (sentence.endswith((":", "：")) or not is_directive(sentence))


def _take_rows(source: str, rows: Sequence[Item], terms: Terms, examples: list[Example]) -> Iterator[bool]:
    """For each, whether it is a row of terms that hold without condition. A row of sentences is a pair of examples."""
    for header, run in groupby(rows, lambda row: row.header):
        table = list(run)
        columns = columns_of(header, [row.cells for row in table])
        bad, good = columns.get("avoid", columns.get("term")), columns.get("use")
        for row in table:
            if bad is None or is_filler(row.cells[bad]):
                yield bad is not None and not any(map(is_directive, row.cells))
                continue
            old, new = row.cells[bad], "" if good is None else row.cells[good]
            written = re.split(r"(?<!\\)\|", source[row.start : row.end].strip().removeprefix("|"))
            written += [""] * len(header)  # a row may leave out its last cells
            is_code = "`" in written[bad] and not has_term_column(header)
            shows_commas = old != new and old.replace(",", "") == new.replace(",", "")
            bare = re.sub(r" ?[(（][^()（）]+[)）]$", "", old)
            is_a_list = columns.keys() != {"avoid"} or len(header) < 3
            if is_a_list and all(map(is_term, alternatives(bare))) and not (is_code or shows_commas):
                yield not CONDITION.search(terms.take_row(header, row.cells, columns)[2]) and bare == old
            else:
                examples.append(("bad", written[bad].strip()))
                examples.append(("good", "" if good is None else written[good].strip()))
                yield False


def _unwrapped(examples: list[Example], label: str) -> list[str]:
    """Where every example is set as code, that is only how the guide shows them."""
    as_code = all(re.fullmatch(r"`[^`]+`", text) for _, text in examples)
    texts = (text.strip("`") if as_code else text for own, text in examples if own == label and text)
    return list(dict.fromkeys(texts))


def _consistent(checks: list[Check]) -> list[Check]:
    """Each once. A rule that asks for two opposites means each for a place of its own."""
    names = {check.get("style", "") for check in checks}
    kept: list[Check] = []
    for check in checks:
        if "title-case-title" in names and check.get("style") == "sentence-case-headings":
            check = {"style": "sentence-case-subheadings"}
        if check not in kept and OPPOSITES.get(check.get("style", "")) not in names:
            kept.append(check)
    return kept


def _finds(check: Check, example: str) -> bool:
    style = check.get("style", "")
    about_headings = check.get("in") == "heading" or re.search("-case-|heading-punctuation", style)
    if about_headings and not re.search(r"(?m)^#", example):
        example = f"Text.\n\n## {example}" if "subheadings" in style else f"# {example}"
    return bool(findings(check, parse(example)))


def _sparing(check: Check, phrases: list[str]) -> Check:
    """The rule's own exceptions pass, and a term that it lists is reported once, by the list."""
    listed = [term for term in phrases if "style" in check and _finds(check, term)]
    return check | {"except": listed} if listed else check


def _scope(checks: list[Check], lines: Sequence[Line]) -> dict[str, Any]:
    """A Word file is read as Markdown that nobody typed, and each language has its own typography."""
    styles = [check.get("style", "") for check in checks]
    if not checks or not all("style" in check or "length" in check for check in checks):
        return {}
    if all(style and CONVENTIONS[style].syntax for style in styles):
        return {"paths": _MARKDOWN_FILES}
    if language_of(" ".join(line.plain for line in lines)) == "zh":
        is_for_all = {"half-width-in-english", "no-emoji", *markup.CONVENTIONS} & set(styles)
        return {} if is_for_all else {"language": "zh"}
    is_english = all(re.search("^$|em-dashes|ellipses|acronyms", style) for style in styles)
    return {"language": "en"} if is_english else {}
