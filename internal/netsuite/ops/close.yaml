# The month-end close. To change it, copy it: nsx recipe show close > our-close.yaml
title: Month-end close

parameters:
  period:           # the last closed one, unless given
  subsidiary:       # the whole group, unless given
  budget:           # which budget, if there are rivals
  threshold: 10000  # smaller movements are not listed
  statements: []    # bank statements, each as ACCOUNT=FILE or ACCOUNT@SUBSIDIARY=FILE

steps:
  scope: {run: ledger, view: scope, period: $period, subsidiary: $subsidiary}
  companies: {run: ledger, view: companies, period: $period, subsidiary: $subsidiary}

  # From here on the steps need none of each other, so they share their reads.
  own_income: {run: ledger, each: $companies, view: performance, compare: budget, budget: $budget, period: $period, subsidiary: $each.id}
  income: {run: ledger, view: performance, compare: budget, budget: $budget, period: $period, subsidiary: $subsidiary}
  trend: {run: ledger, view: income-statement, by: month, period: $scope.year_to_date, subsidiary: $subsidiary}
  movements: {run: ledger, view: movements, above: $threshold, period: $period, subsidiary: $subsidiary}
  balances: {run: ledger, view: balance-sheet, compare: $scope.compare, period: $period, subsidiary: $subsidiary}
  trial_balance: {run: ledger, view: trial-balance, period: $period, subsidiary: $subsidiary}
  receivables: {run: ledger, view: receivables, by: customer, period: $scope.period, subsidiary: $subsidiary}
  payables: {run: ledger, view: payables, by: vendor, period: $scope.period, subsidiary: $subsidiary}

  intercompany: {run: ledger, view: intercompany, period: $period, subsidiary: $subsidiary}
  unapproved: {run: ledger, view: unapproved, period: $period, subsidiary: $subsidiary}
  misdated: {run: ledger, view: misdated, period: $period, subsidiary: $subsidiary}
  duplicates: {run: ledger, view: duplicates, period: $period, subsidiary: $subsidiary}
  wrong_sign: {run: ledger, view: wrong-sign, period: $period, subsidiary: $subsidiary}
  missing_costs: {run: ledger, view: missing-costs, period: $period, subsidiary: $subsidiary}

  bank:
    run: reconcile
    each: $statements
    statement: $each.value
    account: $each.name
    subsidiary: [$each.at, $subsidiary]
    period: $scope.period
  unmatched:
    run: reconcile
    part: unmatched
    each: $statements
    statement: $each.value
    account: $each.name
    subsidiary: [$each.at, $subsidiary]
    period: $scope.period

figures:
  Revenue: $income[Total revenue]
  Gross profit: $income[Gross profit]
  Net income: $income[Net income]
  Total assets: $balances[Total assets]
  Receivables: $receivables.amount
  Payables: $payables.amount

checks:
  Statements tie to NetSuite's reports:
    tied: [$income, $own_income, $balances, $trial_balance]
  The trial balance is zero:
    equal:
      - $trial_balance.debit[Total]
      - $trial_balance.credit[Total]
  Agings tie to their control accounts:
    tied: [$receivables, $payables]
    against: control account
  Bank statements reconcile: {tied: $bank}
  Intercompany balances agree: {empty: $intercompany}
  Nothing waits for approval: {empty: $unapproved}
  No document is dated in another period: {empty: $misdated}
  No bill looks like a duplicate: {empty: $duplicates}
  No balance has the wrong sign: {empty: $wrong_sign}
  No recurring cost is missing: {empty: $missing_costs}

sheets:
  Income statement: {show: $income, chart: variance}
  Trend: {show: $trend, chart: trend}
  Movements: {show: $movements, chart: variance}
  $each.name: $own_income
  Balance sheet: $balances
  Trial balance: $trial_balance
  Receivables: $receivables
  Payables: $payables
  Bank $each.name $each.at: $bank
  Unmatched $each.name $each.at: {show: $unmatched, optional: true}
  Intercompany: {show: $intercompany, optional: true}
  Waiting for approval: {show: $unapproved, optional: true}
  Dated in another period: {show: $misdated, optional: true}
  Possible duplicates: {show: $duplicates, optional: true}
  Wrong sign: {show: $wrong_sign, optional: true}
  Missing costs: {show: $missing_costs, optional: true}
