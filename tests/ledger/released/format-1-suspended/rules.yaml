rules:
- check:
  - forbid:
    - flawless
  id: A
  source: rules/house.md#Rule A
