rules:
  - id: CS-01
    source: rules/policy.md#no-guarantees
    domain: sales  # masked in renewals, but no mask silences a red line
    overridable: false
    check:
      - forbid: [we guarantee, we promise]
  - id: CS-02
    source: rules/policy.md#no-discounts-in-letters
    domain: pricing
    risk: L2
    priority: highest
    check:
      - forbid: [discount]
  - id: CS-03
    source: rules/policy.md#name-the-next-plan
    domain: sales
    check:
      - require_pattern: (?i)upgrade
  - id: EXP-01
    source: rules/practice.md#offer-two-years
    line: individual
    domain: renewals
    record: {hits: 17, trials: 20}
    conflicts_with: [EXP-02]
    check:
      - require_pattern: (?i)two-year
  - id: EXP-02
    source: rules/practice.md#keep-to-one-year
    line: individual
    domain: renewals
    record: {hits: 7, trials: 10}
    check:
      - forbid: [two-year]
  - id: EXP-03
    source: rules/practice.md#open-with-a-discount
    line: individual
    domain: pricing
    record: {hits: 4, trials: 4}
    conflicts_with: [CS-02]
    check:
      - require_pattern: (?i)discount
  - id: EXP-04
    source: rules/practice.md#ask-for-a-call
    line: individual
    domain: renewals
    record: {hits: 41, trials: 45, as_of: 2024-03-01}
    check:
      - require_pattern: (?i)\bcall\b
