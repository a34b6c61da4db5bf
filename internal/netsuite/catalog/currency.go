package catalog

import "context"

// Currency is one of the account's currencies.
type Currency struct {
	ID string
	// Name is free text, such as "British pound". Code is its ISO code, or "".
	Name, Code string
}

// Currencies returns the cached currencies.
func (c Cache) Currencies(ctx context.Context) ([]Currency, error) {
	list, err := c.Load(ctx, Currencies)
	var currencies []Currency
	for _, entry := range list.Entries() {
		currencies = append(currencies, Currency{ID: entry.ID, Name: entry.Name, Code: entry.attribute("symbol")})
	}
	return currencies, err
}

// SoleCurrency returns the base currency of an account without subsidiaries, or "".
func (c Cache) SoleCurrency(ctx context.Context) (string, error) {
	for _, section := range []Section{BaseCurrencies, Currencies} {
		list, err := c.Load(ctx, section)
		if err != nil {
			return "", err
		}
		if list.Count == 1 {
			return list.Entries()[0].Name, nil
		}
	}
	return "", nil
}

func parseCurrencies(rows []row) ([]Entry, error) {
	var entries []Entry
	for _, row := range rows {
		entries = append(entries, row.entry(row["name"].Str, nil, "symbol"))
	}
	return entries, nil
}
