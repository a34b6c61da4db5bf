package writes

import (
	"context"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/search"
	"nsx/internal/table"
)

// consultCatalog holds a record's fields against the cached metadata, and returns the cached periods.
func (p *plan) consultCatalog(ctx context.Context, request *guard.Request) (catalog.Calendar, error) {
	if p.data == nil {
		return catalog.Calendar{}, nil
	}
	cache := catalog.For(request)
	fields, err := cache.Get(ctx, catalog.RecordFields.Of(p.recordType))
	if err != nil {
		return catalog.Calendar{}, err
	}
	p.checkFields(fields.IDs())
	return cache.Calendar(ctx)
}

// fieldCheck compares the names in a write with those of the metadata.
type fieldCheck struct {
	// known has the names of each record, sublist or subrecord, by its path.
	known map[string][]string
	// seen keeps a name that every line repeats from being reported for each.
	seen              map[string]bool
	miscased, unknown []string
}

func (p *plan) checkFields(paths []string) {
	if len(paths) == 0 {
		return
	}
	check := fieldCheck{known: map[string][]string{}, seen: map[string]bool{}}
	for _, path := range paths {
		nameAt := strings.LastIndex(path, ".") + 1
		check.known[path[:nameAt]] = append(check.known[path[:nameAt]], path[nameAt:])
	}
	check.value("", p.data)
	if len(check.miscased) > 0 {
		p.refuse(deny("field-case", "field names are case-sensitive, and NetSuite may drop a misspelt one in silence: %s. Correct data, and preview that.", listed(check.miscased, ", ", mostListed)))
	}
	if len(check.unknown) > 0 {
		p.warn("unknown-field", "%s not in the cached metadata of %s, which NetSuite may drop in silence: %s.",
			table.Count(len(check.unknown), "unknown field"), p.recordType, listed(check.unknown, ", ", mostListed))
	}
}

// value checks the names in n, whose path is prefix: "" or "item.".
func (f *fieldCheck) value(prefix string, n *node) {
	if lines, isList := n.lines(); isList && prefix != "" {
		for _, line := range lines {
			f.value(prefix, line)
		}
		return
	}
	for _, name := range n.keys() {
		path := prefix + plain(name)
		if !f.seen[path] {
			f.seen[path] = true
			f.name(prefix, name)
		}
		if prefix == "" || f.known[prefix] != nil {
			f.value(path+".", n.get(name))
		}
	}
}

func (f *fieldCheck) name(prefix, name string) {
	// These keys exist whether or not the metadata says so.
	implied := []string{"externalId"}
	if prefix != "" {
		implied = []string{"id", "refName", "externalId", "links", "items", "line"}
	}
	path, known := prefix+plain(name), slices.Concat(f.known[prefix], implied)
	switch at := slices.IndexFunc(known, func(right string) bool { return strings.EqualFold(right, name) }); {
	case slices.Contains(known, name):
	case at >= 0:
		f.miscased = append(f.miscased, path+" must be "+plain(known[at]))
	case f.known[prefix] != nil:
		if len(f.unknown) < mostListed {
			if nearest := search.Nearest(name, known); nearest != "" {
				path += " (did you mean " + plain(nearest) + "?)"
			}
		}
		f.unknown = append(f.unknown, path)
	}
}

// checkSpelling goes by the record as it was read, for want of its metadata.
func (p *plan) checkSpelling() {
	var miscased []string
	for _, right := range p.before.keys() {
		if sent := p.data.spelling(right); sent != right {
			miscased = append(miscased, plain(sent)+" as "+plain(right))
		}
	}
	if miscased != nil {
		p.warn("field-case", "the record spells %s. NetSuite may drop a misspelt field in silence.", listed(miscased, ", ", mostListed))
	}
}
