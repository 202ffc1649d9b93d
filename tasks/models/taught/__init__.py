"""The taught judge: an entailment model in this process, fitted to each rule's golden cases."""
