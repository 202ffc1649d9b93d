import io
import json
import shutil
from datetime import date

import docx
import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from rule_pool.library.chunks import SECTION, chunks_of
from rule_pool.library.library import Library
from rule_pool.library.source import Scope
from rule_pool.system.errors import ServiceError
from tests.library.shelves import TODAY, bag_of_words, ids, put


def pdf(text=""):
    writer = PdfWriter()
    page = writer.add_blank_page(300, 300)
    if text:
        font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
        font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    writer.write(data := io.BytesIO())
    return data.getvalue()


def test_every_format_is_indexed_and_a_bad_pdf_is_named(office):
    word = docx.Document()
    word.add_paragraph("Walruses dive.")
    word.save(put(office, "word.docx", b""))
    put(office, "note.md", "Marmots sleep.")
    put(office, "plain.txt", "Tapirs swim.")
    put(office, "page.html", "<title>Herons</title><p>Herons wade.</p><script>hidden()</script>")
    put(office, "paper.pdf", pdf("Penguins huddle."))
    put(office, "scan.pdf", pdf())
    put(office, "torn.pdf", pdf("Lost words.")[:150])
    put(office, ".DS_Store", b"\0")
    library = Library(office.workspace)
    scan, torn = library.sync().problems
    assert scan.startswith("library/scan.pdf: The PDF is a scan")
    assert torn.startswith("library/torn.pdf: The PDF is damaged")
    animals = {"walruses": "word", "marmot": "note", "tapir": "plain", "heron": "page", "penguin": "paper"}
    assert {animal: ids(library.search(animal, TODAY))[0] for animal in animals} == animals
    assert not library.search("hidden", TODAY)


def test_a_word_that_a_pdf_breaks_across_lines_is_found(office):
    put(office, "a.pdf", pdf("Claim reim-) Tj 0 -14 Td (bursement for long-) Tj 0 -14 Td (haul flights."))
    library = Library(office.workspace)
    library.sync()
    assert [ids(library.search(word, TODAY)) for word in ("reimbursement", "long-haul")] == [["a"], ["a"]]


def test_sync_embeds_only_what_changed_and_forgets_what_was_deleted(office):
    for name in ("kept", "edited", "deleted"):
        put(office, f"{name}.md", f"The {name} file.")
    library = Library(office.workspace, bag_of_words(embedded := []))
    assert library.sync().added == 3
    put(office, "edited.md", "Quite another text.")
    (office.root / "library/deleted.md").unlink()
    embedded.clear()
    done = library.sync()
    assert (done.sources, done.added, done.changed, done.removed) == (2, 0, 1, 1)
    assert embedded == ["edited\nQuite another text."]
    assert library.vectors.count() == 2
    assert "deleted" not in ids(library.search("the deleted file", TODAY))


def test_the_index_comes_back_from_the_files(office):
    put(office, "travel.md", "Hotel costs are capped.")
    library = Library(office.workspace, bag_of_words())
    library.sync()
    shutil.rmtree(office.root / ".ruleproof/chroma")
    library.sync()
    assert ids(library.search("lodging", TODAY)) == ["travel"]
    (office.root / ".ruleproof/library-3.db").write_bytes(b"damaged" * 1000)
    with pytest.raises(ServiceError, match="--rebuild"):
        library.sync()
    assert library.sync(rebuild=True).added == 1
    assert ids(library.search("lodging", TODAY)) == ["travel"]


@pytest.mark.parametrize(
    "head",
    [
        "---\naudience: [Board, HR]\nvalid_from: 2026-01-02\n---\n",
        "\ufeff---\r\nAudience: board, hr\r\nValid From: 2026/1/2\r\ntags: [a]\r\n---\r\n",
        "---\naudience: board、hr\nvalid-from: 2026年1月2日\nvalid_until:\n---\n",
        "+++\naudience = ['board', 'hr']\nvalid_from = 2026-01-02\n+++\n",
    ],
)
def test_front_matter_as_people_type_it(office, head):
    put(office, "a.md", f"{head}Text.".encode())
    library = Library(office.workspace)
    assert not library.sync().problems
    about = library.sources["a"].about
    assert (about.audience, about.valid_from) == (("board", "hr"), date(2026, 1, 2))


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("---\naudiance: board\n---\n", "Did you mean 'audience'?"),
        ("---\naudience: board\n", "cannot be read"),
        ("# Pay\n\n---\naudience: board\n---\n", "very top"),
        ("<!-- Exported. -->\n---\naudience: board\n---\n", "very top"),
        ("---\naudience：board\n---\n", "cannot be read"),
        ("---\naudience: [board\n---\n", "Not valid YAML"),
        ("---\nvalid_until: 01/02/2026\n---\n", "year-month-day"),
        ("---\nvalid_from: 2026-02-01\nvalid_until: 2026-01-01\n---\n", "is after"),
    ],
)
def test_a_slip_in_front_matter_never_opens_a_source(office, head, cause):
    put(office, "a.md", f"{head}Salaries.".encode())
    library = Library(office.workspace)
    assert cause in library.sync().problems[0]
    assert not library.search("salaries", TODAY)


@pytest.mark.parametrize("sidecar", ["pay.pdf.yaml", "Pay.PDF.YML", "pay.yaml"])
def test_a_pdf_takes_its_front_matter_from_beside_it(office, sidecar):
    put(office, "pay.pdf", pdf("Salaries rise."))
    library = Library(office.workspace)
    library.sync()
    put(office, sidecar, "audience: board")
    assert not library.sync().problems
    assert not library.search("salaries", TODAY)
    assert ids(library.search("salaries", Scope(TODAY.as_of, "Board"))) == ["pay"]


@pytest.mark.parametrize(("target", "why"), [("../private.md", "leads out"), (".env", "hidden file")])
def test_a_link_out_of_the_workspace_or_to_a_hidden_file_is_not_followed(office, target, why):
    (office.root / target).write_text("Private words.")
    put(office, "a.md", "Text.").with_name("link.md").symlink_to(office.root / target)
    library = Library(office.workspace)
    assert why in library.sync().problems[0]
    assert not library.search("private", TODAY)


def test_files_that_would_share_an_id_each_get_their_own(office):
    for name in ("HR/Leave Policy.md", "a.md", "a.txt", "c.md", "c++.md", "差旅 政策.md"):
        put(office, name, "Text.")
    library = Library(office.workspace)
    assert library.sync().sources == 6
    assert {"hr/leave-policy", "a-md", "a-txt", "差旅-政策"} <= library.sources.keys()


@pytest.mark.parametrize("text", ["word " * 5000, "字" * 20_000, "# A\n\nOne. Two.\n\n" * 1500], ids=len)
def test_chunks_lose_nothing(text):
    chunks = list(chunks_of(text))
    assert "".join(chunk.text for chunk in chunks) == text
    assert sum(len(chunk.text) for chunk in chunks if chunk.section == 1) <= SECTION < len(text)


@pytest.mark.server
def test_the_commands(office):
    put(office, "travel.md", "Hotels are capped at [bold]$200\x1b[2J a night.")
    put(office, "torn.pdf", b"%PDF-1.7 torn")
    synced = office.cli("library", "sync")
    assert (synced.returncode, "torn.pdf" in synced.stderr, "by keyword" in synced.stdout) == (0, True, True)
    assert "[bold]$200[2J" in office.cli("library", "search", "hotel").stdout
    (hit,) = json.loads(office.cli("library", "search", "hotel", "--json").stdout)["hits"]
    assert hit.keys() >= {"doc_id", "title", "snippet", "score"}
    assert office.cli("library", "search", "hotel", "--as-of", "June").returncode == 2
