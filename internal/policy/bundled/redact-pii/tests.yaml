- description: the listed kinds are redacted
  input:
    nsx: &nsx {settings: {kinds: [email, card], groups: [hr]}}
  output: {expectedResult: allow}
  transform: {redact_kinds: [email, card]}

- description: a member of an exempt group, in any letter case, sees everything
  input: {nsx: *nsx, subject: {claims: {groups: [Sales, HR]}}}
  output: {expectedResult: allow}
  transformApplied: false

- description: another group is not exempt
  input: {nsx: *nsx, subject: {claims: {groups: [hr-interns]}}}
  output: {expectedResult: allow}
  transformApplied: true

- description: a groups claim that is not a list grants nothing
  input: {nsx: *nsx, subject: {claims: {groups: hr}}}
  output: {expectedResult: allow}
  transformApplied: true
