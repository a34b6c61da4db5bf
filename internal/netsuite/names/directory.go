package names

import (
	"cmp"
	"context"
	"slices"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
)

// Directory answers for one call, and reads each list and name when it is first
// asked for. It must not be used inside a transaction of the store.
type Directory struct {
	ctx     context.Context
	request *guard.Request
	cache   catalog.Cache
	lists   map[Kind]*list
	read    map[Ref]Record
	err     error
}

// Open returns the directory of a request's scope.
func Open(ctx context.Context, request *guard.Request) *Directory {
	return &Directory{ctx: ctx, request: request, cache: catalog.For(request), lists: map[Kind]*list{}, read: map[Ref]Record{}}
}

// Err returns the first fault of the store. What could not be read counted as not known.
func (d *Directory) Err() error { return d.err }

func (d *Directory) note(err error) { d.err = cmp.Or(d.err, err) }

// Find returns what is known of a record, and reports whether that includes a name.
func (d *Directory) Find(ref Ref) (Record, bool) {
	if record, listed := d.list(ref.Kind).byID[ref.ID]; listed {
		return record, record.Title() != ""
	}
	record, met := d.read[ref]
	if !met {
		record = d.recall(ref)
		d.read[ref] = record
	}
	return record, record.Title() != "" || record.Party != ""
}

func (d *Directory) recall(ref Ref) Record {
	best := Record{ID: ref.ID}
	if !IsID(ref.ID) {
		return best
	}
	for _, kind := range ref.Kind.alike() {
		record, err := load(d.ctx, d.request, Ref{kind, ref.ID})
		d.note(err)
		if best.Title() == "" && record != (Record{ID: ref.ID}) {
			best = record
		}
	}
	if ref.Kind == Document && best.Party == "" {
		best.Party = d.recall(Ref{Entity, best.PartyID}).Title()
	}
	return best
}

// Listing says how far the catalog can vouch for the ids of a kind.
type Listing int

// Only a fresh list is sure enough to deny a write by.
const (
	Unlisted Listing = iota
	StaleList
	FreshList
)

// Listing returns the state of a kind's list. An empty one may only mean that the role sees none.
func (d *Directory) Listing(kind Kind) Listing {
	switch list := d.list(kind); {
	case len(list.records) == 0 || list.partial || !list.Cached():
		return Unlisted
	case list.Fresh():
		return FreshList
	}
	return StaleList
}

// Lists reports whether the catalog has a record.
func (d *Directory) Lists(ref Ref) bool {
	_, listed := d.list(ref.Kind).byID[ref.ID]
	return listed
}

// Called returns the catalog's record with a name or a number, if just one has it.
func (d *Directory) Called(kind Kind, name string) (Record, bool) {
	found := d.list(kind).called(name)
	if len(found) != 1 {
		return Record{}, false
	}
	return found[0], true
}

// Contradicts reports whether a name cannot be that of the record.
func (d *Directory) Contradicts(ref Ref, name string) bool {
	record, _ := d.Find(ref)
	switch {
	case record.Title() == "" || slices.Contains(record.spellings(), fold(name)):
		return false
	case len(d.list(ref.Kind).called(name)) > 0:
		return true
	case record.Name == "" && ref.Kind != Document, record.Code == "" && ref.Kind == Currency:
		return false // it may go by a name or a code that nsx has not read
	}
	return !record.Agrees(name)
}

// CurrencyLabel returns the code of a currency given by its id or its name, else its name, else "".
func (d *Directory) CurrencyLabel(id, name string) string {
	currency, found := d.Find(Ref{Currency, id})
	if !found {
		currency, _ = d.Called(Currency, name)
	}
	return cmp.Or(currency.Code, currency.Name, name)
}

// CurrencyOf returns the label of a document's currency, a party's primary one or a subsidiary's base one.
func (d *Directory) CurrencyOf(ref Ref) string {
	record, _ := d.Find(ref)
	return d.CurrencyLabel(record.CurrencyID, record.Currency)
}

// OnlyCurrency returns the label of the currency of an account that has just one, or "".
func (d *Directory) OnlyCurrency() string {
	if all := d.list(Currency).records; len(all) == 1 {
		return d.CurrencyLabel(all[0].ID, "")
	}
	return ""
}

// BaseCurrency returns the label of the base currency of an account without subsidiaries, or "".
func (d *Directory) BaseCurrency() string {
	name, err := d.cache.SoleCurrency(d.ctx)
	d.note(err)
	return d.CurrencyLabel("", name)
}
