"""Cues for the conventions of English punctuation, numbers and words."""

from tasks.importing.guides.cues.cue import Cue

_DASH = "em[ -]?dash(?:es)?"
_QUOTES = "(?:quot(?:es|ation marks?|e marks))"
_MARK = "(?:punctuation|commas?|periods?|full stops?)"
_STOP = "(?:period|full stop|sentence)s?"
_SHORT = "(?:acronym|abbreviation|initialism)s?"
_FIRST = r"\bfirst (?:use|time|mention|reference|occurrence|appear\w*|instance)"
_SPELL = r"(?:spell|writ|defin|expand|explain|introduc)\w*"
_NUMBER = "(?:number|numeral|digit|figure)s?"
_SMALL = (
    r"(?:(?:zero|one|0|1) ?(?:through|to|and|-|–) ?(?:nine|ten|9|10)|(?:under|below|less than) (?:10|ten)"
    r"|up to (?:nine|ten|9))\b"
)
_DATES = r"\bdates?\b"

CUES = (
    Cue("exclamation(?: (?:mark|point))?s?", banned="no-exclamation-marks"),
    Cue(
        r"(?:multiple|repeated|double|more than one) (?:exclamation(?: \w+)?|question marks?|punctuation(?: marks)?)"
        r"(?: in a row| at a time)?|more than one (?:in a row|at a time)",
        banned="no-repeated-punctuation",
        given="exclamation|question mark|punctuation",
    ),
    Cue(_DASH, banned="no-em-dashes", but=r"\bspaces?\b"),
    Cue(
        r"(?:surrounding )?spaces?(?: (?:around|before (?:and|or) after|on (?:either|both|each) sides?)\b.*"
        r"|(?= to | for |\.|$).*)",
        "space-around-em-dashes",
        "no-space-around-em-dashes",
        given=_DASH,
        but=r"\ben[ -]?dash|hyphen|slash",
    ),
    Cue(
        r"(?:double |two )?hyphens?(?= ?\.?$| as | for (?:an? )?(?:em )?dash| in place).*",
        banned="no-hyphens-as-dashes",
        given=r"\be[mn][ -]?dash",
        but="range|compound",
    ),
    Cue(r"double hyphens?.*", banned="no-hyphens-as-dashes"),
    Cue(r"en[ -]?dash(?:es)?.*", "en-dash-ranges", given="range", but=r"hyphens? (?:for|in|to)"),
    Cue(r"(?:join \w+ with )?semi-?colons?(?: to (?:join|connect|link)\b.*)?", banned="no-semicolons"),
    Cue("ellips[ei]s", banned="no-ellipses"),
    Cue(
        "(?:ampersands?|&)(?: symbols?| signs?)?(?: (?:in place of|as a|for|to mean).* and)?",
        banned="no-ampersands",
    ),
    Cue("emojis?", banned="no-emoji"),
    Cue(
        rf"(?:single|one|1) space(?: character)?(?:,? not two,?)? (?:after|between) (?:\w+ )?{_STOP}.*"
        r"|sentences.* by (?:a single|one) space",
        "one-space-after-sentences",
    ),
    Cue(rf"(?:double|two)[ -]spac\w+ (?:after|between) (?:\w+ )?{_STOP}", banned="one-space-after-sentences"),
    Cue(r"end (?:\w+ ){0,2}sentences? with a (?:period|full stop)", "full-stops"),
    Cue(
        r"(?:oxford|serial|series)(?:(?: or |/)\w+)? commas?(?: (?:when|in|for|before)\b.*)?"
        r"|comma before the (?:final |last )?(?:conjunction|and|item)\b.*",
        "serial-comma",
        "no-serial-comma",
        given=r"oxford|seri(?:al|es)|\blists?\b",
    ),
    Cue(f"double[ -]{_QUOTES}", "double-quotes", but=r"code|string|yaml|json|\btitles?\b"),
    Cue(f"straight (?:{_QUOTES}|apostrophes)", "straight-quotes"),
    Cue(rf"(?:curly|smart)(?: or \w+)? {_QUOTES}", banned="straight-quotes"),
    Cue(
        rf"{_MARK}[^.;]{{0,30}} outside (?:\w+ ){{0,3}}{_QUOTES}", "punctuation-outside-quotes", but="inside"
    ),
    Cue(
        rf"(?:commas?|periods?)[^.;]{{0,30}} (?:inside|within) (?:\w+ ){{0,3}}{_QUOTES}",
        "punctuation-inside-quotes",
        but=r"\bif\b",
    ),
    Cue(
        rf"spaces? between (?:\w+ )?(?:{_NUMBER}|values?) and (?:\w+ )?units?",
        "space-before-units",
        "no-space-before-units",
    ),
    Cue("(?:the )?(?:%|percent(?:age)?) (?:sign|symbol)|(?<=use )%", "percent-sign", "percent-word"),
    Cue("(?:spell|write) out (?:the word )?percent", "percent-word", "percent-sign"),
    Cue(
        rf"(?:spell|write)(?: out)? (?:\w+ ){{0,3}}{_SMALL}|words for (?:\w+ ){{0,2}}{_SMALL}"
        rf"|{_SMALL}:? (?:\w+ ){{0,3}}(?:(?:spell?[et]d?|written) out|(?:as|in) words)",
        "small-numbers-in-words",
    ),
    Cue(
        r"(?:numerals|digits|figures) for (?:\w+ )?(?:(?:10|11|ten) (?:and|or) \w+"
        r"|(?:over|above|greater than) (?:nine|ten|9|10))",
        "large-numbers-in-digits",
    ),
    Cue(
        rf"(?:start|begin)\w* (?:a )?sentences? with (?:a )?{_NUMBER}"
        rf"|(?:putting )?(?:a )?{_NUMBER} at the (?:start|beginning) of a sentence.*",
        banned="no-opening-numerals",
    ),
    Cue(rf"(?:spell|write) out .*{_NUMBER}.* (?:begin|start)\w* (?:of )?a sentence", "no-opening-numerals"),
    Cue(
        r"thousands? separators?|commas?\b.*(?:(?:three|four|3|4)(?: or more)? digits|thousands|999|1,000)"
        r"|(?:over )?(?:three|four|3|4)(?: or more)? digits\b.* commas?",
        "thousands-separators",
        but="five|10,000",
    ),
    Cue(r"month (?:day|dd?),? (?:year|yyyy)|[a-z]{3,9} \d\d?, \d{4}", "month-first-dates", given=_DATES),
    Cue(r"(?:day|dd?) month,? (?:year|yyyy)|\d\d? [a-z]{3,9} \d{4}", "day-first-dates", given=_DATES),
    Cue("iso[ -]?8601|yyyy-mm-dd", "iso-dates", given=f"{_DATES}|日期", but="file"),
    Cue(r"(?:ordinals?|st, (?:nd|rd))\b.*", banned="no-ordinal-dates", given=_DATES),
    Cue("24[ -]hour (?:clock|times?|format)", "24-hour-clock", but="12"),
    Cue(r"(?:^|(?<=use )|(?<=lowercase ))[ap]\.m\.(?: (?:and|or) p\.m\.)?", "dotted-am-pm"),
    Cue("am(?: and | or |/)pm", "plain-am-pm", but=r"a\.m|24"),
    Cue(
        rf"{_SPELL}[^.]*{_FIRST}.*|{_FIRST}.*(?:{_SPELL}|in full).*|(?:define|spell out) (?:all |every )?{_SHORT}",
        "acronyms-spelt-out",
        given=_SHORT,
    ),
    Cue(
        f"(?:undefined|unexplained) {_SHORT}|{_SHORT} (?:unless|without) (?:first )?{_SPELL}.*",
        banned="acronyms-spelt-out",
    ),
    Cue("contractions", banned="no-contractions"),
    Cue("all[ -]?(?:caps|capitals|upper ?case)|block capitals", banned="no-all-caps"),
    Cue(
        r"latin (?:abbreviations|phrases|terms|words|expressions)(?:,? (?:such as|like).*)?"
        r"|e\.g\.,? (?:or |and )?i\.e\..*",
        banned="no-latin-abbreviations",
    ),
    Cue("(?:the )?first[ -]person(?! singular)(?: plural)?(?: pronouns)?", banned="no-we"),
    Cue("(?:the )?first[ -]person(?! plural)(?: singular)?(?: pronouns)?", banned="no-i"),
    Cue(r"we\b(?=[.,]|$| or )", banned="no-we", given=r"\byou\b"),
    Cue("gender[ -](?:neutral|inclusive) (?:language|pronouns?)|singular they", "no-he-or-she"),
    Cue("(?:he/she|s/he|his/her|he or she).*|gendered pronouns", banned="no-he-or-she"),
    Cue("hidden verbs|nominali[sz]ations", banned="no-hidden-verbs"),
    Cue(r"(?:american|u\.?s\.?) (?:english(?: spellings?)?|spellings?)", "american-spelling"),
    Cue("(?:british|uk) (?:english(?: spellings?)?|spellings?)", "british-spelling", but="oxford|-ize"),
)
