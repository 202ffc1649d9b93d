"""English words by kind: small, everyday, well known or spelt two ways. These lists were written by a model."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MINOR = word_set("a an the and but or nor for so yet as at by in of off on out per to up via vs")
"""Left in lower case by title case."""
PREPOSITIONS = word_set("with from into onto over upon than about between through without")
"""Style manuals differ on whether title case gives these a capital."""
FUNCTION = MINOR | word_set(
    """
    about above across after against all also am any are around be before behind below between both can could
    do does down during each every
    never always very from had has have he her here his how i if inside into is it its like may me
    more most must my near no not now once one only onto other our over own shall she should since some than
    that their them then there these they this those through under until upon us versus was we were what when
    where which while who why will with within without would you your
    """
)
_EVERYDAY = FUNCTION | word_set(
    """
    access account act add advanced aid air answer app arm art back background bad base basic begin benefit best
    big block board book box bug build business call cap car care case cat change chapter check choose class
    clean clear client close code command common complete component concept configure connect contact content
    control copy core cost create current custom customer danger data date day default define delete deploy
    design detail develop device document download draft easy edit enable end enter environment error event
    example fast feature feedback field file final find first fix flow form format free full function future
    general get give go goal good group guide guideline hand help high history home idea image import important
    index info input install interface issue item job keep key know language last layout learn level library
    life limit line link list load local log long look low main make manage map mean member memory message
    method mode model module name need network new news next note number object off ok old open option order
    output overview package page part password path people performance pin plan plugin point policy post
    practice price principle privacy problem process product program project pull put question quick ram read
    reference release remove report request require requirement resource response rest result review risk role
    rule run safe sample save search security send server service set setup share short sign simple site small
    soap source stage start state status step stop storage structure style summary support system table take
    task team term test text thing time tip today tool top topic true false try tutorial two type update upgrade
    usage use user value variable version view warning way web welcome word work workflow world write year yes
    """
)
KNOWN_ACRONYMS = word_set(
    """
    AI AM AMD API ARM ASCII AWS BBC BSD CD CEO CFO CI CLI CPU CSS CSV CTO DNS DOM DVD EDT EST EU EUR FAQ FTP GB
    GCC GDP GIF GMT GNU GPL GPS GPU GUI HR HTML HTTP HTTPS IBM ID IDE IEEE IO IP ISO IT JPEG JPG JS JSON KB LLVM
    MB MIT NASA NATO NPM OS PC PDF PDT PHP PM PNG PR PS PST RAM README REST RFC
    RSS SDK SOAP WHO SMS SQL SSD SSH SSL SVG TB TCP
    TLS TODO TOML TV UDP UI UK UN URI URL US USA USB USD UTC UTF UX VPN WWW XML YAML
    """
)

_BRITISH_STEMS = {
    "our": ("or", "behavi col fav flav hon hum lab neighb rum harb endeav"),
    "is": (
        "iz",
        "apolog author capital categor central custom emphas familiar final general initial local maxim minim "
        "modern normal optim organ priorit real recogn serial special stabil standard summar synchron util visual",
    ),
}
_ENDINGS = {
    "our": ("", "s", "ed", "ing", "al", "ite", "ful"),
    "is": ("e", "es", "ed", "ing", "ation", "ations"),
}
AMERICAN = {
    stem + british + ending: stem + american + ending
    for british, (american, stems) in _BRITISH_STEMS.items()
    for stem in stems.split()
    for ending in _ENDINGS[british]
    if stem + british + ending != "emphasises"
} | dict(
    pair.split(":")
    for pair in word_set(
        """
        analyse:analyze analysed:analyzed analysing:analyzing centre:center centres:centers centred:centered
        defence:defense offence:offense grey:gray travelled:traveled travelling:traveling labelled:labeled
        labelling:labeling modelled:modeled modelling:modeling cancelled:canceled cancelling:canceling
        fibre:fiber litre:liter theatre:theater catalogue:catalog fulfil:fulfill
        """
    )
)
"""Each British spelling with its American one."""


def is_everyday(word: str) -> bool:
    """Whether it is surely an ordinary word, and so no name or acronym just for having capitals."""
    word = word.lower()
    stems = (word, word.removesuffix("s"), re.sub("(?:ed|es|er)$", "", word), word.removesuffix("d"))
    return any(stem in _EVERYDAY for stem in stems) or bool(
        re.fullmatch(r"[a-z]{4,}(?:ing|[ts]ions?|ments?|ness|ities|ility|ful|ized)", word)
    )
