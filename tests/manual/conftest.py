import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from tests.support.office import Office
from tests.support.word import paragraph, word_file

FILES = {
    "report.md": "The new engine is revolutionary.\n",
    "report.zh.md": "新引擎快了12%。\n",
    "note.md": "A note.\n",
    "docs/setup.md": "A page.\n",
    "STYLE.md": "## Words to avoid\n- speedy\n",
    "terms.csv": "avoid,use\nblacklist,blocklist\n",
    "library/travel.md": "---\naudience: [staff]\n---\nA hotel costs at most $200 a night.\n",
}


@pytest.fixture(scope="session")
def sample_workspace(command_line, tmp_path_factory):
    """The starter with no models, holding the files and documents that the manual's examples name."""
    root = tmp_path_factory.mktemp("sample")

    def command(*words):
        return CliRunner().invoke(command_line, ["--workspace", str(root), *words], catch_exceptions=False)

    command("init", str(root))
    office = Office(root)  # empties the settings
    office.publish("The engine is speedy.", "report")
    office.publish("The cache is on.", "cache")
    for name, text in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    word_file(root / "report.docx", paragraph(FILES["report.md"]))
    command("rules", "import", str(root / "STYLE.md"))  # a new rule, for `recheck` to find broken
    (root / "ledger.jsonl").write_text(command("ledger", "export").stdout)
    for words in ("init -q -b main", "-c user.name=A -c user.email=a@example.org commit -qm A --allow-empty"):
        subprocess.run(["git", *words.split()], cwd=root, check=True)
    return root


@pytest.fixture
def sample(sample_workspace, tmp_path, monkeypatch):
    """A copy of that workspace, as the current folder."""
    copy = shutil.copytree(sample_workspace, tmp_path / "sample")
    monkeypatch.chdir(copy)
    return copy


@pytest.fixture
def ruleproof(command_line, sample):
    return lambda *words: CliRunner().invoke(command_line, words, catch_exceptions=False)
