// Package ops has the operations that know no app: those on saved results,
// files, the audit log, policies and settings. Each file declares its own.
package ops

import (
	"nsx/internal/apps"
	"nsx/internal/op"
)

var declared = op.Set{Groups: []op.Group{
	{Name: "results", Summary: "Work on saved results without asking for them again"},
	{Name: "audit", Summary: "Read, check and export the audit log"},
	{Name: "policy", Summary: "Run Rego policies on the calls and results of any server"},
	{Name: "config", Summary: "Show and change settings"},
}}

// All returns the package's operations. The set is for those that report on every app.
func All(set *apps.Set) op.Set {
	return declared.And(op.Set{Operations: []op.Operation{doctorOperation(set), auditReportOperation(set), verifyOperation(set), refreshOperation(set)}})
}

var resultsTool = &op.Tool{
	Name: "nsx_results", Selector: "action",
	Description: "Work on saved results (r_…) without querying again. Sums are exact, or refused with the reason. Never call a partial total complete.",
	Hints: map[string]string{
		"key": "NAME or LEFT=RIGHT; so too value, amount, date, reference, party", "all": "unchanged rows too",
		"where": "amount >= 100, memo contains rent, currency in (USD, EUR)", "sort": "-amount is largest first",
		"file": "in the user's folder", "text": "or its content", "flags": "if nsx names any", "opposite": "signs", "days": "most apart", "days_after": "left later",
		"label": "new column for the source id", "by": "a date may be trandate:month", "once": "per document", "several": "many rows to one",
	},
}

// Why an operation has no tool.
const (
	takesPath = "a tool's caller may not name this machine's files"
	forAdmins = "it is for whoever runs nsx, and not for the agent that nsx guards"
)
