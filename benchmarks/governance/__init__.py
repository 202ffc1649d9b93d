"""How many violations reach publication: with no rules, rules in the prompt, a self-check, or the pipeline."""
