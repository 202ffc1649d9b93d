"""What a workspace's files are called. It imports nothing slow, since a hook asks on every edit."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rule_pool.records import Format

SETTINGS_FILE = "ruleproof.toml"
MANIFEST_FILE = "rules.yaml"
STATE_FOLDER = ".ruleproof"

FORMATS: dict[str, "Format"] = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mkdown"), "markdown"),
    **dict.fromkeys((".qmd", ".rmd", ".docx"), "markdown"),
    ".mdx": "mdx",
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".txt": "text",
    ".rst": "rst",
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
}
"""By file extension. Word files are converted to Markdown, and an unlisted extension is read as Markdown."""
RAW_SUFFIXES = (".ipynb", ".org", ".textile", ".pdc", ".pandoc", ".ad")
"""Generators make pages of these too. A job checks one as plain text, and only a person changes it."""


def is_hidden_or_installed(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "node_modules"


def private_folder(root: Path) -> Path:
    """A workspace's `.ruleproof/`, made if need be, closed to other accounts and hidden from git."""
    if not (state := root / STATE_FOLDER).exists():
        state.mkdir(mode=0o700, exist_ok=True)
    if not (state / ".gitignore").exists():  # a mounted volume or a restored backup brings the folder alone
        (state / ".gitignore").write_text("*\n")
    return state
