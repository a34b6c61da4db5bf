package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/guard"
)

var errShape = &Rejection{Reason: "nsx cannot read it as that list"}

// payloadOf returns the one JSON value of a result.
func payloadOf(result guard.Result) (gjson.Result, error) {
	if result.Truncated {
		return gjson.Result{}, rejectf("the host cut it short")
	}
	if whole := strings.Join(result.Blocks, ""); gjson.Valid(whole) {
		return gjson.Parse(whole), nil
	}
	var values []gjson.Result
	for _, block := range result.Blocks {
		if gjson.Valid(block) {
			values = append(values, gjson.Parse(block))
		}
	}
	if len(values) != 1 {
		return gjson.Result{}, errShape
	}
	return values[0], nil
}

// parseAnswer reads the answer of a catalog tool. One unreadable item rejects
// all of it, because what a list lacks is grounds for a denial.
func parseAnswer(section Section, payload gjson.Result) ([]Entry, error) {
	const deepestSublist = 3
	switch section {
	case Session:
		return parseSession(payload)
	case Fields:
		return parseFields(payload, 0)
	case RecordFields:
		return parseFields(payload, deepestSublist)
	}
	items, err := itemsOf(payload)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	seen := map[string]bool{}
	for _, item := range items {
		entry := parseItem(section, item)
		if clean(entry.ID) == "" {
			return nil, errShape
		}
		if id := strings.ToLower(entry.ID); !seen[id] {
			seen[id] = true
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// itemsOf finds the list in a payload: the payload itself, or the only array in its envelope.
func itemsOf(payload gjson.Result) ([]gjson.Result, error) {
	if payload.IsArray() {
		return payload.Array(), nil
	}
	envelope := payload.Map()
	inner := cmp.Or(envelope["metadata"].Raw, envelope["items"].Raw, envelope["data"].Raw, onlyArray(envelope))
	if inner == "" {
		return nil, errShape
	}
	items, err := itemsOf(gjson.Parse(inner))
	if err == nil && (envelope["hasMore"].Bool() || envelope["hasNextPage"].Bool() || envelope["totalResults"].Int() > int64(len(items))) {
		return nil, rejectf("it is only a part of the list")
	}
	return items, err
}

func onlyArray(envelope map[string]gjson.Result) (raw string) {
	for name, value := range envelope {
		if !value.IsArray() || name == "links" {
			continue
		}
		if raw != "" {
			return ""
		}
		raw = value.Raw
	}
	return raw
}

func parseItem(section Section, item gjson.Result) Entry {
	keys := item.Map()
	if section == Tables || section == RecordTypes {
		return Entry{ID: cmp.Or(item.Str, keys["name"].Str, keys["id"].Str), Name: keys["title"].Str}
	}
	entry := Entry{
		ID:   scalar(keys["id"]),
		Name: cmp.Or(scalar(keys["title"]), scalar(keys["name"]), scalar(keys["description"])),
		Type: cmp.Or(keys["recordtype"].Str, keys["recordType"].Str),
	}
	if section != Reports {
		return entry
	}
	// NetSuite marks the words that an account may rename.
	entry.Name = strings.ReplaceAll(strings.ReplaceAll(entry.Name, "{#", ""), "#}", "")
	for _, flag := range []Flag{
		AsOf, HasSubsidiaryFilter, SupportsRange, SupportsNexus, SupportsCashBasis,
		SupportsPeriodEnd, SupportsConsolidation, SupportsContext, SupportsBook, SupportsBook2,
	} {
		if value, said := boolean(keys[string(flag)]); said {
			entry.set(flag, value)
		}
	}
	return entry
}

// parseFields reads a JSON schema. One without properties is normal, and gives no fields.
func parseFields(payload gjson.Result, depth int) ([]Entry, error) {
	metadata := payload.Get("metadata")
	if !metadata.Exists() && payload.Get("properties").IsObject() {
		metadata = payload
	}
	properties := metadata.Get("properties")
	if !metadata.IsObject() || metadata.Get("items").IsArray() || properties.Type != gjson.Null && !properties.IsObject() {
		return nil, errShape
	}
	return appendFields(nil, "", properties, depth), nil
}

// appendFields adds the fields of a schema, and as "item.rate" those of its
// sublists and subrecords, down to a depth.
func appendFields(entries []Entry, prefix string, properties gjson.Result, depth int) []Entry {
	properties.ForEach(func(name, field gjson.Result) bool {
		keys := field.Map()
		entries = append(entries, Entry{
			ID:     prefix + name.Str,
			Name:   keys["title"].Str,
			Type:   cmp.Or(keys["format"].Str, keys["type"].Str),
			Detail: keys["x-n:recordType"].Str,
		})
		if depth > 0 {
			entries = appendFields(entries, prefix+name.Str+".", innerFields(field), depth-1)
		}
		return true
	})
	return entries
}

// innerFields returns the properties of a sublist's lines or of a subrecord. A reference has none.
func innerFields(field gjson.Result) gjson.Result {
	if list := field.Get("properties.items"); list.Exists() {
		field = list
	}
	if line := field.Get("items"); line.Exists() {
		field = line
	}
	properties := field.Get("properties")
	for name := range properties.Map() {
		if !slices.Contains([]string{"id", "refName", "externalId", "links"}, name) {
			return properties
		}
	}
	return gjson.Result{}
}

// scalar returns a string or a number as text, and anything else as "".
func scalar(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.Str
}

func boolean(value gjson.Result) (truth, said bool) {
	switch value.String() {
	case "true", "T":
		return true, true
	case "false", "F":
		return false, true
	}
	return false, false
}
