"""Telling news from what only looks like it: adverts, what only describes a video, and a page's furniture."""

import re
from collections.abc import Iterable

from newsdial.language import word_set
from newsdial.text import words

_ADVERT_TITLE = re.compile(
    r"""^(?: deal\ alert | sponsored(?:\ content|\ post)? | advertisement | advertorial | ad
           | (?:paid|partner)\ (?:content|post) )\s*(?:[:|]|[–—-]\ )
      | ^\[(?:sponsor|sponsored|ad)\] | [(\[]sponsored[)\]]$
      | \b(?:promo|coupon|discount|bonus)\ codes?\b.*(?:\d%|[$£€]\d|\b20\d\d\b) | \b(?:0%|intro)\ APR\b
      | ^(?:sign\ up|subscribe)\ (?:for|to)\b.*\b(?:newsletter|email)s?$
      | ^(?:get|download)\ (?:now|the\ .{0,30}\bapp)$""",
    re.IGNORECASE | re.VERBOSE,
)
_ADVERT_PATH = re.compile(
    r"/(?:sponsored|paid-?post|partner-content|brand-?studio|impact-feature|coupons|cnn-underscored)/"
)
_ADVERT_CATEGORIES = word_set("feeds.advert_categories")
_ADVERT_SUMMARY = re.compile(
    r"(?:(?:my|our|many) )?thanks? .{0,60}\bfor sponsoring\b|(?:this )?(?:post|article|content) is sponsored\b",
    re.IGNORECASE,
)
_VIDEO_PATH = re.compile(r"/(?:videos?|av)/")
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


def is_advert(title: str, summary: str, link: str, categories: Iterable[str]) -> bool:
    """Only these are left out. Anything more doubtful is kept, and ranked by its appraisal."""
    is_labelled = not _ADVERT_CATEGORIES.isdisjoint(map(str.lower, categories))
    return bool(
        is_labelled or _ADVERT_SUMMARY.match(summary) or _ADVERT_TITLE.search(title) or _ADVERT_PATH.search(link)
    )


def only_describes_video(summary: str, link: str) -> bool:
    return is_video(link) and (len(words(summary)) < 8 or bool(_NEEDS_EYES.search(summary) or _TEASER.search(summary)))


def is_video(link: str) -> bool:
    return bool(_VIDEO_PATH.search(link))


def is_furniture(paragraph: str) -> bool:
    return bool(_FURNITURE.match(paragraph))


def is_promotion(sentence: str) -> bool:
    return bool(_PROMOTION.search(sentence))
