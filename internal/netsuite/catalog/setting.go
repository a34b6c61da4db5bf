package catalog

import "nsx/internal/config"

// TTLOverrides replaces the days for which some sections stay fresh.
var TTLOverrides = config.Key[map[string]int]{
	Name: "ttl_overrides", Meaning: "Days until a cache section is stale, such as searches=2",
	Kind: config.Pairs[int]{Example: "searches=2", Value: config.Number{Most: 36500}},
}
