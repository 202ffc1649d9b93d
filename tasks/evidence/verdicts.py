"""Turning verdicts on claims into the CLAIMS row, where each claim stands beside its passage."""

from collections.abc import Mapping

from rule_pool.ledger.events.evidence import ClaimVerdict
from rule_pool.library.claims import Claim
from rule_pool.library.source import Source
from rule_pool.records import Evidence, Observation, Status
from rule_pool.rules.observations import observation
from rule_pool.rules.rule import Rule
from rule_pool.text.shorten import clipped
from tasks.evidence.citations import Citations

_QUOTED = 400


def summarise(
    rule: Rule, claims: Citations, verdicts: Mapping[Claim, ClaimVerdict], total: int
) -> Observation:
    """A violated row holds only the claims at fault, as comments."""
    found: dict[Status, list[Evidence]] = {"violated": [], "unknown": [], "applied": []}
    statements = {claim.text for claim in claims.all}
    for claim, verdict in verdicts.items():
        if verdict.status != "no_claim":
            status, note = weigh(claim, verdict, claims.sources, verdict.contradicts in statements)
            found[status].append(claims.evidence(claim, note))
    unconfirmed = [claims.evidence(c, "Marked unconfirmed.") for c in claims.all if c.grade == "unconfirmed"]
    counts = {
        "{} do not stand": len(found["violated"]),
        "{} could not be checked": len(found["unknown"]),
        "{} supported": len(found["applied"]),
        "{} with a source that disagrees": sum(bool(verdict.rival) for verdict in verdicts.values()),
        "{} that state no fact": sum(verdict.status == "no_claim" for verdict in verdicts.values()),
    }
    tally = ", ".join(what.format(count) for what, count in counts.items() if count)
    note = f"Judged {len(verdicts)} of {total} statements: {tally or 'nothing to check'}."
    if unconfirmed:
        note += f" Another {len(unconfirmed)} marked unconfirmed."
    if claims.problems:  # one of them may supersede or contradict what is cited
        note += f" Library files with a problem: {len(claims.problems)}; see `ruleproof library sync`."
    if found["violated"]:
        unchecked = ", ".join(f"“{clipped(one.quote, 80)}”" for one in found["unknown"])
        return observation(
            rule, "violated", note, found["violated"], unchecked and f"Not checked: {unchecked}."
        )
    if found["unknown"]:
        return observation(rule, "unknown", note, found["unknown"])
    if shown := [*found["applied"], *unconfirmed]:
        return observation(rule, "applied", note, shown)
    note = f"No claim among the {len(verdicts)} of {total} statements judged." if total else ""
    return observation(rule, "not_applicable", note)


def weigh(
    claim: Claim, verdict: ClaimVerdict, sources: Mapping[str, Source], opposed: bool
) -> tuple[Status, str]:
    if verdict.status == "unknown":
        return "unknown", f"Not checked: {verdict.reason.rstrip('.')}."
    stands = verdict.status == "supported" and not opposed
    notes = [f"{verdict.status.capitalize()}."]
    if verdict.status != "supported":
        notes.append(verdict.reason)
    if verdict.quote:
        notes.append(f"{verdict.source} says: “{clipped(verdict.quote, _QUOTED)}”")
    if not claim.sources and verdict.status == "unsupported":
        notes.append("Cite a source, or leave it out.")
    if opposed:
        notes.append(f"It contradicts the text's own “{clipped(verdict.contradicts, _QUOTED)}”")
    lead = lead_over_rival(verdict, sources)
    # A finding goes to the writer, who must not be drawn into a conflict that nothing settles.
    if lead is not None and (stands or lead < 0):
        notes.append(f"But {verdict.rival} says: “{clipped(verdict.rival_quote, _QUOTED)}”")
        if lead:
            notes.append(f"{verdict.source if lead > 0 else 'That'} has the higher authority.")
        stands &= lead >= 0 or verdict.rival in claim.sources
    return "applied" if stands else "violated", " ".join(filter(None, notes))


def lead_over_rival(verdict: ClaimVerdict, sources: Mapping[str, Source]) -> int | None:
    """By how much the claim's source has the higher authority, if another says otherwise."""
    if verdict.rival not in sources or verdict.rival_quote == verdict.quote:
        return None
    own = sources[verdict.source].about.authority if verdict.source in sources else 0
    return own - sources[verdict.rival].about.authority
