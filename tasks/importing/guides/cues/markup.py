"""Cues for the conventions of headings, structure and Markdown, in English and Chinese."""

from tasks.importing.guides.cues.cue import HEADING, Cue

_MARK = "(?:punctuation(?: marks?)?|periods?|full stops?|colons?)"
_ZH_MARK = "(?:标点(?:符号)?|句号|点号)"
_TITLE = r"\b(?:h1|(?:page|document|article|post) titles?|top-level)\b"
_BELOW_TITLE = r"\b(?:h2|sub-?head\w*|section (?:head\w+|titles?)|other head\w+)"
_ALL = r"(?<!section )(?<!other )(?<!level )(?<!h\d )\bhead(?:ing|er|line)s"
_ONLY_TITLE = f"^(?!.*(?:{_ALL}|{_BELOW_TITLE})).*{_TITLE}"
_ONLY_BELOW = f"^(?!.*(?:{_ALL}|{_TITLE})).*{_BELOW_TITLE}"
_SENTENCE_CASE = (
    r"sentence[ -](?:cas(?:e|ing)|style)(?: capitali[sz]ation)?"
    r"|(?:capitali[sz]e only|only capitali[sz]e) the first (?:word|letter).*"
)
_TITLE_CASE = r"(?:title|headline)[ -](?:cas(?:e|ing)|style)(?: capitali[sz]ation)?"
_CODE_BLOCK = "code (?:block|fence)|fenced|代码块"

CUES = (
    Cue(_SENTENCE_CASE, "sentence-case-headings", given=HEADING, but=f"{_ONLY_TITLE}|{_ONLY_BELOW}"),
    Cue(
        r"^(?:always )?(?:use|write in) sentence case(?: everywhere| throughout)?\.?$",
        "sentence-case-headings",
    ),
    Cue(_SENTENCE_CASE, "sentence-case-subheadings", given=_ONLY_BELOW),
    Cue(
        _TITLE_CASE,
        "title-case-headings",
        "sentence-case-headings",
        given=HEADING,
        but=f"{_ONLY_TITLE}|{_ONLY_BELOW}",
    ),
    Cue(r"capitali[sz]e\b.* (?:important|major|principal) words?", "title-case-headings", given=HEADING),
    Cue(_TITLE_CASE, "title-case-title", given=_ONLY_TITLE),
    Cue(
        rf"(?:(?:end(?:ing)?|trailing|terminal|closing) )?{_MARK} (?:in|on|at the ends? of|after) (?:\w+ )?{HEADING}"
        rf"|end (?:(?:\w+ )?{HEADING} )?(?:with|in) (?:an? )?{_MARK}"
        rf"|(?:end(?:ing)?|trailing|terminal) {_MARK}|{_MARK} at the end(?=\.?$)"
        rf"|出现在标题的?[末结]尾|标题的?(?:结尾|末|后)[^。,]{{0,8}}{_ZH_MARK}|以[^。]{{0,10}}{_ZH_MARK}结[尾束]",
        banned="no-heading-punctuation",
        given=HEADING,
    ),
    Cue(rf"{_MARK}(?=\.?$)", banned="no-heading-punctuation", given=f"^{HEADING}"),
    Cue(
        "(?:single|one) (?:h1|top-level heading|level[ -](?:1|one) heading).*|[只仅]能?有?一个一级标题",
        "one-title",
    ),
    Cue("(?:multiple|more than one) h1.*", banned="one-title"),
    Cue(
        r"skip(?:ping)? (?:(?:a )?(?:head\w+ )?levels?|from h\d).*|[跳跨越]级|跳过[^。,]{0,4}级|直接出现[三四]级标题",
        banned="no-skipped-heading-levels",
        given=HEADING,
    ),
    Cue(r"follow (?:the|a) (?:\w+ )?head\w+ hierarchy.*", "no-skipped-heading-levels"),
    Cue(f"links(?= in {HEADING})", banned="no-links-in-headings"),
    Cue(
        f"(?:bold|italics?|emphasis)(?: text| formatting)?(?= in {HEADING})", banned="no-emphasis-in-headings"
    ),
    Cue(
        r"(?:descriptive|meaningful) (?:link|anchor) text|link text (?:\w+ ){1,2}(?:descriptive|meaningful)",
        "descriptive-links",
    ),
    Cue("click here.*|点击这里.*", banned="descriptive-links"),
    Cue("(?:bare|raw|naked) (?:urls?|links)", banned="no-bare-urls"),
    Cue(
        r"(?:include|add|provide|have|need|require|write|use)s? (?:\w+ )?alt(?:ernative)?[ -]text", "alt-text"
    ),
    Cue(
        r"capitali[sz]e the first (?:character|letter|word) (?:of|in) \w+ (?:list )?(?:entry|item|bullet)"
        r"|(?:begin|start)s? (?:\w+ ){0,3}with an? (?:capital|upper ?case)",
        "capitalised-list-items",
        given=r"\blists?\b|bullet",
        but=r"\bif\b",
    ),
    Cue(
        r"(?:specify|reference|declare|include|add|name|have|set|with) (?:\w+ ){0,2}language"
        "|(?:指定|标[注明]|注明|声明)[^。,]{0,4}语言",
        "code-block-language",
        given=_CODE_BLOCK,
    ),
    Cue("(?:command|shell) prompts?", banned="no-shell-prompts"),
    Cue("(?:two|double) asterisks.*bold.*|两个星号.*粗.*", "asterisk-bold"),
    Cue("(?<!two )(?<!double )underscores?[^,;]* for italics?", "underscore-italics", but=" or "),
    Cue("(?:single|one|an) asterisks?[^,;]* for italics?", "asterisk-italics", but=" or "),
    Cue("(?:two|double) tildes.*", "double-tildes"),
    Cue("(?:`-`|hyphens?|dash(?:es)?) for (?:unordered|bullet).*", "dash-bullets", but=" or "),
    Cue(r"(?:`\*`|asterisks?) for (?:unordered|bullet).*", "asterisk-bullets", but=" or "),
    Cue("three (?:dashes|hyphens).*horizontal (?:rule|line)", "dash-rules"),
    Cue("atx(?:[ -]style)?", "hash-headings"),
    Cue(
        rf"(?:blank|empty|new) ?lines? (?:(?:before and )?after|around) (?:\w+ )?{HEADING}"
        "|标题(?:前?后|与正文|和正文)[^。]{0,6}空一?行",
        "blank-line-after-headings",
    ),
    Cue(
        r"(?:blank|empty) lines? (?:(?:before and )?after|around) (?:\w+ )?lists?\b(?! item)",
        "blank-line-after-lists",
    ),
    Cue("reference[ -]style links", "reference-links", "inline-links", but="collapsed"),
    Cue("shortcut (?:form|(?:reference )?links)", banned="no-shortcut-links"),
    Cue(
        "one sentence (?:per|to a|on each) line|each sentence on (?:its own|a new) line",
        "one-sentence-per-line",
    ),
    Cue("trailing (?:white ?space|spaces)|行[尾末]的?空[格白]", banned="no-trailing-spaces"),
    Cue(
        r"(?:include|have|needs?|requires?) (?:an? |the )?title\b.*",
        "front-matter-title",
        given="metadata|front ?matter",
    ),
)
