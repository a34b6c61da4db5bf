package guard

// OwnTools lists the tools that the gateway adds to a server. No app claims them.
func OwnTools() []string {
	return []string{"nsx_ledger", "nsx_lookup", "nsx_results", "nsx_sql", "nsx_export", "nsx_preview"}
}
