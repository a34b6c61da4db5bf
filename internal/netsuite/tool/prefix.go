package tool

import "strings"

// Separators are what an aggregator puts between its name for a server and that server's tools.
const Separators = "-_.:/"

// AggregatorPrefix returns what stands before a standard tool in a name:
// "erp-" in "erp-ns_getRecord". Another server may have a tool such as
// "k8s_ns_list", so an unknown tool counts only behind a prefix that says NetSuite.
func AggregatorPrefix(name string) string {
	at := strings.LastIndex(name, Prefix)
	if at < 1 || strings.HasPrefix(name, Prefix) || !strings.ContainsAny(name[at-1:at], Separators) {
		return ""
	}
	prefix, rest := name[:at], name[at:]
	if IsRead(rest) || Changes(rest) || strings.Contains(strings.ToLower(prefix), "netsuite") {
		return prefix
	}
	return ""
}
