from rule_pool.records import Comment, Evidence
from tasks.vetting import Vetting
from tests.support.office import rule


def test_a_word_that_the_rule_speaks_against_is_no_name_to_keep(office):
    rules = office.rules(rule("J", "Do not tell the reader to hurry.")).workspace.rules
    passage = "Hurry, and sign up for Harbor."
    vetting = Vetting(passage, "It is new.", passage, [Comment(rule_id="J", evidence=Evidence())], rules)
    assert vetting.fault("Sign up for Harbor.") == ""
    assert vetting.fault("Sign up.") == "lost harbor"


def test_a_rewrite_keeps_a_name_even_if_another_sentence_has_it():
    vetting = Vetting("Mei is away, sadly.", "Write to Mei.", "Mei is away.", [], [])
    assert vetting.fault("We are away.") == "lost mei"
