  - id: PRI-01
    source: expert/privacy.md#say-how-long-records-are-kept
    domain: privacy
    check:
      - replace: {delete them on request: delete them within 30 days of a request}
