- description: listing users is denied
  input:
    nsx: {tool: notion-get-users, settings: &settings {groups: [it]}}
    payload: {args: {}}
  output: {expectedResult: deny, expectedReason: the directory of users is fenced off}

- description: so is the local server's look-up
  input:
    nsx: {tool: API-get-user, settings: *settings}
    payload: {args: {user_id: 7c1d}}
  output: {expectedResult: deny}

- description: callers may look themselves up
  input:
    nsx: {tool: notion_get_users, settings: *settings}
    payload: {args: {user_id: self}}
  output: {expectedResult: allow}

- description: but not beside a search
  input:
    nsx: {tool: notion-get-users, settings: *settings}
    payload: {args: {user_id: self, query: a}}
  output: {expectedResult: deny}

- description: and not on a tool that may ignore the argument
  input:
    nsx: {tool: API-get-users, settings: *settings}
    payload: {args: {user_id: self}}
  output: {expectedResult: deny}

- description: a member of an exempt group passes
  input:
    nsx: {tool: notion-get-users, settings: *settings}
    subject: {claims: {groups: [IT]}}
  output: {expectedResult: allow}

- description: other tools pass
  input:
    nsx: {tool: notion-search, settings: *settings}
  output: {expectedResult: allow}

- description: a search for users is denied
  input:
    nsx: {tool: notion-search, settings: *settings}
    payload: {args: {query: ann, query_type: user}}
  output: {expectedResult: deny}

- description: a search for pages about users passes
  input:
    nsx: {tool: notion-search, settings: *settings}
    payload: {args: {query: user, query_type: internal}}
  output: {expectedResult: allow}
