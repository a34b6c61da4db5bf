package names

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
	"nsx/internal/suiteql"
)

// A larger answer is an export, not a search for the records of a write.
const (
	largestAnswer = 4 << 20
	mostRows      = 1000
	longestName   = 200
)

// Learn keeps the names in the answer to a record read or, while writes are on, to a query.
func Learn(ctx context.Context, request *guard.Request, result guard.Result) error {
	if result.Truncated || len(result.Blocks) != 1 || len(result.Blocks[0]) > largestAnswer {
		return nil
	}
	args, _ := request.Args() // unreadable arguments name nothing
	answer := gjson.Parse(result.Blocks[0])
	var seen sightings
	switch {
	case request.Tool == tool.GetRecord:
		seen.addRecord(strings.ToLower(args.Text("recordType")), strings.TrimSpace(args.Text("recordId")), answer)
	case request.Tool == tool.SuiteQL && !request.Settings.ReadOnly:
		seen.addRows(args.Text("sqlQuery"), answer)
	}
	if len(seen) == 0 {
		return nil
	}
	return save(ctx, request, seen)
}

type sightings []sighting

func (s *sightings) add(kind Kind, record Record) {
	if IsID(record.ID) && record != (Record{ID: record.ID}) {
		*s = append(*s, sighting{kind, record})
	}
}

// fields are one record's values by lower-case name. A reference has its id
// under the field's name, and its name under that with nameSuffix.
type fields map[string]string

const nameSuffix = ".name"

func (f fields) set(name string, value gjson.Result) {
	text := value.Str
	if value.Type == gjson.Number {
		text = value.Raw
	}
	if runes := []rune(text); len(runes) > longestName {
		text = string(runes[:longestName]) + "…"
	}
	f[strings.ToLower(name)] = strings.TrimSpace(text)
}

func (f fields) record(kind Kind) Record {
	record := Record{ID: f["id"], Currency: f["currency"+nameSuffix], CurrencyID: f["currency"]}
	switch kind {
	case Document:
		record.Code = cmp.Or(f["tranid"], f["transactionnumber"])
		record.Party, record.PartyID = f["entity"+nameSuffix], f["entity"]
		record.Total = f["foreigntotal"]
		if record.Total != "" {
			record.TotalAt = time.Now()
		}
		record.Open = f["foreignamountunpaid"]
		if record.Open != "" {
			record.OpenAt = time.Now()
		}
	case Item:
		record.Code, record.Name = f["itemid"], f["displayname"]
	default:
		record.Code = cmp.Or(f["entityid"], f["acctnumber"])
		record.Name = cmp.Or(f["companyname"], f["altname"], f["acctname"], f["periodname"], f["name"], f["title"])
		if record.Name == "" && f["lastname"] != "" {
			record.Name = strings.TrimSpace(f["firstname"] + " " + f["lastname"])
		}
	}
	return record
}

func (s *sightings) addRecord(recordType, recordID string, answer gjson.Result) {
	data := answer
	if answer.Get("data").IsObject() {
		data = answer.Get("data")
	}
	own := fields{"id": recordID}
	for name, value := range data.ForEach {
		if value.IsObject() {
			own.set(name.Str, value.Get("id"))
			own.set(name.Str+nameSuffix, value.Get("refName"))
		} else {
			own.set(name.Str, value)
		}
	}
	// A record has these amounts in its own currency, where a table's total is in the base currency.
	own["foreigntotal"], own["foreignamountunpaid"] = own["total"], own["amountremaining"]
	s.add(OfType(recordType), own.record(OfType(recordType)))
	s.addReferences(recordType, data, map[Ref]bool{}, 0)
}

// addReferences finds every {id, refName} in a record, its lines included.
func (s *sightings) addReferences(recordType string, parent gjson.Result, met map[Ref]bool, depth int) {
	const deepest = 6
	for name, value := range parent.ForEach {
		if value.Type != gjson.JSON || depth > deepest {
			continue
		}
		reference := fields{}
		reference.set("id", value.Get("id"))
		reference.set("name", value.Get("refName"))
		ref := Ref{OfReference(recordType, name.Str), reference["id"]}
		if name.Str == "" || reference["name"] == "" {
			s.addReferences(recordType, value, met, depth+1)
		} else if !met[ref] {
			met[ref] = true
			s.add(ref.Kind, Record{ID: ref.ID, Name: reference["name"]})
		}
	}
}

func (s *sightings) addRows(query string, answer gjson.Result) {
	sources := sourcesOf(query)
	if len(sources) == 0 {
		return
	}
	rows := answer.Get("data").Array()
	if len(rows) > mostRows {
		return
	}
	for _, row := range rows {
		for _, source := range sources {
			own := source.fieldsIn(row)
			if kind := OfType(source.table); isLearnt(kind) {
				s.add(kind, own.record(kind))
			}
			s.add(Entity, Record{ID: own["entity"], Name: own["entity"+nameSuffix]})
			s.add(Item, Record{ID: own["item"], Name: own["item"+nameSuffix]})
		}
	}
}

func isLearnt(kind Kind) bool {
	switch kind {
	case Vendor, Customer, Employee, Entity, Item, Document:
		return true
	}
	return false
}

// source is one table of a query, with the field that each key of a row holds.
type source struct {
	table   string
	fieldOf map[string]string
	// whole is set for SELECT *, whose keys are the table's own columns.
	whole bool
}

func (s source) fieldsIn(row gjson.Result) fields {
	own := fields{}
	for key, value := range row.ForEach {
		if s.whole {
			own.set(key.Str, value)
		} else if field := s.fieldOf[strings.ToLower(key.Str)]; field != "" {
			own.set(field, value)
		}
	}
	return own
}

// sourcesOf admits only bare columns and their BUILTIN.DF. Under any other
// expression, whoever wrote the query could give a record a name of their choice.
func sourcesOf(query string) []source {
	tree, err := suiteql.Parse(query)
	if err != nil {
		return nil
	}
	body, ok := tree.Body.(*suiteql.Select)
	if !ok {
		return nil
	}
	analysis := suiteql.Resolve(tree)
	var sources []source
	place, keys := map[*suiteql.Relation]int{}, map[string]bool{}
	for _, item := range body.Items {
		if _, isStar := item.X.(*suiteql.Star); isStar {
			return wholeTable(tree, body)
		}
		key := strings.ToLower(item.Key())
		if key != "" && keys[key] {
			return nil
		}
		keys[key] = true
		column, suffix := columnOf(item.X)
		if column == nil || key == "" || analysis.Field(column).Table() == "" {
			continue
		}
		field := analysis.Field(column)
		if _, met := place[field.Relation]; !met {
			place[field.Relation] = len(sources)
			sources = append(sources, source{table: field.Table(), fieldOf: map[string]string{}})
		}
		sources[place[field.Relation]].fieldOf[key] = column.Name.Name + suffix
	}
	return sources
}

func wholeTable(tree *suiteql.Query, body *suiteql.Select) []source {
	if len(body.Items) != 1 || len(body.From) != 1 || tree.With != nil {
		return nil
	}
	if from, ok := body.From[0].(*suiteql.Table); ok {
		return []source{{table: from.Name.Name, whole: true}}
	}
	return nil
}

func columnOf(x suiteql.Expr) (column *suiteql.Column, suffix string) {
	if call, ok := x.(*suiteql.Call); ok && call.Name == "builtin.df" && len(call.Args) == 1 {
		x, suffix = call.Args[0], nameSuffix
	}
	column, _ = x.(*suiteql.Column)
	return column, suffix
}
