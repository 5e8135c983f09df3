"""Money, measures, scores, ranges, fractions and every other figure."""

import re

from newsdial.language import word_list, word_table
from newsdial.tts.normalisation.rules import NUMBER, Match, any_of, cardinal, digits, in_pairs, in_turn, ordinal, plural

CURRENCIES = word_table("normalisation.currencies")
_SCALES = word_table("normalisation.scales")
_UNITS = word_table("normalisation.units")
_CLOSE_UNITS = word_table("normalisation.close_units")
_IRREGULAR = {"foot": "feet", "penny": "pence"} | {
    word: word for word in ("yen", "yuan", "won", "naira", "lira", "bitcoin", "percent", "horsepower")
}
_HEAD_NOUN = re.compile(r"\w+(?= per | Celsius| Fahrenheit|$)")
_PARTS = {"2": "half", "4": "quarter"}

_START = r"(?<![\w.])(?<!\d,)"
_CURRENCY = rf"(?:(?<![A-Za-z])|(?=\W)){any_of(CURRENCIES)}"
_SCALE = r"(?i:(?:[kmbt]|[ -]?(?:[mb]l?n|tr?n|thousand|[mb]illion|trillion|crore|lakh))\b)"
_UNIT = rf"(?: ?{any_of(_UNITS)}|-{any_of(_UNITS)}|{any_of(_CLOSE_UNITS)})(?![^\W_])"
_ARTICLE_BEFORE = re.compile(r"\b(?:[Aa]n?|[Tt]he|[Ii]ts|[Hh]is|[Tt]heir|[Nn]ew|\w+'s) $")
_NOT_NOUNS = word_list("normalisation.not_nouns")
_NOUN_AFTER = re.compile(rf"(?i) (?!(?:{any_of(_NOT_NOUNS)}|[a-z]{{2,20}}(?:ed|ly)|[a-z]{{3,6}}day)\b)[a-z]")
_JOINED_NOUN = re.compile(r"-(?!an?-|per-|plus)[a-z]")
_PLURAL_AFTER = re.compile(r" [a-z]+s\b| people")
_LENGTH_AFTER = re.compile(
    r"[ -](?:high|tall|long|wide|deep|away|above|below|from|under|hurdles|freestyle|backstroke|breaststroke|butterfly"
    r"|relay|sprint|final|race|title|gold|silver|bronze|medal|champion|heat|semi|medley|individual|steeplechase"
    r"|wave|cliff|drop|wall|tower|yacht|swell|platform|springboard|world|record)"
)
_LENGTH_BEFORE = re.compile(r"(?:(?:men's|depth of|height of|length of|distance of|altitude of|the|by) |\dx)$")
_RACES = {"100", "200", "400", "800", "1500", "1,500", "5000", "5,000", "10,000"}
_UP_TO = r"(?:-| to (?=\W?[\d.]{1,6} [mbt]r?illion))"
_PER = r"(?:hr?|hour|day|night|week|month|year|share|barrel|gallon|litre|tonne|m[lL]|kg|[kM]Wh)\b"
_HELPLINE = r"(?:[1-9]11|999|112|101|988|000)\b(?![,.]\d)"
_DIALLING = r"(?i:call(?:ed|ing)?|dial(?:led|ling)?|ring|rang|phone|text|or|(?:line|desk)(?: is)? (?:on|at)):? "
_AFTER_LABEL = r"(?:(?<=[A-Z])|(?<=[A-Z]-)|(?<=Boeing )|(?<=[Ff]light )|(?<=Section )|(?<=Route )|(?<=Room ))"
_DIALLED = rf"{_HELPLINE}|116 \d{{3}}\b|\d{{3}}-\d{{4}}\b"
_COUNTED = r" (?:people|men|women|children|jobs|homes|workers|troops|soldiers|deaths|cases|miles|years|points|votes)\b"


def _precedes(pattern: re.Pattern[str], match: Match) -> bool:
    return bool(pattern.search(match.string, max(0, match.start() - 16), match.start()))


def _counted(unit: str, amount: str, match: Match) -> str:
    """Gives "five pounds", but "one pound" and "a five pound note"."""
    may_describe = match[1] in CURRENCIES or _precedes(_ARTICLE_BEFORE, match)  # headlines drop the article
    describes = may_describe and _NOUN_AFTER.match(match.string, match.end())
    if amount == "one" or describes or _JOINED_NOUN.match(match.string, match.end()) or unit.endswith("hertz"):
        return f"{amount} {unit}"
    return f"{amount} {_HEAD_NOUN.sub(lambda noun: _IRREGULAR.get(noun[0]) or plural(noun[0]), unit, count=1)}"


def _scaled(figures: str, scale: str | None) -> str:
    return f"{cardinal(figures)} {_SCALES[scale.strip(' -').casefold()]}" if scale else cardinal(figures)


def _money(match: Match) -> str:
    sign, figures, scale, upper, upper_scale = match.groups()
    if upper:
        return _counted(CURRENCIES[sign], f"{_scaled(figures, scale)} to {_scaled(upper, upper_scale)}", match)
    whole, _, change = figures.partition(".")
    if scale or len(change) != 2:
        return _counted(CURRENCIES[sign], _scaled(figures, scale), match)
    if whole == "0":
        return _counted("penny" if sign == "£" else "cent", cardinal(str(int(change))), match)
    return _counted(CURRENCIES[sign], cardinal(whole), match) + ("" if change == "00" else f" {cardinal(change)}")


