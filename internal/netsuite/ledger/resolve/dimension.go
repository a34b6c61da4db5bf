package resolve

import (
	"slices"
	"strings"
)

// Dimension is something that figures can be grouped or filtered by.
type Dimension string

// The last four are of documents.
const (
	Month       Dimension = "month"
	Quarter     Dimension = "quarter"
	Year        Dimension = "year"
	Account     Dimension = "account"
	AccountType Dimension = "account type"
	Sub         Dimension = "subsidiary"
	Department  Dimension = "department"
	Class       Dimension = "class"
	Location    Dimension = "location"
	Customer    Dimension = "customer"
	Vendor      Dimension = "vendor"
	Item        Dimension = "item"
	Currency    Dimension = "currency"
	Document    Dimension = "document"
	Type        Dimension = "type"
	Status      Dimension = "status"
	Bucket      Dimension = "bucket"
)

// spelling is a dimension with its other words, which have | between them.
type spelling struct {
	dimension Dimension
	synonyms  string
}

// spellings may give one word to several dimensions. The view then decides, by which it allows.
func spellings() []spelling {
	return []spelling{
		{Month, "period|posting period|accounting period|monthly"},
		{Quarter, "qtr|quarterly|fiscal quarter"},
		{Year, "fy|fiscal year|yearly|annual"},
		{Account, "acct|gl account|account number"},
		{Type, "document type|transaction type"},
		{AccountType, "accttype|type"},
		{Sub, "sub|company|legal entity"},
		{Department, "dept|cost center|cost centre"},
		{Class, "classification"},
		{Location, "site"},
		{Customer, "client|debtor|entity|name|party"},
		{Vendor, "supplier|creditor|entity|name|party"},
		{Item, "product|sku"},
		{Currency, "ccy|transaction currency|document currency"},
		{Document, "invoice|bill|order|transaction|open item|detail"},
		{Status, "state"},
		{Bucket, "age|aging|ageing|aging bucket|ageing bucket|age bucket|days overdue"},
	}
}

func dimensionsNamed(words string) (found []Dimension) {
	typed := key(words)
	for _, s := range spellings() {
		names := append(strings.Split(s.synonyms, "|"), string(s.dimension))
		if slices.ContainsFunc(names, func(name string) bool { return isSameWord(key(name), typed) }) {
			found = append(found, s.dimension)
		}
	}
	return found
}

// dimensionNamed returns the one of the allowed dimensions that words name, for an argument. Without any, all are allowed.
func dimensionNamed(argument, words string, allowed []Dimension) (Dimension, error) {
	if len(allowed) == 0 {
		for _, s := range spellings() {
			allowed = append(allowed, s.dimension)
		}
	}
	found := filter(dimensionsNamed(words), func(d Dimension) bool { return slices.Contains(allowed, d) })
	switch {
	case len(found) == 1, len(found) > 1 && found[0] == Type:
		return found[0], nil
	case len(found) > 1:
		return "", ambiguous("word", words, Choice{Words: string(Customer)}, Choice{Words: string(Vendor)}, Choice{Words: string(Sub)})
	}
	var names []string
	for _, dimension := range allowed {
		names = append(names, string(dimension))
	}
	hint := "Anything else needs SuiteQL"
	if slices.Contains(dimensionsNamed(words), Bucket) {
		hint = "The views receivables and payables have what is overdue"
	}
	return "", refusef("%s cannot take %s here, only %s", argument, quote(words), strings.Join(names, ", ")).hinting(hint)
}

// By returns the dimensions that words name, each once.
func By(words []string, allowed ...Dimension) (dimensions []Dimension, err error) {
	if err := checkLength("grouping", words...); err != nil {
		return nil, err
	}
	for _, piece := range splitAt(strings.Join(words, ","), ",", ";", "+", " and ", " then ") {
		piece, _ = cutPrefix(piece, "by ", "per ")
		if isOneOf(piece, "none|total|nothing") {
			continue
		}
		dimension, err := dimensionNamed("by", piece, allowed)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(dimensions, dimension) {
			dimensions = append(dimensions, dimension)
		}
	}
	return dimensions, nil
}
