# A policy of ordinary size for the benchmarks: fourteen rules and nine
# expressions. It judges SQL by its words, which is no model to follow.
package bench.ingress.keywords

default allow := false

allow if not guarded

allow if {
	guarded
	count(reasons) == 0
}

allow if {
	some group in object.get(input, ["subject", "claims", "groups"], [])
	lower(group) in {"data-team", "auditors"}
}

guarded if {
	tool := replace(lower(input.resource.name), "_", "-")
	some ending in ["run-query", "run-report", "execute"]
	endswith(tool, ending)
}

arguments := object.get(input, ["payload", "args"], {})

given contains value if {
	is_object(arguments)
	some name, value in arguments
	lower(name) in {"sql", "text", "command"}
}

texts := [trim_space(value) | some value in given; is_string(value)]

readable if {
	is_object(arguments)
	every value in given {
		is_string(value)
		count(value) < 100000
	}
}

hazards := {
	"changes rows": `(?i)(?:^|[\s;(])(?:delete|insert|merge|update|upsert)\s`,
	"changes tables": `(?i)(?:^|[\s;(])(?:alter|create|drop|rename|truncate)\s+(?:table|view|index|schema)\b`,
	"changes rights": `(?i)(?:^|[\s;])(?:grant|revoke)\s[\s\S]{1,120}\s(?:to|from)\s`,
	"runs a procedure": `(?i)(?:^|[\s;])(?:call|exec|execute)\s+\w+`,
	"controls a transaction": `(?i)(?:^|;)\s*(?:begin|commit|rollback|savepoint)\b`,
	"holds two statements": `;\s*\S`,
	"waits": `(?i)\b(?:sleep|pg_sleep|waitfor)\b`,
	"reads the catalog": `(?i)\b(?:information_schema|pg_catalog|sqlite_master)\b`,
	"locks rows": `(?i)\bfor\s+(?:no\s+key\s+)?(?:update|share)\b`,
}

found contains hazard if {
	some text in texts
	some hazard, expression in hazards
	regex.match(expression, text)
}

reasons contains sprintf("The query %s. Send a plain SELECT, or ask the owner of the data.", [hazard]) if {
	guarded
	readable
	some hazard in found
}

reasons contains "The query cannot be read. Send it as one string of moderate length." if {
	guarded
	not readable
}

reasons contains "The call asks for too many rows. Ask for a thousand at most." if {
	guarded
	limit := object.get(arguments, "limit", 0)
	is_number(limit)
	limit > 1000
}

reason := concat("; ", sort(reasons)) if count(reasons) > 0
