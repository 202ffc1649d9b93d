"""Cues for the conventions of Chinese text."""

from tasks.importing.guides.cues.cue import Cue

_ZH = "(?:中文|汉字|全角(?:中文)?字符)"
_LATIN = "(?:英文|西文|英语|字母|拉丁|半角(?:英文)?(?:字符|符号))"
_SPACE = r"[^。;]{0,22}?(?:空格|空隙|空白|空一格|留白)"
_MARKS = "标点(?:符号)?"
_BESIDE_A_MARK = r"标点[^,]*之间|[与和]\w{0,4}标点"


def _between(first: str, second: str) -> str:
    return rf"(?:{first}[^。;,]{{0,14}}{second}|{second}[^。;,]{{0,14}}{first}){_SPACE}"


CUES = (
    Cue(
        rf"{_between(_ZH, _LATIN)}|中[英西]文?(?:之?间|混[排用]|字符|[与和、]){_SPACE}"
        rf"|{_LATIN}[^。;,]{{0,8}}(?:前后|两[侧边端]){_SPACE}"
        r"|spaces? between (?:chinese|cjk)\b[^.]{0,20}\b(?:english|latin|half-width)\b.*",
        "space-around-latin",
        "no-space-around-latin",
        but=f"{_BESIDE_A_MARK}|不必|英文(?:标点|括号)",
    ),
    Cue(
        rf"{_between(f'(?:{_ZH}|中英文)', '数字')}|数字[^。;,]{{0,6}}(?:前后|两[侧边端]){_SPACE}"
        r"|spaces? between (?:chinese|cjk)\b[^.]{0,40}\b(?:numbers|digits)",
        "space-around-digits",
        "no-space-around-digits",
        but=f"{_BESIDE_A_MARK}|不必|[都均皆]可",
    ),
    Cue("[都均皆]可.*(?:统一|一致)", "consistent-space-around-digits", given=_between(_ZH, "数字")),
    Cue(_between("(?:数字|数值)", "单位"), "space-before-units", "no-space-before-units"),
    Cue(
        rf"(?:全角|中文){_MARKS}[与和前后两之旁]{_SPACE}"
        rf"|[与和](?:全角|中文)?{_MARKS}(?:之间|(?=不)){_SPACE}",
        banned="no-space-around-full-width",
    ),
    Cue(
        rf"(?:全[角形](?:的|中文)*(?:{_MARKS}|符号)|{_MARKS}[^。;]{{0,10}}[用为]全角"
        rf"|[用为成](?:对应的)?中文的?{_MARKS})(?![^,;]*空格)|full-?width punctuation",
        "full-width-punctuation",
        but="整句",
    ),
    Cue(f"(?:半角|英文){_MARKS}", banned="full-width-punctuation", given="中文", but="空格|整句"),
    Cue("全角句号", "full-width-stop"),
    Cue("(?:全角|中文)圆?括号", "full-width-brackets", but="英文|半角"),
    Cue("(?:全角|中文)双?引号|引号[^。,]{0,6}全角", "full-width-quotes", but="英文|半角"),
    Cue("直角引号|`?「 ?」`?", "corner-quotes", "no-corner-quotes", given="引号", but='""'),
    Cue("[里内][^。]{0,4}层[^。]{0,3}单引号", "nested-quotes"),
    Cue(
        "数字[^。,]{0,8}半角(?:字符|形式)?|用半角(?:的|阿拉伯)*数字",
        "half-width-digits",
        but="空格|之间|标点|逗号",
    ),
    Cue("全角(?:的|阿拉伯)*(?:数字|字母|英文)", banned="half-width-digits"),
    Cue(
        "(?:整句[^。]{0,2}英文|英文整句|英文句子|完整的英文)[^。]*(?:(?:半角|英文)标点|标点.{0,2}用半角)",
        "half-width-in-english",
    ),
    Cue("时间[^。]*半角冒号", "half-width-time-colon"),
    Cue("出现在(?:一行之首|行首)", banned="no-leading-punctuation"),
    Cue("句号[^。,]{0,4}括号之?外", "stop-outside-brackets"),
    Cue(r"省略号[^。]*(?:[六6]个)[^。,]*|(?:改为|用)中文省略号|省略号[^。,]{0,8}\.{6}", "chinese-ellipsis"),
    Cue("省略号[^。]{0,6}等[^。]{0,6}(?:一起|同时|连)使?用", banned="no-ellipsis-with-deng"),
    Cue("破折号[^。]{0,4}两个[^。,]*|破折号[^。,]{0,2}用.?——", "chinese-dash"),
    Cue("范围[^。]*(?:波浪(?:连接号|线|号)|浪纹线?)", "chinese-range"),
    Cue("用(?:全角|中文)?顿号", "enumeration-comma", given="并列"),
    Cue("[感惊]?叹号", banned="no-exclamation-marks", but="连用|连续|重复|多个|叠加"),
    Cue(
        f"(?:重复|连续|叠加)使?用?(?:多个)?(?:{_MARKS}|感?叹号)|多个感?叹号"
        f"|(?:{_MARKS}|感?叹号)[^。,]{{0,4}}(?:连用|重复|叠用)",
        banned="no-repeated-punctuation",
    ),
    Cue("破折号", banned="no-em-dashes", but="空格"),
    Cue("分号", banned="no-semicolons"),
    Cue("表情符号", banned="no-emoji"),
    Cue("千分[号位]|千位分隔", "thousands-separators"),
    Cue("24小时制", "24-hour-clock", but="12"),
    Cue("首行缩进|段(?:首|落开头)[^。,]{0,6}(?:空格|空白|缩进|空出?两)", banned="no-indented-paragraphs"),
    Cue(
        "(?:第一次|首次)(?:出现|使用|提[及到])[^。]*(?:全称|括号|标注|解释|注明).*",
        "acronyms-spelt-out",
        given="缩写|缩略|简称|英文词汇",
    ),
)
