package names

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/tool"
)

const why = "To show names in the prompt"

// Reads returns the calls that would name the records that have no name yet.
func (d *Directory) Reads(refs []Ref) []guard.Next {
	unnamed := map[Kind][]string{}
	var lists []guard.Next
	asked := map[Kind]bool{}
	for _, ref := range refs {
		_, named := d.Find(ref)
		if !named {
			unnamed[ref.Kind] = append(unnamed[ref.Kind], ref.ID)
		}
		if list := d.list(ref.Kind); !asked[ref.Kind] && list.isWorthFetching(ref.ID) {
			asked[ref.Kind] = true
			lists = append(lists, d.fetch(list.Section)...)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(unnamed)) {
		lists = append(lists, Queries(kind, unnamed[kind])...)
	}
	return lists
}

// CurrencyReads returns the calls that would tell the subsidiaries' base currencies, if they are due.
func (d *Directory) CurrencyReads() []guard.Next {
	if d.load(catalog.BaseCurrencies).Fresh() {
		return nil
	}
	return d.fetch(catalog.BaseCurrencies)
}

// isWorthFetching reports whether a list is due, or lacks an id that may be newer than it.
func (l *list) isWorthFetching(id string) bool {
	const justRead = 5 * time.Minute
	_, listed := l.byID[id]
	return l.Section != "" && (!l.Fresh() || !listed && id != "" && time.Since(l.Fetched) > justRead)
}

// Fetch returns the call that reads a kind's list again, unless the role may not.
func (d *Directory) Fetch(kind Kind) []guard.Next { return d.fetch(d.list(kind).Section) }

func (d *Directory) fetch(section catalog.Section) []guard.Next {
	standing, err := d.cache.Standing(d.ctx, catalog.Key{Section: section})
	d.note(err)
	if standing.Call.Tool == "" {
		return nil
	}
	return []guard.Next{{Step: guard.Refresh, Call: standing.Call, Why: why}}
}

// Rereads returns the calls that give the documents' amounts as they are now.
func Rereads(refs []Ref) []guard.Next {
	var ids []string
	for _, ref := range refs {
		if ref.Kind == Document {
			ids = append(ids, ref.ID)
		}
	}
	return Queries(Document, ids)
}

// RecordReads reads the parties that still have no name one at a time, for a role that cannot query them.
func (d *Directory) RecordReads(refs []Ref) []guard.Next {
	var reads []guard.Next
	for _, ref := range refs {
		if _, named := d.Find(ref); !named && IsID(ref.ID) && slices.Contains([]Kind{Vendor, Customer, Employee}, ref.Kind) {
			reads = append(reads, ReadRecord(string(ref.Kind), ref.ID))
		}
	}
	return reads
}

// ReadRecord returns the call that reads one record whole.
func ReadRecord(recordType, id string) guard.Next {
	args := guard.Args{}.WithText("recordType", recordType).WithText("recordId", id)
	return guard.Next{Step: guard.LookUp, Call: guard.Call{Tool: tool.GetRecord}.With(args), Why: why}
}

// Queries returns the calls that read the names of some records, if a query can.
func Queries(kind Kind, ids []string) []guard.Next {
	var columns string
	switch kind {
	case Entity:
		return append(Queries(Vendor, ids), Queries(Customer, ids)...)
	case Vendor, Customer:
		columns = "entityid, companyname, BUILTIN.DF(currency) AS currency_name"
	case Item:
		columns = "itemid, displayname"
	case Document:
		columns = "tranid, BUILTIN.DF(entity) AS party, BUILTIN.DF(currency) AS currency_name, foreigntotal, foreignamountunpaid"
	default:
		return nil
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !IsID(id) })
	var calls []guard.Next
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), mostRows) {
		query := fmt.Sprintf("SELECT id, %s FROM %s WHERE id IN (%s) ORDER BY id", columns, kind, strings.Join(batch, ", "))
		args := guard.Args{}.WithText("sqlQuery", query).WithInt("pageSize", mostRows).WithInt("pageIndex", 0)
		calls = append(calls, guard.Next{Step: guard.LookUp, Call: guard.Call{Tool: tool.SuiteQL}.With(args), Why: why})
	}
	return calls
}
