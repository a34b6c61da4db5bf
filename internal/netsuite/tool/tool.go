// Package tool names the standard tools of the NetSuite AI Connector.
package tool

import "slices"

// Prefix opens the name of every standard tool.
const Prefix = "ns_"

// The tools, as the connector spells them.
const (
	SuiteQL            = "ns_runCustomSuiteQL"
	SuiteQLMetadata    = "ns_getSuiteQLMetadata"
	RecordTypeMetadata = "ns_getRecordTypeMetadata"
	ListSavedSearches  = "ns_listSavedSearches"
	SavedSearch        = "ns_runSavedSearch"
	ListReports        = "ns_listAllReports"
	Report             = "ns_runReport"
	Subsidiaries       = "ns_getSubsidiaries"
	Books              = "ns_getAccountingBooks"
	Contexts           = "ns_getAccountingContexts"
	Nexuses            = "ns_getNexusIds"
	SessionInfo        = "ns_getSessionInfo"
	GetRecord          = "ns_getRecord"
	CreateRecord       = "ns_createRecord"
	UpdateRecord       = "ns_updateRecord"
	SelectorApp        = "ns_selector_app"
	ReportFiltersApp   = "ns_report_filters_app"
	PromptLibraryApp   = "ns_prompt_library_app"
)

// Reads lists the tools that are known to change nothing.
func Reads() []string {
	return []string{
		SuiteQL, SuiteQLMetadata, RecordTypeMetadata, ListSavedSearches, SavedSearch, ListReports, Report,
		Subsidiaries, Books, Contexts, Nexuses, SessionInfo, GetRecord, SelectorApp, ReportFiltersApp, PromptLibraryApp,
	}
}

// IsRead reports whether name is exactly that of a known read.
func IsRead(name string) bool { return slices.Contains(Reads(), name) }

// IsWrite reports whether name is that of a standard tool that writes.
func IsWrite(name string) bool { return name == CreateRecord || name == UpdateRecord }
