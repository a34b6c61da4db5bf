- description: a listed tool passes, in any letter case
  input:
    nsx: {tool: API-get-self, settings: &settings {tools: [notion-search, api-get-self]}}
  output: {expectedResult: allow}

- description: a new tool is denied
  input:
    nsx: {tool: notion-delete-pages, settings: *settings}
  output:
    expectedResult: deny
    expectedReason: '"notion-delete-pages" is not among the tools allowed on this server'

- description: a name that only ends like a listed one is denied
  input:
    nsx: {tool: purge-notion-search, settings: *settings}
  output: {expectedResult: deny}

- description: a call without a name is denied
  input: {}
  output: {expectedResult: deny}
