"""Turning verdicts on claims into the CLAIMS row, where each claim stands beside its passage."""

from collections.abc import Mapping, Sequence

from rule_pool.ledger.events.evidence import ClaimVerdict
from rule_pool.library.claims import Claim
from rule_pool.library.source import Source
from rule_pool.records import Evidence, Status
from rule_pool.text.shorten import clipped
from tasks.evidence.form import Claims

_QUOTED = 400


def summarise(
    claims: Claims, verdicts: Mapping[Claim, ClaimVerdict], total: int
) -> tuple[Status, str, Sequence[Evidence], str]:
    """Status, note, evidence and what is unchecked. A violated row holds only the claims at fault, as comments."""
    found: dict[Status, list[Evidence]] = {"violated": [], "unknown": [], "applied": []}
    statements = {claim.text for claim in claims.all}
    for claim, verdict in verdicts.items():
        if verdict.status != "no_claim":
            status, note = weigh(claim, verdict, claims.sources, verdict.contradicts in statements)
            found[status].append(claims.evidence(claim, note))
    unconfirmed = [claims.evidence(c, "Marked unconfirmed.") for c in claims.all if c.grade == "unconfirmed"]
    counts = {
        "do not stand": len(found["violated"]),
        "could not be checked": len(found["unknown"]),
        "supported": len(found["applied"]),
        "with a source that disagrees": sum(bool(verdict.rival) for verdict in verdicts.values()),
        "that state no fact": sum(verdict.status == "no_claim" for verdict in verdicts.values()),
    }
    tally = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    note = f"Judged {len(verdicts)} of {total} statements: {tally or 'nothing to check'}."
    if unconfirmed:
        note += f" Another {len(unconfirmed)} marked unconfirmed."
    if claims.problems:  # one of them may supersede or contradict what is cited
        note += f" Library files with a problem: {len(claims.problems)}; see `ruleproof library sync`."
    if found["violated"]:
        unchecked = ", ".join(f"“{clipped(one.quote, 80)}”" for one in found["unknown"])
        return "violated", note, found["violated"], f"Not checked: {unchecked}." if unchecked else ""
    if found["unknown"]:
        return "unknown", note, found["unknown"], ""
    if shown := [*found["applied"], *unconfirmed]:
        return "applied", note, shown, ""
    note = f"No claim among the {len(verdicts)} of {total} statements judged." if total else ""
    return "not_applicable", note, (), ""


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
        notes.append(f"{verdict.source} says: {_quoted(verdict.quote)}")
    if not claim.sources and verdict.status == "unsupported":
        notes.append("Cite a source, mark it [unconfirmed], or leave it out.")
    if opposed:
        notes.append(f"It contradicts the text's own {_quoted(verdict.contradicts)}")
    if verdict.rival and verdict.rival_quote != verdict.quote:
        own, other = (
            sources[id].about.authority if id in sources else 0 for id in (verdict.source, verdict.rival)
        )
        notes.append(f"But {verdict.rival} says: {_quoted(verdict.rival_quote)}")
        if own > other:
            notes.append(f"{verdict.source} has the higher authority.")
        elif verdict.rival == verdict.source or verdict.rival not in claim.sources:
            stands = False
            notes.append(
                "That has the higher authority." if other > own else "Nothing settles it: give both."
            )
    return "applied" if stands else "violated", " ".join(filter(None, notes))


def _quoted(words: str) -> str:
    return f"“{clipped(words, _QUOTED)}”"
