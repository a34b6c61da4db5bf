- description: a fenced table is denied
  input:
    nsx:
      tool: ns_runCustomSuiteQL
      tables: [transaction, Employee]
      settings: &both
        sources: [employee, "collection://5b8e1c04-72aa-4f1d-9c33-e06d4a7b2f90"]
        groups: [hr]
    payload: &none {args: {}}
  output: {expectedResult: deny}

- description: a table whose name only begins like a fenced one passes
  input:
    nsx: {tool: ns_runCustomSuiteQL, tables: [employeetype], settings: *both}
    payload: {args: {sqlQuery: "SELECT employee FROM employeetype"}}
  output: {expectedResult: allow}

- description: a fenced data source in a query is denied
  input:
    nsx: {tool: notion-query-data-sources, tables: ["collection://5B8E1C04-72AA-4F1D-9C33-E06D4A7B2F90"], settings: *both}
    payload: *none
  output: {expectedResult: deny}

- description: so is its id without hyphens, in a tool that has no SQL
  input:
    nsx: {tool: notion-fetch, tables: [], settings: *both}
    payload: {args: {id: "https://notion.example/Pay-5b8e1c0472aa4f1d9c33e06d4a7b2f90"}}
  output: {expectedResult: deny}

- description: a fence given as a link goes by the id that ends its path
  input:
    nsx:
      tool: notion-fetch
      tables: []
      settings: {sources: ["https://notion.example/pay-added-5b8e1c0472aa4f1d9c33e06d4a7b2f90?v=19bc"]}
    payload: {args: {id: 5b8e1c04-72aa-4f1d-9c33-e06d4a7b2f90}}
  output: {expectedResult: deny}

- description: a member of an exempt group passes
  input:
    nsx: {tool: ns_runCustomSuiteQL, tables: [employee], settings: *both}
    payload: *none
    subject: {claims: {groups: [HR]}}
  output: {expectedResult: allow}

- description: SuiteQL whose tables are unknown is denied
  input:
    nsx: {tool: ns_runCustomSuiteQL, tables_error: it was not parsed, settings: *both}
    payload: *none
  output: {expectedResult: deny}

- description: unless only Notion is fenced
  input:
    nsx: {tool: ns_runCustomSuiteQL, tables_error: it was not parsed, settings: {sources: [5b8e1c0472aa4f1d9c33e06d4a7b2f90]}}
    payload: *none
  output: {expectedResult: allow}