def _measure(match: Match) -> str:
    lower, figures, written = match.groups()
    amount = f"{cardinal(lower)} to {cardinal(figures)}" if lower else cardinal(figures)
    unit = (_UNITS | _CLOSE_UNITS)[written.strip(" -")]
    if written == "m" and not _is_length(figures, match):
        return f"{amount} million"
    if written == "p" and figures in ("720", "1080", "1440"):
        return f"{in_pairs(figures)} P"
    return f"{amount} {unit}" if written[0] == "-" else _counted(unit, amount, match)


def _is_length(figures: str, match: Match) -> bool:
    """In news, "5m" is more often millions than metres."""
    before_plural = _PLURAL_AFTER.match(match.string, match.end())
    is_hinted = figures in _RACES or len(figures.partition(".")[0]) > 3 or _precedes(_LENGTH_BEFORE, match)
    return bool(_LENGTH_AFTER.match(match.string, match.end()) or (is_hinted and not before_plural))


def _fraction(match: Match) -> str:
    whole, top, bottom = match.groups()
    if int(top) >= int(bottom):
        return match[0]
    part = _PARTS.get(bottom) or ordinal(bottom)
    said = f"{cardinal(top)} {part}s" if top != "1" else f"{'a' if whole and bottom != '8' else 'one'} {part}"
    return f"{cardinal(whole)} and {said}" if whole else said


def _pair(match: Match) -> str:
    """A score or a range."""
    between, first, second = match.groups()
    if between:
        return f"{between}{cardinal(first)} and {cardinal(second)}"
    if first == second:
        return "nil nil" if first == "0" else f"{cardinal(first)} {'fifty' if first == '50' else 'all'}"
    return f"{cardinal(first)} nil" if second == "0" else f"{cardinal(first)} to {cardinal(second)}"


def _telephone(match: Match) -> str:
    return ", ".join(digits(group, "oh") for group in re.findall(r"\d+", match[0]))


def _dialled(match: Match) -> str:
    """After "or", only if the sentence has already spoken of dialling."""
    sentence = match.string[max(0, match.start() - 80) : match.start()].rpartition(". ")[2]
    is_number = match[1] != "or " or re.search(rf"\b(?!or ){_DIALLING}", sentence)
    return (
        match[1] + _telephone(match) if is_number and not re.match(_COUNTED, match.string[match.end() :]) else match[0]
    )


def _spaced(words: str, match: Match) -> str:
    """Parts the words from any letters that the figures touched, as in "H5N1"."""
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    return f"{'-' if before == 'A' else ' ' * before.isalnum()}{words}{' ' * after.isalnum()}"


worded = in_turn(
    (r"(?<![\w,.-])(?:(?:1-)?\(?\d{3}(?:\) |-)\d{3}-\d{4}|0\d{2,4} \d{3,4} ?\d{3,4})\b", _telephone),
    (rf"\b({_DIALLING})({_DIALLED})", _dialled),
    (r"(?<![\w,.-])\d{3}-0\d{3}\b", _telephone),
    (rf"\b{_HELPLINE}(?= (?:calls?|operator|dispatch(?:er)?|response|hotline|service)\b)", _telephone),
    (r"(?<=[\dCF°])/(?=[-–]\d)", " to "),
    (r"(?<![^ (])[-–](?=[$£€]?\.?\d)", "minus "),
    (r"(?<![^ (])\.(?=\d\d[ -]calib)", ""),
    (r"(?<![^ (])\.(?=\d)", "0."),
    (rf"(?<=[\dgkmn])(?<!km)/(?={_PER})|(?<=km)/(?!h\b)(?={_PER})", " per "),
    (rf"({_CURRENCY}) ?({NUMBER})({_SCALE})?(?:{_UP_TO}(?:\1)?({NUMBER})({_SCALE})?(?!-))?", _money),
    (r"\b(\d)(?:'| ?ft) ?(1[01]|\d)(?:\"| ?ins?\b|\b)", r"\1 foot \2"),
    (r"(?<=\d) ?[x×] ?(?=\d)", " by "),
    (r"(?<=\d)x\b", " times"),
    (rf"{_START}(?:({NUMBER})-)?({NUMBER})({_UNIT})", _measure),
    (rf"{_START}({NUMBER})(k|M|B|bn|mn|tn|(?<=\d\d)K)\b(?! run| race)", lambda m: _scaled(m[1], m[2])),
    (rf"{_START}(\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,9}})(?i:st|nd|rd|th)\b", lambda m: ordinal(m[1])),
    (r"(?<![\w/.])(?:(\d{1,3}) )?([1-9])/([2-68]|10)(?![\w/])", _fraction),
    (r"(?<![\w/.])(\d\d?(?:\.\d)?)/(10|100)(?![\w/])", r"\1 out of \2"),
    (r"(?<![\w/.])([1-7]\d\d)/(\d)(?![\w/])", r"\1 for \2"),  # cricket
    (rf"(\b[Bb]etween )?{_START}(?<!\d-)({NUMBER})[-:]({NUMBER})(?![-:]?\d)", _pair),
    (r"(?<![\d.])\d{1,4}(?:\.\d{1,4}){2,5}", lambda m: " point ".join(map(cardinal, m[0].split(".")))),
    (rf"{_AFTER_LABEL}[1-9]\d{{2,3}}(?![,.]?\d)", lambda m: _spaced(in_pairs(m[0]), m)),
    (rf"{_START}(?:1[1-9]|20)\d\d(?![,.]?\d|{_COUNTED})", lambda m: _spaced(in_pairs(m[0]), m)),
    (r"(?<!\d)([1-9]\d{0,2})s\b", lambda m: _spaced(plural(in_pairs(m[1])), m)),
    (r"(?<=\d)[/:](?=\d)", " "),
    (r"(?<=\d),(?=\d\d?(?!\d))", ", "),
    (NUMBER, lambda m: _spaced(cardinal(m[0]), m)),
)
