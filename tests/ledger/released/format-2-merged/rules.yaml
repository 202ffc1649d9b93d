rules:
- check:
  - forbid:
    - guaranteed
  id: HYPE
  risk: L3
  source: rules/house.md#Rule HYPE
