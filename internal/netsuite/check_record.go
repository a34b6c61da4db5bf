package netsuite

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
	"nsx/internal/netsuite/search"
	"nsx/internal/netsuite/tool"
	"nsx/internal/table"
)

func checkGetRecord(ctx context.Context, request *guard.Request, args guard.Args) (guard.Decision, error) {
	in := inspect(ctx, request, args)
	in.respell("recordType", "recordId", "fields")
	if in.require("recordType", "a string, such as vendorbill") && in.wantText("recordType") {
		in.recordType()
	}
	if in.require("recordId", "the internal id, as a string") && in.wantText("recordId") {
		if id := in.text("recordId"); strings.Trim(id, "-0123456789") != "" && !strings.HasPrefix(id, "eid:") {
			in.warn("record-id", "recordId %s does not look like an internal id. For a document number, look the id up with SuiteQL first.", cite(id))
		}
	}
	if in.given("fields") {
		in.knownFields(in.fieldList())
	}
	return in.decision()
}

func (in *inspection) recordType() {
	given := in.text("recordType")
	types := in.section(catalog.RecordTypes)
	if _, listed := types.Find(given); listed {
		return
	}
	if known, ok := model.FindType(given); ok && !strings.EqualFold(known.Record, given) {
		in.repairText("recordType", known.Record, "that is the type's code in SuiteQL, and records go by this name")
		return
	}
	if types.Cached() {
		in.warn("unknown-record-type", "%s is not among the cached record types%s. See %s.", cite(given), didYouMean(given, types), in.cache.HowToLookUp(types.Key))
	}
}

// fieldList repairs `fields` to the one spelling that returns them all, and returns the names.
func (in *inspection) fieldList() []string {
	text := in.args.Text("fields")
	var listed []string
	if json.Unmarshal(in.args["fields"], &listed) == nil {
		text = strings.Join(listed, ",")
	}
	names := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' })
	kept := names[:0]
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" {
			kept = append(kept, name)
		}
	}
	if len(kept) > 0 {
		in.repairText("fields", strings.Join(kept, ","), "NetSuite takes one string, and silently drops a name that follows a space")
	}
	return kept
}

// knownFields warns of names that NetSuite would leave out as if they were empty.
func (in *inspection) knownFields(names []string) {
	const mostWarnings = 5
	fields := in.load(catalog.RecordFields.Of(in.text("recordType")))
	var unknown []string
	for _, name := range names {
		field, _, _ := strings.Cut(name, ".")
		if _, listed := fields.Find(field); !listed && fields.Count > 0 && !strings.EqualFold(field, "id") && len(unknown) < mostWarnings {
			unknown = append(unknown, cite(name)+didYouMean(field, fields))
		}
	}
	if unknown != nil {
		in.warn("unknown-field", "The cached %s lack %s. NetSuite leaves a misspelt field out, just like an empty one.", fields.Noun(), strings.Join(unknown, ", "))
	}
}

// fieldsLeftOut doubts the fields that were asked for and did not come, unless the cache shows that they exist.
func fieldsLeftOut(ctx context.Context, request *guard.Request, args guard.Args, record *table.Table) []string {
	const listed = 5
	known, _ := catalog.For(request).Get(ctx, catalog.RecordFields.Of(args.Text("recordType"))) // unreadable counts as not cached
	came := map[string]bool{}
	for _, name := range record.Names() {
		field, _, _ := strings.Cut(name, ".")
		came[strings.ToLower(field)] = true
	}
	var absent []string
	for name := range strings.SplitSeq(args.Text("fields"), ",") {
		field, _, _ := strings.Cut(strings.TrimSpace(name), ".")
		if _, exists := known.Find(field); field != "" && !exists && !came[strings.ToLower(field)] {
			absent = append(absent, field)
		}
	}
	if absent == nil {
		return nil
	}
	return []string{fmt.Sprintf("The record came without %s. NetSuite leaves out a misspelt field just like an empty one, so check the name with %s.",
		table.List(absent, listed), tool.RecordTypeMetadata)}
}

func didYouMean(name string, list catalog.List) string {
	if nearest := search.Nearest(name, list.IDs()); nearest != "" {
		return fmt.Sprintf(" (did you mean %s?)", cite(nearest))
	}
	return ""
}
