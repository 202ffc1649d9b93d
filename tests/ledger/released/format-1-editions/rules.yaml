rules:
- check:
  - forbid:
    - guaranteed
  id: HYPE
  risk: L3
  source: rules/house.md#Rule HYPE
- id: CALM
  language: en
  risk: L2
  source: rules/house.md#Rule CALM
