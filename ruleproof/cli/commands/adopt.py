"""`ruleproof adopt`, and the key that signs what is published from then on."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rule_pool.rules.selection import EDITION
from rule_pool.rules.terms import secret_terms
from rule_pool.text.language import NAMES
from rule_pool.text.shorten import some_of
from ruleproof.cli.common import AsJson, print_json, print_table, say, workspace_of
from ruleproof.cli.parallel import check_each

if TYPE_CHECKING:
    from tasks.intake.adoption import Adoption

app = typer.Typer()
_SHOWN = 10


@app.command()
def adopt(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="The folder that holds the site's pages.")],
    original: Annotated[
        str, typer.Option(metavar="LANGUAGE", help="en or zh: what editions are made from.")
    ] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and record nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Record a site's pages as live and never approved, and publish there from now on. No page changes."""
    from tasks.intake.adoption import survey
    from tasks.intake.editions import language_named
    from tasks.publish import site_settings

    workspace = site_settings.for_the_site(workspace_of(context).validated(), folder)
    plan = survey(workspace, language_named(original) if original else None, datetime.now(UTC), check_each)
    written = [] if dry_run else site_settings.save(workspace)
    if not dry_run:
        plan.record()
    report = _report(plan)
    report["rules"] = secret_terms(workspace.rules).out_of(report["rules"])
    if as_json:
        print_json({**report, "dry_run": dry_run})
        return
    _print(plan, report)
    if dry_run:
        say("Nothing was recorded or written.")
    elif written:
        say(f"Wrote {', '.join(written)} under [publish] in ruleproof.toml. Commit that file.")
    if "public_keys" in written:
        say(
            "The private key is in .ruleproof/signing-keys, which git leaves out. Keep a copy somewhere safe."
        )
    if written and workspace.root.is_relative_to(workspace.site):
        say("Ruleproof's own files are inside the site's folder. Tell your site generator to leave them out.")


@app.command("new-key")
def new_key(context: typer.Context) -> None:
    """Make a key for signing contracts. It is used once this machine's old key is out of public_keys."""
    from tasks.publish.site_settings import add_key

    say(f"Added {add_key(workspace_of(context))} to [publish] public_keys. Commit ruleproof.toml.")
    say("Its private half is the last line of .ruleproof/signing-keys.")


def _report(plan: "Adoption") -> dict[str, Any]:
    rules: dict[str, dict[str, Any]] = {}
    differences: Counter[str] = Counter()
    for name, row in ((name, row) for name, checked in plan.checked.items() for row in checked.rows):
        count = len(row.findings)
        if row.rule_id == EDITION:
            differences[name] = count
            continue
        about = row.model_dump(include={"rule_id", "name", "risk"})
        own = rules.setdefault(row.rule_id, about | {"pages": 0, "findings": 0, "unchecked": 0})
        own["pages"] += bool(count)
        own["findings"] += count
        own["unchecked"] += row.status == "unknown"
    return {
        "pages": len(plan.pages),
        "adopted": [name for name in plan.orders if name not in plan.documents],
        "changed": [name for name in plan.orders if name in plan.documents],
        "gone": [version.order.name for version in plan.gone],
        "pairs": [
            {"original": tie.of, "edition": name, "differences": differences[name]}
            for name, tie in plan.editions.items()
        ],
        "rules": sorted(rules.values(), key=lambda one: (one["risk"], one["findings"]), reverse=True),
        "left": [{"path": path, "reason": why} for path, why in plan.left.items()],
    }


def _print(plan: "Adoption", report: dict[str, Any]) -> None:
    say(f"Pages: {report['pages']:,}. New: {len(report['adopted']):,}. Changed: {len(report['changed']):,}.")
    if report["gone"]:
        say(f"Removed or renamed, so no longer live: {some_of(report['gone'], _SHOWN)}.")
    backlog = [one for one in report["rules"] if one["pages"]]
    rows = ([one[key] for key in ("rule_id", "name", "risk", "pages", "findings")] for one in backlog)
    print_table(("Rule", "Name", "Risk", "Pages", "Findings"), rows, "In the pages that nobody has approved")
    if unchecked := [one["rule_id"] for one in report["rules"] if one["unchecked"]]:
        say(f"Rules that code alone could not check in full: {some_of(unchecked, _SHOWN)}.")
    for language, count in Counter(tie.language for tie in plan.editions.values()).items():
        say(
            f"Editions in {NAMES[language]}: {count:,}. If those are the originals, add --original {language}."
        )
    differing = sorted(
        (one for one in report["pairs"] if one["differences"]), key=lambda one: -one["differences"]
    )
    if differing:
        names = [f"{one['edition']} ({one['differences']})" for one in differing]
        say(f"Editions that differ from their originals: {len(names):,}. {some_of(names, _SHOWN // 2)}")
    for why in dict.fromkeys(plan.left.values()):
        say(
            f"Left as it is: {some_of([path for path in plan.left if plan.left[path] == why], _SHOWN)}. {why}"
        )
    if differing or backlog:
        say(
            "`ruleproof recheck --no-review` lists each finding, and `ruleproof run --name NAME` corrects a page."
        )
