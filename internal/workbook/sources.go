package workbook

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/results"
	"nsx/internal/sheet"
)

// sourcesPage lets someone else trace each sheet back to the calls that fetched its rows.
func sourcesPage(book Book) sheet.Page {
	page := sheet.Page{Name: sourcesTab, Widths: []float64{11, 34, 17, 9, 22, 90}}
	addTitle(&page, sourcesTab, results.Caption{Entity: book.Caption.Entity, Period: book.Caption.Period, State: book.Caption.State})
	page.Add(sheet.Plain)
	header := texts("Result", "Sheet or subject", "Read (UTC)", "Rows", "Made from", "Request")
	header[3].IsRight, header[4].Indent = true, 1
	page.Header = page.Add(sheet.Header, header...)
	tabs := map[string]string{}
	for _, s := range book.Sheets {
		tabs[s.Result.ID] = cmp.Or(tabs[s.Result.ID], s.Name)
	}
	for _, source := range book.Sources {
		read := sheet.Cell{Format: "yyyy-mm-dd hh:mm"}
		if !source.Time.IsZero() {
			read.Value = source.Time.UTC()
		}
		from := strings.Join(source.Sources, ", ")
		if scope := source.Scope; source.Tool != "" {
			from = joined(" ", scope.Connector, scope.AccountID, scope.ShownEnvironment())
		}
		page.Add(sheet.Ruled,
			sheet.Cell{Value: source.ID},
			sheet.Cell{Value: cmp.Or(tabs[source.ID], source.Title), Link: tabs[source.ID]},
			read,
			sheet.Cell{Value: float64(source.Rows), Format: sheet.WholeFormat, IsRight: true},
			sheet.Cell{Value: from, Indent: 1},
			sheet.Cell{Value: requestOf(source)})
	}
	return page
}

func requestOf(source results.Result) string {
	if source.Tool == "" {
		return source.Command
	}
	var arguments struct {
		Query string `json:"sqlQuery"`
	}
	if err := json.Unmarshal(source.Arguments, &arguments); err == nil && arguments.Query != "" {
		return source.Tool + ": " + arguments.Query
	}
	spaced := source.Arguments.Clone()
	_ = spaced.Format(jsontext.SpaceAfterComma(true), jsontext.SpaceAfterColon(true)) // if this fails, they are shown without spaces
	return source.Tool + ": " + string(spaced)
}
