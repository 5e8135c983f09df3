import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsdial.tts.normalisation import Normaliser

SAID = """
Mr. Okoro Jr. paid $2.5m in 1987 for a Henry VIII letter. => Mister Okoro Junior paid two point five million dollars in nineteen eighty-seven for a Henry the Eighth letter.
It cost £100m. => It cost one hundred million pounds.
Bank agrees €3.2bn rescue => Bank agrees three point two billion euro rescue
Fares rise from 90p to £1.05 => Fares rise from ninety pence to one pound oh five
just $1, or $0.50 each => just one dollar, or fifty cents each
$5-10 million in aid => five to ten million dollars in aid
from $2 to $3 billion => from two to three billion dollars
A$40 a head => forty Australian dollars a head
Rs 1,50,000 => one hundred and fifty thousand rupees
India 312/4 => India three hundred and twelve for four
3x faster => three times faster
Rs 5 crore => five crore rupees
$9/month => nine dollars per month
in 1961, 2005 and 2031 => in nineteen sixty-one, two thousand and five and twenty thirty-one
2019 people came => two thousand and nineteen people came
the 1960s, the '80s and her 40s => the nineteen sixties, the eighties and her forties
the 1939–45 war => the nineteen thirty-nine to forty-five war
on Sept. 3, 2021 => on September third, twenty twenty-one
on 21 March => on the twenty-first of March
the 4th of July => the fourth of July
on 2031-02-09 => on February ninth, twenty thirty-one
on 25/12/2030 => on December twenty-fifth, twenty thirty
on 3/4/2030 => on three, four, twenty thirty
In May 12 people left => In May twelve people left
at 7.05am on Monday => at seven oh five A.M on Monday
open 9-5 p.m. => open nine to five P.M.
at 14:00 or 09:30 => at fourteen hundred or nine thirty
They won 52-31 => They won fifty-two to thirty-one
after a 2-0 win and a 1-1 draw => after a two nil win and a one all draw
between 10-15 homes => between ten and fifteen homes
up 3.5%, or 4-6% => up three point five percent, or four to six percent
It was -4C, with 60mph gusts => It was minus four degrees Celsius, with sixty miles per hour gusts
a 5km walk of 1 kg => a five kilometre walk of one kilogram
40 sq km => forty square kilometres
3m people saw the 100m final => three million people saw the one hundred metre final
a wall 3m high => a wall three metres high
He is 6ft 2in => He is six foot two
1½ hours, or 3/4 of it => one and a half hours, or three quarters of it
1,204,000 votes => one million two hundred and four thousand votes
the 22nd and 103rd => the twenty-second and one hundred and third
No. 1 seed => number one seed
No 10 said => number ten said
H5N1 and the G7 => H five N one and the G seven
a Boeing 737 => a Boeing seven thirty-seven
Call 999 or 555-010-0199 => Call nine nine nine or five five five, oh one oh, oh one nine nine
Gov. Hale and Lt. Col. Tam => Governor Hale and Lieutenant Colonel Tam
Sen. Ruiz (D-Calif.) spoke => Senator Ruiz, Democrat of California, spoke
St. Ives and 12 Elm St. today => Saint Ives and twelve Elm Street today
Visit St. Ives => Visit Saint Ives
Gen Z in S Korea => Gen Z in South Korea
Pope Leo XIV on World War II => Pope Leo the Fourteenth on World War two
Super Bowl LX => Super Bowl sixty
Malcolm X and I met => Malcolm X and I met
J. R. R. Tolkien and Jo A. Lee => J.R.R Tolkien and Jo A-Lee
WHO chief tells us the US and UN agree => W.H.O chief tells us the US and UN agree
the U.S. FDA said => the U.S F.D.A said
It fights HIV. Its price fell. => It fights H.I.V. Its price fell.
NASA and NATO's EVs => NASA and Nato's E-V's
WHO DID IT NOW => who Did it Now
AT&T Q & A today => A.T-and-T Q-and-A-today
See https://example.org/a/9f3?ref=x for times. => See a web address for times.
Write to jo.lee@example.org or example.co.uk => Write to jo dot lee at example dot org or example dot co dot UK
Goal! ⚽🎉 #CupFinal => Goal! hashtag Cup Final
“Wait…” – she said (twice) => Wait. she said, twice
"""  # noqa: E501


@pytest.fixture(scope="module")
def wording(tmp_path_factory):
    return Normaliser(tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize(("written", "said"), [line.split(" => ") for line in SAID.strip().splitlines()])
def test_it_is_said_as_a_newsreader_would(wording, written, said):
    assert wording.spoken(written) == said


@pytest.mark.parametrize(
    "code", ['<break time="9s"/>', "<silence msec='900'/>", "[[slnc 9000]]", "[[h@l'oU]]", "\\Pau=900\\", "\x01900S"]
)
def test_an_engines_codes_become_words(wording, code):
    assert re.fullmatch(r"Rain [A-Za-z ,.'-]+ due", wording.spoken(f"Rain {code} due"))


PIECES = [*"0123456789$£%-–.,:/ '\"()&#@°½²٣AIVXm", "00", "1999", "May ", "pm", "bn", "km", "th", "St. ", "King Al "]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_digit_or_symbol_is_left(wording, text):
    assert all(character.isalpha() or character in " .,;:!?'-" for character in wording.spoken(text))


def test_a_figure_of_any_length_is_said(wording):
    assert wording.spoken("7" * 5000).split() == ["seven"] * 5000


def with_pronunciations(home, text, encoding="utf-8"):
    (home / "pronunciations.txt").write_bytes(text.encode(encoding))
    return Normaliser(home)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_listeners_pronunciations_come_first(tmp_path, encoding):
    wording = with_pronunciations(tmp_path, "# mine\r\n siobhán : Shivawn\r\nFTSE = the index\r\n", encoding)
    assert wording.spoken("Siobhán's FTSE, not Siobhánna") == "Shivawn's the index, not Siobhánna"


def test_a_capital_in_a_pronunciation_must_match(tmp_path):
    wording = with_pronunciations(tmp_path, "Reading: Redding\nReading Room: reeding room")
    assert wording.spoken("reading in Reading, in the Reading Room") == "reading in Redding, in the reeding room"


def test_a_bad_line_is_named_and_the_rest_still_work(tmp_path):
    wording = with_pronunciations(tmp_path, "Lyell\nCeuta: Thayoota")
    assert wording.spoken("Ceuta") == "Thayoota"
    assert "line 1" in wording.faults[0]


def test_an_oversized_file_is_refused(tmp_path):
    assert "limit" in with_pronunciations(tmp_path, "a: b\n" * 500_000).faults[0]


@pytest.mark.parametrize(
    ("written", "sounds"),
    [
        ("the WHO chief", "dʌbəljuːeɪtʃəʊ"),
        ("the US said", "juːɛs"),
        ("the AI boom", "eɪaɪ"),
        ("the FAA said", "ɛfeɪeɪ"),
        ("the U.S. Senate", "juːɛssɛnət"),
        ("NASA's plan", "nasɐz"),
        ("the BBC's CEO", "biːbiːsiːz"),
        ("two EVs", "tuːiːviːz"),
        ("Plan A failed", "planeɪ"),
        ("STOP IT NOW", "stɒpɪt"),
    ],
)
def test_the_engine_says_what_was_meant(wording, written, sounds):
    phonemizer = pytest.importorskip("piper_tts.phonemize_espeak").EspeakPhonemizer()
    (sentence,) = phonemizer.phonemize("en", wording.spoken(written))
    assert sounds in re.sub("[ˈˌʲ ]", "", "".join(sentence))
