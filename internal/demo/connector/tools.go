package connector

import (
	"context"

	"nsx/internal/demo/company"
	"nsx/internal/demo/report"
	"nsx/internal/netsuite/tool"
)

// Tool is one of the connector's tools.
type Tool struct {
	Name        string
	Description string
	Input       Schema

	run handler
	// overREST is set where the tool passes on the REST service's HTTP errors.
	overREST bool
}

type handler func(ctx context.Context, c *Connector, arguments []byte) (payload any, err error)

// Schema is the JSON Schema of a tool's arguments, or of one of them.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

type arguments = map[string]Schema

func takes(all arguments, required ...string) Schema {
	return Schema{Type: "object", Properties: all, Required: required}
}

func text(description string) Schema   { return Schema{Type: "string", Description: description} }
func number(description string) Schema { return Schema{Type: "number", Description: description} }

// Tools lists the connector's tools.
func Tools() []Tool {
	recordType := text("The record type's REST name, such as invoice or vendorbill.")
	recordID, data := text("The internal id."), text("The fields, as a JSON object inside a string.")
	reportArguments := arguments{
		"reportId": number("An id from " + tool.ListReports + "."), "dateFrom": text("YYYY-MM-DD."), "dateTo": text("YYYY-MM-DD."),
		"subsidiaryId": number("An id from " + tool.Subsidiaries + "."), "range": text("Columns by month or quarter."),
		"book": number("An accounting book."), "book2": number("A book to compare with."),
		"accountingContext": number("An accounting context."), "nexusId": number("A tax nexus."),
		"taxCashBasisMode": text("T, F or NEXUS."), "periodEndTransactionReportMode": {Type: "boolean"},
	}
	tools := []Tool{
		{tool.SuiteQL, "Run a SuiteQL query.", takes(arguments{
			"sqlQuery": text("One SELECT statement."), "description": text("What the query is for."), "pageSize": number("Rows in a page."),
		}, "sqlQuery"), decoded((*Connector).suiteQL), false},
		{tool.SuiteQLMetadata, "List the SuiteQL tables, or the fields of one.", takes(arguments{"recordType": text("A table.")}),
			decoded((*Connector).tableMetadata), true},
		{tool.RecordTypeMetadata, "List the record types, or the fields of one.", takes(arguments{"recordType": recordType}),
			decoded((*Connector).recordMetadata), true},
		{tool.ListSavedSearches, "List the saved searches.", takes(arguments{"query": text("Part of a title.")}),
			decoded((*Connector).listSearches), false},
		{tool.SavedSearch, "Run a saved search.", takes(arguments{
			"searchId": text("An id from " + tool.ListSavedSearches + "."), "type": text("The search's type, which some need."),
			"range_start": number("The first row, from 0."), "range_end": number("The row after the last."),
		}, "searchId"), decoded((*Connector).runSearch), false},
		{tool.ListReports, "List the reports.", takes(nil), listing(func(c *company.Company) any { return report.List(c) }), false},
		{tool.Report, "Run a report.", takes(reportArguments, "reportId", "dateTo"), decoded((*Connector).runReport), false},
		{tool.Subsidiaries, "List the subsidiaries and consolidated views.", takes(nil), listing(subsidiaries), false},
		{tool.Books, "List the accounting books.", takes(nil), listing(books), false},
		{tool.Contexts, "List the accounting contexts.", takes(nil), listing(func(*company.Company) any { return []choice{} }), false},
		{tool.Nexuses, "List the tax nexuses.", takes(nil), listing(nexuses), false},
		{tool.GetRecord, "Read a record.", takes(arguments{
			"recordType": recordType, "recordId": recordID, "fields": text("Field names, between commas."),
		}, "recordType", "recordId"), decoded((*Connector).getRecord), true},
		{tool.CreateRecord, "Create a record.", takes(arguments{"recordType": recordType, "data": data}, "recordType", "data"),
			decoded((*Connector).createRecord), true},
		{tool.UpdateRecord, "Change a record.", takes(arguments{"recordType": recordType, "recordId": recordID, "data": data}, "recordType", "recordId", "data"),
			decoded((*Connector).updateRecord), true},
		{tool.TransformRecord, "Make a record from another: an invoice or a bill from its order, or a payment from an invoice or a bill.", takes(arguments{
			"sourceRecordType": recordType, "sourceRecordId": recordID, "targetRecordType": recordType, "data": data,
		}, "sourceRecordType", "sourceRecordId", "targetRecordType"), decoded((*Connector).transformRecord), true},
		{tool.TransformMetadata, "List which record types can be made from which.", takes(arguments{"sourceRecordTypeFilter": recordType}),
			decoded((*Connector).transformMetadata), true},
		{tool.ExecuteAction, "Carry out an action on a record, such as approving it.", takes(arguments{
			"recordType": recordType, "recordId": recordID, "actionId": text("An id from " + tool.ActionMetadata + "."),
			"actionParameters": text("The action's parameters, as a JSON object inside a string."),
		}, "recordType", "recordId", "actionId"), decoded((*Connector).executeAction), true},
		{tool.ActionMetadata, "List a record type's actions.", takes(arguments{"recordType": recordType}, "recordType"),
			decoded((*Connector).actionMetadata), true},
		{tool.SessionInfo, "Name the account, its environment and its features.", takes(nil), sessionInfo, false},
		{tool.SelectorApp, "Open a record picker in the chat.", takes(arguments{"recordType": recordType}, "recordType"), noPicker, false},
		{tool.ReportFiltersApp, "Open a report's filters in the chat.", takes(reportArguments), noPicker, false},
		{tool.PromptLibraryApp, "Open the prompt library in the chat.", takes(arguments{"filter": text("Words to look for.")}), noPicker, false},
	}
	for _, name := range []string{
		tool.SearchFiles, tool.GetFile, tool.FolderByPath, tool.IDFromPath, tool.PathFromID, tool.FileCabinetApp,
		tool.GetFileApp, tool.UploadFile, tool.UploadFileApp, tool.AttachFile, tool.DetachFile,
	} {
		tools = append(tools, Tool{Name: name, Description: "Work with the file cabinet, which the sample company lacks.", Input: takes(nil), run: noFiles, overREST: false})
	}
	return tools
}
