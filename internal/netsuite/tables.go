package netsuite

import (
	"context"
	"errors"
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
	case tool.GetRecord, tool.CreateRecord, tool.UpdateRecord:
		recordType := strings.ToLower(strings.TrimSpace(args.Text("recordType")))
		if recordType == "" {
			return nil, errors.New("the call names no recordType")
		}
		if _, isTransaction := model.FindType(recordType); isTransaction {
			return []string{recordType, "transaction"}, nil
		}
		return []string{recordType}, nil
	}
	return nil, nil
}

func queryTables(text string) ([]string, error) {
	query, err := suiteql.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the query could not be parsed: %w", err)
	}
	return suiteql.Resolve(query).Tables(), nil
}
