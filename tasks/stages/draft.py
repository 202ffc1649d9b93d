"""Draft: research, write under the rules, repair once, self-check. A supplied draft is taken as it is."""

from gates.decision.pool import in_force, opposites
from rule_pool.records import Comment
from rule_pool.rules.selection import BUILT_IN, CLAIMS
from rule_pool.system.errors import InputError
from tasks.editions.translating import translate
from tasks.evidence.job import research_brief
from tasks.evidence.knowledge import request_knowledge
from tasks.revise.mending import request_for_changes
from tasks.revise.writing import written
from tasks.stages.gate import commit_gate
from tasks.stages.ranking import rank_rules
from tasks.stages.workbench import Workbench


def draft(bench: Workbench) -> None:
    revision = bench.job.revision
    comments: list[Comment] = []
    request_knowledge(bench.workspace, bench.job, bench.writer, bench.now)
    if not revision:
        revision = bench.store(_write(bench), "writer")
        repair = True
    else:
        revision = bench.footnoted(revision)
        repair = bool(bench.job.instruction and not bench.job.instruction.revision)
    bench.detect(revision, "draft")
    if repair:
        asked = [*request_for_changes(bench.job), *bench.comments(revision, bench.rows(revision, "draft"))]
        revision, comments = bench.mend(revision, asked)
        bench.detect(revision, "draft")
    bench.self_check(revision, "draft", "review")
    commit_gate(bench, "draft", revision, comments)


def _write(bench: Workbench) -> str:
    if not (writer := bench.writer):
        raise InputError("No writer is set.", hint="Name one under [roles.default] in ruleproof.toml.")
    job, order = bench.job, bench.job.order
    if order.edition and (order.edition.earlier or not order.base):
        return translate(writer, job, in_force(bench.standings), bench.settings)
    if live := job.texts.get(order.base):
        return written(writer, job, "draft", writer.render("correct", live=live, **briefing(bench)), live)
    return written(writer, job, "draft", writer.render("draft", **briefing(bench)))


def briefing(bench: Workbench) -> dict[str, object]:
    """What the writer is told. Ranking decides only which L1 rules are explained in full."""
    job, limit = bench.job, bench.settings.pipeline.explained_rules
    rules = [rule for rule in in_force(bench.standings) if rule.source != BUILT_IN or rule.id == CLAIMS]
    minor = [rule for rule in rules if rule.risk == "L1"]
    if len(minor) > limit:
        minor = rank_rules(bench.workspace, minor, job.order.brief, job.submitted)
    mentioned = {rule.id for rule in minor[limit:]}
    material = ""
    if bench.writer and bench.workspace.has_library:
        material = research_brief(bench.workspace, job, bench.writer, bench.now)
    return {
        "brief": job.order.brief,
        "audience": job.order.audience,
        "explained": [rule for rule in rules if rule.id not in mentioned],
        "mentioned": minor[limit:],
        "warnings": {rule_id: entry.warnings for rule_id, entry in bench.standings.items()},
        "conflicts": [(a.rule.id, b.rule.id, a.rank == b.rank) for a, b in opposites(bench.standings)],
        "avoid": sorted(domain for domain, weight in bench.mask.items() if weight < 0),
        "gaps": sorted(job.gaps),
        "material": material,
    }
