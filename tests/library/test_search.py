from datetime import date

import pytest

from rule_pool.library.library import Library
from rule_pool.library.source import Scope
from rule_pool.system.errors import InputError
from tests.library.shelves import TODAY, bag_of_words, ids, put


def synced(office, embedder=None):
    library = Library(office.workspace, embedder)
    assert not library.sync().problems
    return library


def test_keywords_in_both_languages_and_vectors_across_them(office):
    put(office, "travel.md", "Hotel costs are capped.")
    put(office, "退款.md", "试用用户七天内可以申请退款。")
    library = synced(office)
    assert ids(library.search("怎么申请退款？", TODAY)) == ids(library.search("七", TODAY)) == ["退款"]
    assert ids(library.search('ＨＯＴＥＬＳ" OR NEAR(*', TODAY)) == ["travel"]
    assert not library.search("住宿", TODAY)
    assert ids(synced(office, bag_of_words()).search("住宿", TODAY))[0] == "travel"


def test_the_scope_filters_before_ranking(office):
    for number in range(120):
        put(office, f"board/{number}.md", f"Hotel hotel {number}.", audience="board")
    put(office, "open.md", "A long text that mentions a hotel only once, among other things.")
    library = synced(office, bag_of_words())
    assert ids(library.search("hotel", TODAY)) == ids(library.search("lodging", TODAY)) == ["open"]
    assert ids(library.search("hotel", Scope(TODAY.as_of, "board")))[0].startswith("board/")


@pytest.mark.parametrize(
    "name", ["travel-2024", "travel-2024.md", "library/hr/travel-2024.md", "Old Travel Policy"]
)
def test_an_old_version_holds_for_its_own_dates_and_no_other(office, name):
    put(office, "hr/travel-2024.md", "Hotels: $150.", title="Old travel policy", valid_from=date(2024, 1, 1))
    put(office, "hr/travel-2026.md", "Hotels: $200.", valid_from=date(2026, 1, 1), supersedes=name)
    library = synced(office)
    days = date(2023, 12, 31), date(2024, 1, 1), date(2025, 12, 31), date(2026, 1, 1)
    found = [ids(library.search("hotels", Scope(day))) for day in days]
    assert found == [[], ["hr/travel-2024"], ["hr/travel-2024"], ["hr/travel-2026"]]
    with pytest.raises(InputError, match="superseded"):
        library.read("hr/travel-2024", TODAY)


def test_superseding_what_is_not_there_is_reported(office):
    put(office, "new.md", "Text.", supersedes="olld")
    assert "'olld'" in Library(office.workspace).sync().problems[0]


@pytest.mark.parametrize("name", ["pay", "../ruleproof.toml", "library/open.md", "absent"])
def test_a_read_takes_only_the_id_of_a_source_in_scope(office, name):
    put(office, "pay.md", "Salaries.", audience="board")
    put(office, "open.md", "Text.")
    with pytest.raises(InputError, match="has no source"):
        synced(office).read(name, TODAY)


def test_a_mask_moves_a_source_down_but_never_out(office):
    put(office, "a.md", "Renewal renewal terms.", domain="Insurance")
    put(office, "b.md", "Renewal of other terms.")
    library = synced(office)
    assert ids(library.search("renewal", TODAY)) == ["a", "b"]
    assert ids(library.search("renewal", TODAY, mask={"insurance": -1})) == ["b", "a"]


def test_a_hit_in_a_long_source_gives_its_line_and_section(office):
    filler = "".join(f"## Part {n}\n\n{'Nothing much here. ' * 40}\n\n" for n in range(20))
    path = put(office, "book.md", f"{filler}## Pets\n\nIntro.\nFerrets are welcome.", title="Handbook")
    library = synced(office)
    (hit,) = library.search("ferrets", TODAY)
    assert path.read_text().splitlines()[hit.line - 1] == hit.snippet == "Ferrets are welcome."
    assert hit.section == hit.sections > 1
    assert library.best_section("book", "ferrets") == hit.section
    assert library.read("book", TODAY, hit.section).text.endswith("## Pets\n\nIntro.\nFerrets are welcome.")
