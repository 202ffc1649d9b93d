"""Knowledge requests: saying what the job needs and nobody has written down, rather than guessing."""

from gates.binding import domains_of
from rule_pool.ledger.events.jobs import KnowledgeRequested, KnowledgeSettled
from tasks.workbench import Workbench


def request_knowledge(bench: Workbench) -> None:
    job, covered = bench.job, domains_of(bench.workspace)
    for domain in job.order.domains:
        if domain not in covered and domain not in job.asked_for:
            wanted = f"Rules in rules.yaml with `domain: {domain}`."
            event = KnowledgeRequested(domain=domain, questions=(job.order.brief,), wanted=wanted)
            bench.ledger.append(event, job=job.id, key=f"knowledge/{job.id}/{domain}", now=bench.now)
    job.catch_up(bench.ledger)


def close_filled_requests(bench: Workbench) -> None:
    for domain in bench.job.gaps.keys() & domains_of(bench.workspace):
        event = KnowledgeSettled(domain=domain, outcome="filled")
        bench.ledger.append(event, job=bench.job.id, key=f"filled/{bench.job.id}/{domain}", now=bench.now)
    bench.job.catch_up(bench.ledger)
