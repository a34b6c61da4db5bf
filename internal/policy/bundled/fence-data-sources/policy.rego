# Denies calls that name a listed Notion data source or NetSuite table.
package nsx.ingress.fence_data_sources

default allow := false

allow if count(reasons) == 0

exempt if lower(input.subject.claims.groups[_]) in input.nsx.settings.groups

reasons contains sprintf("the data source %s is fenced off", [source]) if {
	not exempt
	some source in input.nsx.settings.sources
	is_named(source)
}

reasons contains sprintf("some data is fenced off, and nsx cannot tell what this call reads: %s", [input.nsx.tables_error]) if {
	not exempt
	some source in input.nsx.settings.sources
	could_be_read(source)
}

is_named(source) if lower(input.nsx.tables[_]) == source

# An id counts in any argument of any tool: fetch, search and updates take one too.
is_named(source) if contains(named_text, notion_id(source))

named_text := bare(json.marshal([input.payload.args, object.get(input.nsx, "tables", [])]))

# A fence around Notion is no reason to deny SuiteQL that nsx cannot parse.
could_be_read(source) if not notion_id(source)

could_be_read(_) if not regex.match(`(^|[-_.:/])ns_`, input.nsx.tool)

# Notion writes an id with and without hyphens, and ends a link's path with it.
notion_id(source) := regex.find_all_string_submatch_n(`([0-9a-f]{32})(?:[^0-9a-f]|$)`, bare(source), 1)[0][1]

bare(text) := replace(lower(text), "-", "")
