"""Which stories are not in English. The voices cannot read those."""

from newsdial.news.search.terms import is_common, is_word, tokens

_ENGLISH = 0.6  # of a text's words, so many in the dictionary are proof enough; set by hand
_FEWEST = 3  # words in lower case: capitalised ones may be names in any language


def foreign_language(text: str) -> str:
    """Its name in English, or "" for English. The identifier is slow and unsure of short texts, so it comes last."""
    said = [token for token in tokens(text) if token.isalpha()]
    uncapitalised = [token for token in said if not token[0].isupper()]
    is_latin = sum(letter < "\u0250" for token in said for letter in token) * 2 >= sum(map(len, said))
    if is_latin and (
        len(uncapitalised) < _FEWEST or sum(map(is_common, uncapitalised)) >= _ENGLISH * len(uncapitalised)
    ):
        return ""
    if sum(map(is_word, said)) >= (1 + _ENGLISH) / 2 * len(said):
        return ""
    import babel
    import py3langid

    code, _ = py3langid.classify(text)
    return "" if code == "en" else str(babel.Locale("en").languages.get(code, code))
