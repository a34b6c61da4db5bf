package writes

import (
	"context"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// consultCatalog holds a record's fields and dates against what is cached of the account.
func (p *plan) consultCatalog(ctx context.Context, request *guard.Request) error {
	if p.data == nil {
		return nil
	}
	cache := catalog.For(request)
	fields, err := cache.Get(ctx, catalog.RecordFields.Of(p.recordType))
	if err != nil {
		return err
	}
	p.checkFields(fields.IDs())
	calendar, err := cache.Calendar(ctx)
	p.checkPeriod(calendar)
	return err
}

func (p *plan) checkFields(known []string) {
	if len(known) == 0 {
		return
	}
	// Every record takes an externalId, whether or not its metadata says so.
	exact, folded := map[string]bool{"externalId": true}, map[string]string{}
	for _, name := range known {
		exact[name], folded[strings.ToLower(name)] = true, name
	}
	var miscased, unknown []string
	for _, name := range p.data.names {
		switch right, found := folded[strings.ToLower(name)]; {
		case exact[name]:
			miscased = append(miscased, miscasedParts(name, p.data.get(name))...)
		case found:
			miscased = append(miscased, plain(name)+" must be "+plain(right))
		default:
			unknown = append(unknown, plain(name))
		}
	}
	if len(miscased) > 0 {
		p.refuse(deny("field-case", "field names are case-sensitive, and NetSuite may drop a misspelt one in silence: %s. Correct data, and preview that.", listed(miscased, ", ", mostListed)))
	}
	if len(unknown) > 0 {
		p.warn("unknown-field", "%s not in the cached metadata of %s, which NetSuite may drop in silence: %s.",
			table.Count(len(unknown), "unknown field"), p.recordType, listed(unknown, ", ", mostListed))
	}
}

// miscasedParts checks the keys that all references and sublists have. The cache holds no others below a field.
func miscasedParts(path string, field *node) (miscased []string) {
	for _, right := range [...]string{"id", "refName", "items"} {
		if key := field.spelling(right); key != "" && key != right {
			miscased = append(miscased, member(member("", path), key)+" must be "+right)
		}
	}
	return miscased
}

func (p *plan) checkPeriod(calendar catalog.Calendar) {
	age := ""
	if calendar.Stale {
		age = " when the periods were last read"
	}
	chosen := p.data.get("postingPeriod")
	for _, period := range calendar.Periods {
		if period.Closed && chosen != nil && (period.ID == chosen.id() || chosen.id() == "" && strings.EqualFold(period.Name, chosen.get("refName").word())) {
			p.warn("closed-period", "postingPeriod is %s, a closed period%s.", quote(period.Name, nameWidth), age)
			return
		}
	}
	written := p.data.get("tranDate")
	for _, order := range [...]table.DateOrder{table.MonthFirst, table.DayFirst} {
		spelled := spellDate(written.word(), order)
		day, err := time.Parse(time.DateOnly, spelled[:min(len(spelled), len(time.DateOnly))])
		if period, ok := calendar.MonthOf(day); err == nil && ok && period.Closed {
			verb := "falls"
			if _, sure := table.SpellDate(written.word(), ""); !sure {
				verb = "may fall"
			}
			p.warn("closed-period", "tranDate %s %s in %s, a closed period%s.", written.show(), verb, quote(period.Name, nameWidth), age)
			return
		}
	}
}
