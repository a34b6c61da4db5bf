package writes

import "nsx/internal/config"

// Types limits the record types that may be written. An empty list allows every type.
var Types = config.Key[[]string]{
	Name: "write_types", Meaning: "Record types that may be written once writes are on", Follows: "read_only",
	Kind: config.List{WhenEmpty: "all"},
	Loosens: func(before, after []string) bool {
		return len(before) > 0 && (len(after) == 0 || config.Adds(before, after))
	},
}
