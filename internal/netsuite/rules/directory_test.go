package rules_test

import (
	"fmt"
	"sync"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/model"
)

type record map[string]string

func (r record) Value(column string) (string, bool) {
	value, known := r[column]
	return value, known
}

func id(number int) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(number)
}

func checkbox(is bool) string { return map[bool]string{true: "T", false: "F"}[is] }

// sampleLists are the default sample company's, with the two budget categories that [account] claims.
var sampleLists = sync.OnceValue(func() map[string][]model.Record {
	c := company.Generate(company.Seed)
	lists := map[string][]model.Record{
		model.Books:      {record{"id": "1", "isprimary": "T"}, record{"id": "2", "isprimary": "F", model.Title: "Tax"}},
		model.Categories: {record{"id": "1"}, record{"id": "2"}},
	}
	add := func(list string, r record) { lists[list] = append(lists[list], r) }
	for _, a := range c.Accounts {
		fullName := a.Name
		if a.Parent != 0 {
			fullName = company.Find(c.Accounts, a.Parent).Name + " : " + a.Name
		}
		add(model.Accounts, record{"id": id(a.ID), "acctnumber": a.Number, "accttype": a.Type, "parent": id(a.Parent),
			"fullname": fullName, "issummary": checkbox(a.Summary), model.Title: a.DisplayName()})
	}
	for _, p := range c.Periods {
		add(model.Periods, record{"id": id(p.ID), "periodname": p.Name, model.Title: p.Name, "isposting": checkbox(p.Span == company.Month),
			"startdate": p.Start.Format(time.DateOnly), "enddate": p.End.Format(time.DateOnly)})
	}
	for _, currency := range c.Currencies {
		add(model.Currencies, record{"id": id(currency.ID), model.CurrencyName: currency.Name, model.Title: currency.Name})
	}
	for _, s := range c.Subsidiaries {
		add(model.Subsidiaries, record{"id": id(s.ID), "name": s.Name, model.Title: s.Name, model.CurrencyName: company.Find(c.Currencies, s.Currency).Name})
	}
	return lists
})

func (account) Records(list string) []model.Record { return sampleLists()[list] }
