"""Telling news from what only looks like it: adverts, things to watch, and a page's furniture."""

import re
from collections.abc import Iterable

from newsdial.language import word_set
from newsdial.text import words

_NOT_NEWS_TITLE = re.compile(
    r"""^(?: watch(?:\ live|\ now)? | (?:live\ )?video | (?:in\ )?(?:pictures|photos|pics) | gallery | deal\ alert
           | sponsored(?:\ content|\ post)? | advertisement | advertorial | ad | (?:paid|partner)\ (?:content|post)
         )\s*(?:[:|]|[–—-]\ )
      | ^\[(?:sponsor|sponsored|ad|video)\] | [(\[](?:video|sponsored)[)\]]$
      | [–—|-]\ (?:video|cartoon)$ | [–—|,-]\ in\ (?:pictures|photos)(?:\ and\ videos?)?$
      | \b(?:promo|coupon|discount|bonus)\ codes?\b.*(?:\d%|[$£€]\d|\b20\d\d\b) | \b(?:0%|intro)\ APR\b
      | ^(?:sign\ up|subscribe)\ (?:for|to)\b | ^(?:get|download)\ (?:now|the\ .{0,30}\bapp)$
      | ^here[’']s\ (?:the\ latest|what\ to\ know)\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_NEWS_PATH = re.compile(
    r"/(?:gallery|photo-gallery|photos?|picture|visualstories|web-?stories|iplayer|anchors?|authors?|programmes"
    r"|sponsored|paid-?post|partner-content|brand-?studio|impact-feature|coupons|cnn-underscored)/"
)
_NOT_NEWS_CATEGORIES = word_set("feeds.advert_categories")
_ADVERT = re.compile(r".{0,60}\bfor sponsoring\b|(?:this )?(?:post|article|content) is sponsored\b", re.IGNORECASE)
_VIDEO_PATH = re.compile(r"/(?:videos?|av)/")
_FILMED = re.compile(r"\b(?:videos?|footage|cameras?|dashcam)\b", re.IGNORECASE)
_NEEDS_EYES = re.compile(r"\b(?:watch|explains?|report(?:s|er)?|looks? at|shows|breaks down|joins)\b", re.IGNORECASE)
_TEASER = re.compile(r"\?|^(?:why|how|what)\b", re.IGNORECASE)
_FURNITURE = re.compile(
    r"""(?: read\ (?:more|also|next) | also\ read | see\ also | related(?:\ \w+)? | more(?:\ on\ this)?
          | watch(?:\ \w+)? | listen
          | recommended | (?:image|photo|picture|media|video)(?:\ credit)? | photograph | credit | sources?
          | tags | filed\ under | (?:last\ )?updated | published | sponsored\ by )\s*[:|]
      | (?:image|media)\ (?:source|caption|copyright)\b | © | copyright\ (?:©|\d{4})
      | the\ post\ .*\ (?:appeared\ first|first\ appeared)\ on\b
      | this\ (?:article|story|post)\ (?:was\ )?(?:originally|first)\ (?:appeared|published)
      | (?: advertisement | comments? | share(?:\ this.{0,12})? | related.{0,12} | story\ continues\ below.{0,20}
          | getty\ images )\W*$
      | .{0,200}(?:contributed\ (?:to\ this\ (?:report|story|article)|reporting)|all\ rights\ reserved)\W*$
      | .{0,300}(?:/(?:AP|AFP|Getty\ Images|Reuters|EPA)|via\ Getty\ Images|hide\ caption)\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_PROMOTION = re.compile(
    r"""^\W*(?: sign\ up\ (?:for|to|here|now) | subscribe\ (?:to|now|here|for|today) | (?:click|tap)\ here
              | (?:follow|email)\ us\b | follow\ (?:our|the)\ .{0,40}\b(?:live|blog|updates)
              | follow\ .{0,40}\ on\ (?:twitter|x|facebook|instagram)\b | support\ (?:our|independent)\ journalism
              | (?:get|download)\ (?:our|the)\ .{0,60}\b(?:app|newsletter|email|podcast)\b
              | (?:do\ you\ )?have\ a\ (?:news\ )?tip\b
              | join\ (?:our|the)\ (?:conversation|discussion|commenting) | (?:learn|read)\ more\W*$ )
      | \b(?:sign\ up|subscribe)\ (?:for|to)\ .{0,60}newsletter
      | \bmay\ (?:earn|receive)\ (?:an?\ )?(?:affiliate\ |small\ )?commission
      | \bsponsor-free\b | [–—-]\ (?:watch|listen)\ (?:on|here|now)\b
      | \buse\ (?:promo\ )?code\ \w+\ (?:for|at|to)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def is_news(title: str, summary: str, link: str, categories: Iterable[str]) -> bool:
    """A video counts only if its words tell the news without it."""
    if is_video(link) and (
        _FILMED.search(title) or _NEEDS_EYES.search(title) or (_TEASER.search(title) and not summary)
    ):
        return False
    advert = _ADVERT.match(summary) or not _NOT_NEWS_CATEGORIES.isdisjoint(map(str.lower, categories))
    return bool(words(title)) and not (advert or _NOT_NEWS_TITLE.search(title) or _NOT_NEWS_PATH.search(link))


def only_describes_video(summary: str, link: str) -> bool:
    return is_video(link) and (len(words(summary)) < 8 or bool(_NEEDS_EYES.search(summary) or _TEASER.search(summary)))


def is_video(link: str) -> bool:
    return bool(_VIDEO_PATH.search(link))


def is_furniture(paragraph: str) -> bool:
    return bool(_FURNITURE.match(paragraph))


def is_promotion(sentence: str) -> bool:
    return bool(_PROMOTION.search(sentence))
