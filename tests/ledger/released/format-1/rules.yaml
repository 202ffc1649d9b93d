rules:
- check:
  - forbid:
    - guaranteed
    - 稳赚不赔
  id: COM-01
  risk: L3
  source: rules/house.md#Rule COM-01
- id: TON-01
  risk: L2
  source: rules/house.md#Rule TON-01
  task_types:
  - letter
- check:
  - replace:
      utilize: use
  id: TER-01
  source: rules/house.md#Rule TER-01
