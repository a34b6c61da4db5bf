title: revenue
parameters:
  period: 2026-10
  subsidiary: ""
steps:
  activity:
    run: ledger
    view: activity
    period: $period
    accounts: [revenue]
    subsidiary: $subsidiary
sheets:
  Activity: $activity
