from newsdial.cli.explain import Branch, branches
from newsdial.slu.acts import Tagged

UNSURE = "news about Greece 0.6 | news about geese 0.3"


def test_vector_states_fold_back_into_a_tree():
    parse = [
        Tagged("any", ("LIST",)),
        Tagged("news", ("LIST",)),
        Tagged("on", ("LIST", "about")),
        Tagged("new york", ("LIST", "about", "PLACE")),
        Tagged("please", ("LIST", "DUMMY")),
    ]
    about = Branch("about", "", (Branch("", "on"), Branch("PLACE", "new york")))
    assert branches(parse) == (Branch("LIST", "", (Branch("", "any news"), about, Branch("DUMMY", "please"))),)


def test_parse_draws_every_stage(newsdial):
    out = newsdial("parse", UNSURE).out
    for part in ("N-best", "Confusion", "geese 30%", "HVS tree", "LOCATION greece", "location = Greece", "Belief"):
        assert part in out


def test_plain_parse_is_bare_lines(newsdial):
    out = newsdial("parse", "--plain", UNSURE).out
    assert out.isascii()
    assert "Word 3: greece, 60%; or geese, 30%" in out.splitlines()
    assert "Reading 1: LISTNEWS(location = Greece)" in out
