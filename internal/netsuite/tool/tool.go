// Package tool names the standard tools of the NetSuite AI Connector.
package tool

import "slices"

// Prefix opens the name of every standard tool.
const Prefix = "ns_"

// The tools that read, as the connector spells them.
const (
	SuiteQL            = "ns_runCustomSuiteQL"
	SuiteQLMetadata    = "ns_getSuiteQLMetadata"
	RecordTypeMetadata = "ns_getRecordTypeMetadata"
	ActionMetadata     = "ns_getRecordActionMetadata"
	TransformMetadata  = "ns_getRecordTransformMetadata"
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
	SearchFiles        = "ns_searchFiles"
	GetFile            = "ns_getFile"
	FolderByPath       = "ns_getFolderByPath"
	IDFromPath         = "ns_getIdFromPath"
	PathFromID         = "ns_getPathFromId"
)

// The tools that show a widget in a chat, and change nothing.
const (
	SelectorApp      = "ns_selector_app"
	ReportFiltersApp = "ns_report_filters_app"
	PromptLibraryApp = "ns_prompt_library_app"
	FileCabinetApp   = "ns_fileCabinet_app"
	GetFileApp       = "ns_getFileApp"
)

// The tools that change records or files.
const (
	CreateRecord    = "ns_createRecord"
	UpdateRecord    = "ns_updateRecord"
	TransformRecord = "ns_transformRecord"
	ExecuteAction   = "ns_executeRecordAction"
	UploadFile      = "ns_uploadFile"
	UploadFileApp   = "ns_uploadFileApp"
	AttachFile      = "ns_attachFile"
	DetachFile      = "ns_detachFile"
)

// Reads lists the tools that are known to change nothing.
func Reads() []string {
	return []string{
		SuiteQL, SuiteQLMetadata, RecordTypeMetadata, ActionMetadata, TransformMetadata,
		ListSavedSearches, SavedSearch, ListReports, Report,
		Subsidiaries, Books, Contexts, Nexuses, SessionInfo, GetRecord,
		SearchFiles, GetFile, FolderByPath, IDFromPath, PathFromID,
		SelectorApp, ReportFiltersApp, PromptLibraryApp, FileCabinetApp, GetFileApp,
	}
}

// Writes lists the tools that are known to change a record or a file.
func Writes() []string {
	return []string{CreateRecord, UpdateRecord, TransformRecord, ExecuteAction, UploadFile, UploadFileApp, AttachFile, DetachFile}
}

// IsRead reports whether name is exactly that of a known read.
func IsRead(name string) bool { return slices.Contains(Reads(), name) }

// Changes reports whether name is exactly that of any tool in Writes.
func Changes(name string) bool { return slices.Contains(Writes(), name) }
