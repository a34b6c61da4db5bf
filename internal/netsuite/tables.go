package netsuite

import (
	"context"
	"fmt"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/model"
	"nsx/internal/netsuite/tool"
	"nsx/internal/suiteql"
)

// Tables returns, for policies, the tables of a query or the type of a record.
// What a report or a saved search reads is not in its call.
func (App) Tables(_ context.Context, request *guard.Request) ([]string, error) {
	args, err := request.Args()
	if err != nil {
		return nil, err
	}
	switch request.Tool {
	case tool.SuiteQL:
		return queryTables(args.Text("sqlQuery"))
	case tool.GetRecord, tool.CreateRecord, tool.UpdateRecord, tool.ExecuteAction:
		return recordTables(args, "recordType")
	case tool.TransformRecord:
		return recordTables(args, "sourceRecordType", "targetRecordType")
	}
	return nil, nil
}

// recordTables returns the record types in the named arguments, and transaction if one of them is a kind of it.
func recordTables(args guard.Args, names ...string) (tables []string, err error) {
	for _, name := range names {
		recordType := strings.ToLower(strings.TrimSpace(args.Text(name)))
		if recordType == "" {
			return nil, fmt.Errorf("the call names no %s", name)
		}
		tables = append(tables, recordType)
	}
	for _, recordType := range tables {
		if _, isTransaction := model.FindType(recordType); isTransaction {
			return append(tables, "transaction"), nil
		}
	}
	return tables, nil
}

func queryTables(text string) ([]string, error) {
	query, err := suiteql.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the query could not be parsed: %w", err)
	}
	return suiteql.Resolve(query).Tables(), nil
}
