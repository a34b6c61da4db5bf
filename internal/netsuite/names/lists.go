package names

import (
	"nsx/internal/netsuite/catalog"
)

// list is the catalog's records of one kind. It has no section if the catalog does not keep that kind.
type list struct {
	catalog.List
	records []Record
	byID    map[string]Record
	// byName is made when it is first needed.
	byName map[string][]Record
	// partial is set if the records were found on postings, so that there may be others.
	partial bool
}

func (k Kind) section() catalog.Section {
	return map[Kind]catalog.Section{
		Account: catalog.Accounts, Subsidiary: catalog.Subsidiaries, Period: catalog.Periods, Currency: catalog.Currencies,
		Department: catalog.Departments, Class: catalog.Classes, Location: catalog.Locations,
	}[k]
}

func (d *Directory) load(section catalog.Section) catalog.List {
	loaded, err := d.cache.Load(d.ctx, section)
	d.note(err)
	loaded.Section = section
	return loaded
}

func (d *Directory) list(kind Kind) *list {
	if d.lists[kind] != nil {
		return d.lists[kind]
	}
	l := &list{byID: map[string]Record{}}
	if section := kind.section(); section != "" {
		l.List = d.load(section)
		d.note(d.fill(l))
	}
	for _, record := range l.records {
		l.byID[record.ID] = record
	}
	d.lists[kind] = l
	return l
}

func (d *Directory) fill(l *list) error {
	switch l.Section {
	case catalog.Accounts:
		for _, entry := range l.Entries() {
			a := catalog.AccountOf(entry)
			l.records = append(l.records, Record{ID: a.ID, Code: a.Number, Name: a.Name, Summary: a.Summary, Inactive: a.Inactive})
		}
	case catalog.Subsidiaries:
		subsidiaries, err := d.cache.Subsidiaries(d.ctx)
		for _, s := range subsidiaries {
			l.records = append(l.records, Record{ID: s.ID, Name: s.Name, Currency: s.Currency, CurrencyID: s.CurrencyID, Inactive: s.Inactive})
		}
		return err
	case catalog.Periods:
		calendar, err := d.cache.Calendar(d.ctx)
		for _, period := range calendar.Periods {
			l.records = append(l.records, Record{ID: period.ID, Name: period.Name})
		}
		l.partial = calendar.Inferred()
		return err
	case catalog.Currencies:
		currencies, err := d.cache.Currencies(d.ctx)
		for _, currency := range currencies {
			l.records = append(l.records, Record{ID: currency.ID, Code: currency.Code, Name: currency.Name})
		}
		return err
	default:
		for _, entry := range l.Entries() {
			segment := catalog.SegmentOf(entry)
			l.records = append(l.records, Record{ID: segment.ID, Name: segment.FullName, Inactive: segment.Inactive})
		}
	}
	return nil
}

func (l *list) called(name string) []Record {
	if l.byName == nil {
		l.byName = map[string][]Record{}
		for _, record := range l.records {
			for _, spelling := range record.spellings() {
				l.byName[spelling] = append(l.byName[spelling], record)
			}
		}
	}
	return l.byName[fold(name)]
}
