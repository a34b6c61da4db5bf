package catalog

import (
	"context"
	"strings"
	"time"

	"nsx/internal/netsuite/model"
)

// Directory is the cache as a [model.Directory]. It reads a list when it is first
// asked for. One that cannot be read counts as not known.
type Directory struct {
	ctx   context.Context
	cache Cache
	lists map[string][]model.Record
}

// Directory returns the cache's records for the length of one check.
func (c Cache) Directory(ctx context.Context) *Directory {
	return &Directory{ctx: ctx, cache: c, lists: map[string][]model.Record{}}
}

// Records returns all of a list, or nil if it is not cached.
func (d *Directory) Records(list string) []model.Record {
	records, read := d.lists[list]
	if !read {
		records, _ = d.read(list) // unreadable counts as not cached
		d.lists[list] = records
	}
	return records
}

func (d *Directory) read(list string) ([]model.Record, error) {
	switch list {
	case model.Accounts:
		return recordsOf[accountRecord](d, Accounts)
	case model.Departments:
		return recordsOf[segmentRecord](d, Departments)
	case model.Classes:
		return recordsOf[segmentRecord](d, Classes)
	case model.Locations:
		return recordsOf[segmentRecord](d, Locations)
	case model.Currencies:
		return recordsOf[currencyRecord](d, Currencies)
	case model.UsedTypes:
		return recordsOf[segmentRecord](d, Approvals)
	case model.Periods:
		return d.periods()
	case model.Subsidiaries:
		return d.subsidiaries()
	case model.Books:
		return d.books()
	case model.Categories:
		return d.categories()
	}
	return nil, nil
}

// entryRecord is a record that reads its columns straight from an entry, since a chart can have thousands.
type entryRecord interface {
	accountRecord | segmentRecord | currencyRecord
	model.Record
}

func recordsOf[R entryRecord](d *Directory, section Section) (records []model.Record, err error) {
	list, err := d.cache.Load(d.ctx, section)
	for _, entry := range list.Entries() {
		records = append(records, R(entry))
	}
	return records, err
}

func checkbox(is bool) string {
	if is {
		return "T"
	}
	return "F"
}

type (
	accountRecord  Entry
	segmentRecord  Entry
	currencyRecord Entry
)

func (a accountRecord) Value(column string) (string, bool) {
	switch entry := Entry(a); column {
	case "accttype":
		return a.Type, true
	case "fullname":
		return entry.attribute("full_name"), true
	case "acctnumber", "generalrate", "sspecacct":
		// The role may not have been able to read the column.
		return entry.attribute(column), entry.attribute(column) != "" || entry.says(Summary)
	case model.Title:
		return strings.TrimSpace(entry.attribute("acctnumber") + " " + a.Name), true
	case "name":
		return "", false
	}
	return segmentRecord(a).Value(column)
}

func (s segmentRecord) Value(column string) (string, bool) {
	switch entry := Entry(s); column {
	case "id":
		return s.ID, true
	case "name", model.Title:
		return s.Name, true
	case "parent":
		return entry.attribute(column), entry.attribute(column) != "" || entry.says(Inactive)
	case string(Inactive), string(Summary), string(Eliminate):
		return checkbox(entry.Is(Flag(column))), entry.says(Flag(column))
	}
	value := Entry(s).attribute(column)
	return value, value != ""
}

func (c currencyRecord) Value(column string) (string, bool) {
	if column == model.CurrencyName || column == model.Display {
		return c.Name, true
	}
	return segmentRecord(c).Value(column)
}

// columns is a record of a short list. A column that is absent is not known.
type columns map[string]string

func (c columns) Value(column string) (string, bool) {
	value, known := c[column]
	return value, known
}

func (c columns) withKnown(column, value string) columns {
	if value != "" {
		c[column] = value
	}
	return c
}

type periodRecord Period

func (p *periodRecord) Value(column string) (string, bool) {
	switch column {
	case "id":
		return p.ID, true
	case "periodname", model.Title, model.Display:
		return p.Name, true
	case "startdate":
		return p.From.Format(time.DateOnly), true
	case "enddate":
		return p.To.Format(time.DateOnly), true
	case "isposting":
		return checkbox(Period(*p).Posting()), true
	case "isyear":
		return checkbox(p.Span == Year), true
	case "isquarter":
		return checkbox(p.Span == Quarter), true
	case "isadjust":
		return checkbox(p.Span == Adjustment), true
	case "parent":
		if Period(*p).Posting() {
			return p.Quarter, p.Span == Month && p.Quarter != ""
		}
		return p.Year, p.Span == Quarter && p.Year != ""
	}
	return "", false
}

// periods gives none where they were only found on postings, as that list lacks some.
func (d *Directory) periods() (records []model.Record, err error) {
	calendar, err := d.cache.Calendar(d.ctx)
	for i := 0; i < len(calendar.Periods) && !calendar.Inferred(); i++ {
		records = append(records, (*periodRecord)(&calendar.Periods[i]))
	}
	return records, err
}

func (d *Directory) subsidiaries() (records []model.Record, err error) {
	tree, err := d.cache.Subsidiaries(d.ctx)
	for _, s := range tree {
		if s.Kind == Consolidated {
			continue
		}
		record := columns{"id": s.ID, model.Title: LastLevel(s.Name), "name": LastLevel(s.Name)}
		if s.KindBasis == Known {
			record["iselimination"] = checkbox(s.Kind == Elimination)
		}
		if s.CurrencyID != "" {
			record["currency"], record["parent"] = s.CurrencyID, s.Parent
		}
		records = append(records, record.withKnown(model.CurrencyName, s.Currency))
	}
	return records, err
}

func (d *Directory) books() (records []model.Record, err error) {
	books, err := d.cache.Books(d.ctx)
	for _, book := range books {
		records = append(records, columns{"id": book.ID, "name": book.Name, model.Title: book.Name, model.Display: book.Name,
			"isprimary": checkbox(book.Primary), "isadjustmentonly": checkbox(book.AdjustmentOnly)})
	}
	return records, err
}

// categories gives a global one the currency of the root subsidiary.
func (d *Directory) categories() (records []model.Record, err error) {
	categories, err := d.cache.BudgetCategories(d.ctx)
	for _, category := range categories {
		record := columns{"id": category.ID, "name": category.Name, model.Title: category.Name, model.Display: category.Name}
		for _, subsidiary := range d.Records(model.Subsidiaries) {
			if parent, known := subsidiary.Value("parent"); known && parent == "" && category.Scope == GlobalBudget {
				record.withKnown(model.CurrencyName, model.ValueOf(subsidiary, model.CurrencyName))
			}
		}
		records = append(records, record)
	}
	return records, err
}
