package netsuite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/results"
	"nsx/internal/store"
)

// Changes implements [guard.Changer].
func (App) Changes(ctx context.Context, tables store.Tables, scope config.Scope) ([]results.Change, error) {
	latest, err := writes.LatestByKind(ctx, tables, scope)
	changes := make([]results.Change, len(latest))
	for i, write := range latest {
		changes[i] = results.Change{
			Time: write.Heard, Record: cmp.Or(write.RecordType, write.Tool),
			Reaches: func(result results.Result) bool { return reaches(write, result) },
		}
	}
	return changes, err
}

// reaches is false only where a write is sure to leave a result as it is.
func reaches(write writes.Latest, result results.Result) bool {
	args, _ := guard.Call{Input: result.Arguments}.Args() // unreadable arguments count as none
	record := strings.ToLower(write.RecordType)
	isFile := slices.Contains([]string{tool.UploadFile, tool.UploadFileApp, tool.AttachFile, tool.DetachFile}, write.Tool)
	isNewParty := write.Tool == tool.CreateRecord && slices.Contains([]string{"customer", "vendor", "contact"}, record) // it is in no posting yet
	switch strings.TrimPrefix(result.Tool, result.Scope.ToolPrefix) {
	case tool.SuiteQLMetadata, tool.RecordTypeMetadata, tool.ActionMetadata, tool.TransformMetadata, tool.ListReports, tool.ListSavedSearches, tool.SessionInfo:
		return false
	case tool.Report:
		return !isFile && !isNewParty
	case tool.SuiteQL:
		tables, err := queryTables(args.Text("sqlQuery"))
		return err != nil || slices.ContainsFunc(tables, func(name string) bool {
			name = strings.ToLower(name)
			if isFile {
				return strings.Contains(name, "file") || strings.Contains(name, "folder")
			}
			if isNewParty && strings.HasPrefix(name, "transaction") {
				return false
			}
			return record == "" || name == record || !isSetup(name)
		})
	}
	return true
}

// isSetup reports whether a table changes only when one of its own records is written.
func isSetup(table string) bool {
	return slices.Contains([]string{"subsidiary", "currency", "department", "classification", "location", "accountingbook", "accountingperiod", "accounttype"}, table)
}
