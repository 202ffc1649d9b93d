"""What must hold of any page, in any format."""

import re
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rule_pool.detectors import apply_fixes
from rule_pool.documents import parse, read_document
from rule_pool.documents.reading import format_of
from rule_pool.rules.detection import detect
from tasks.check.document import check_document
from tasks.check.unread import with_unread_parts
from tests.support.office import forbid, row, rule
from tests.support.pages import PARTS, pages
from tests.support.properties import tries

RED_LINE = forbid("RED", "best on the market", "销量第一", risk="L3")
JOBS = settings(max_examples=tries(25), suppress_health_check=[HealthCheck.function_scoped_fixture])
PLANTS = (" best on the market ", "销量第一")


def boundaries(text):
    return [found.start() for found in re.finditer(r"\b", text)]


@JOBS
@given(pages(), st.data())
def test_a_job_is_never_more_lenient_than_check(office, page, data):
    name, text = page
    slots = count()
    text = re.sub("PROSE|CODE", lambda _: f"word{next(slots)}", f"{text}PROSE")
    risks = st.lists(st.sampled_from(["L1", "L2", "L3"]), min_size=1, max_size=3)
    terms = st.integers(0, next(slots) - 1).map("word{}".format)
    office.rules(*(forbid(f"R{at}", data.draw(terms), risk=risk) for at, risk in enumerate(data.draw(risks))))
    job = office.run_file(name, text)
    for checked in check_document(office.workspace, read_document(office.root / name)):
        assert checked.status == "applied" or row(job, checked.rule_id).status in ("violated", "unknown")


@JOBS
@given(pages().filter(lambda page: page[0] != "a.html"), st.sampled_from(PLANTS), st.data())
def test_a_planted_red_line_holds_the_job(office, page, plant, data):
    name, text = page
    at = data.draw(st.sampled_from(boundaries(text)))
    job = office.rules(RED_LINE).run_file(name, text[:at] + plant + text[at:])
    assert job.request.held == ("RED",)


@pytest.mark.parametrize("name", PARTS)
def test_a_red_line_is_seen_at_every_word_boundary(office, name):
    rules = office.rules(RED_LINE).workspace.rules
    for part in PARTS[name]:
        for at in boundaries(part):
            for plant in PLANTS:
                document = parse(f"Text.\n\n{part[:at]}{plant}{part[at:]}", format_of(Path(name)))
                (seen,) = with_unread_parts(document, rules, detect(document, rules))
                assert seen.status != "applied", document.source


@settings(JOBS, max_examples=tries(150))
@given(pages())
def test_fix_changes_the_prose_and_nothing_else(office, page):
    name, text = page
    rules = office.rules(rule("A", check=[{"replace": {"utilise": "use"}}])).workspace.rules
    document = parse(re.sub("PROSE|CODE", "utilise", text), format_of(Path(name)))
    fixed = apply_fixes(document, detect(document, rules)[0].evidence)
    assert fixed == text.replace("PROSE", "use").replace("CODE", "utilise")
