# Denies the tools that give the names and emails of a workspace's users.
package nsx.ingress.fence_user_directory

default allow := false

allow if not reads_directory

allow if asks_for_self

allow if lower(input.subject.claims.groups[_]) in input.nsx.settings.groups

reason := "the directory of users is fenced off; ask the user for the person's id" if not allow

tool := replace(lower(input.nsx.tool), "_", "-")

reads_directory if strings.any_suffix_match(tool, ["get-users", "get-user"])

# The search tool looks people up too.
reads_directory if {
	endswith(tool, "search")
	some key, value in input.payload.args
	replace(lower(key), "_", "") == "querytype"
	contains(lower(json.marshal(value)), "user")
}

# Only where "self" is known to mean that: a tool that ignored the argument would list everyone.
asks_for_self if {
	endswith(tool, "notion-get-users")
	input.payload.args == {"user_id": "self"}
}
