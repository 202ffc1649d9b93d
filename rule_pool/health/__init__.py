"""Which rules work: outcomes, scores and flags, all recomputed from the ledger."""
