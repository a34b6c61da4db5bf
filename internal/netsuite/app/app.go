// Package app declares NetSuite to the rest of nsx.
package app

import (
	"slices"

	"nsx/internal/apps"
	"nsx/internal/audit/report"
	"nsx/internal/install"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/ops"
	"nsx/internal/netsuite/tool"
)

// Declaration is all that nsx knows of NetSuite.
func Declaration() apps.App {
	return apps.App{
		Guard:       netsuite.App{},
		ToolOpening: tool.Prefix,
		Settings:    netsuite.Settings(),
		Operations:  ops.All(),
		Recipes:     new(ops.Recipes()),
		Plugin: install.App{
			FailClosed: failClosedPattern,
			Probes: []install.Probe{{
				Check: "bad query", Cause: "rownum-with-aggregate", Connector: "netsuite", Tool: tool.SuiteQL,
				Input: `{"sqlQuery":"SELECT type, COUNT(*) FROM transaction WHERE ROWNUM <= 10 GROUP BY type"}`,
			}, {
				Check: "write", Cause: "read_only", Connector: "netsuite", Tool: tool.CreateRecord,
				Input: `{"recordType":"customer","data":"{}"}`, FailsClosed: true,
			}},
			// Oracle's skill loads for the same questions, and teaches a use of ROWNUM that nsx denies.
			ConflictingSkills: []string{"netsuite-ai-connector-instructions"},
		},
		Examine:        examineAccount,
		ExamineAccount: ops.ExamineAccount,
		Audit:          report.Words{System: "NetSuite", Verbs: map[string]string{tool.CreateRecord: "Create", tool.UpdateRecord: "Update"}},
	}
}

// failClosedPattern matches every tool of a NetSuite server but the known reads and the gateway's own.
func failClosedPattern(ownTools []string) string {
	// A tool follows the server's name, or an aggregator's prefix after that.
	const separator = "[" + tool.Separators + "]"
	const beforeTool = ".+__(?:.*" + separator + ")?"
	// An account's own tool may end like a standard one: ns_post_ns_getRecord.
	const notTheAccounts = "(?!.+__" + tool.Prefix + ".*" + separator + "ns)"
	harmless := notTheAccounts + beforeTool + install.OneOf(slices.Concat(tool.Reads(), ownTools)...) + "$"
	return "(?!" + harmless + ")" + install.OneOf(
		".+__"+tool.Prefix,
		beforeTool+install.OneOf(tool.Writes()...)+"$",
		".*"+install.AnySpelling("netsuite")+".*(?:__|"+separator+tool.Prefix+")",
	)
}
