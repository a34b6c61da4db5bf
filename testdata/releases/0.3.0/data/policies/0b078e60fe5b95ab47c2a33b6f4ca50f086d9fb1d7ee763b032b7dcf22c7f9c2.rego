package wiki.ingress.drafts

default allow := false

allow if not input.payload.args.draft

reason := "Drafts stay private." if not allow
