package reading

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/netsuite/model"
	"nsx/internal/suiteql"
)

// sayOtherFilters shows the conditions that no other clause has put in words.
func (s *subject) sayOtherFilters() {
	worded := model.Names{"type", "recordtype", "posting", "mainline", "taxline", "trandate", "transactiondate", "accounttype", "transactiontype"}
	isOther := func(f suiteql.Field) bool {
		t := model.Find(f.Table())
		if f.Name == "isinactive" || f.Name == "isadjust" || f.Name == "iselimination" || f.Table() == model.Periods && f.Name == "closed" {
			return true
		}
		return f.Table() != "" && !worded.Has(f.Name) && !slices.ContainsFunc([]string{model.Accounts, model.Periods, model.Subsidiaries, model.Currencies, model.Books,
			model.Categories, model.Departments, model.Classes, model.Locations}, func(list string) bool { return t.Name == list || t.Reference(f.Name).To == list })
	}
	for _, filter := range s.Rows.Filters(s.Origin, isOther) {
		f := filter.Fields[slices.IndexFunc(filter.Fields, isOther)]
		switch test := testOf(filter.X); {
		case filter.Failed, s.Rows.IsAbsent(f.Relation):
		case f.Name == "closed" && test == " = T":
			s.say(caveat, "closed periods only, open ones left out")
		case f.Name == "iselimination":
			s.say(detail, choose(test == " = T", "eliminations only", "without the elimination subsidiary"))
		case f.Name == "openbalance" && (test == " > 0" || test == " < 0"):
			s.say(caveat, choose(test == " > 0", "positive items only: credits and unapplied payments left out", "negative items only"))
		case f.Name == "duedate" && s.Rows.ReadsToday(s.Origin):
			s.say(scope, choose(s.ReadsLike(s.Unconditional()), "picked by due date"+test, "aged by due date"))
		case f.Name == "isinactive" && test == " = F":
			s.say(caveat, "inactive "+name(f.Table())+" records left out")
		case f.Name == "eliminate" && test == " = F":
			s.say(caveat, "intercompany lines left out, not eliminated")
		case f == s.Field && s.Meaning().Sign == model.CreditsNegative && (test == " > 0" || test == " < 0"):
			s.say(caveat, choose(test == " > 0", "debits only, not net of credits", "credits only, not net of debits"))
		case model.Timestamps.Has(f.Name), f.Name == "duedate", f.Name == "closedate":
			s.say(choose(s.isListed, scope, caveat), "by "+dateColumnWords(f.Name)+test+", not transaction date")
		case s.isTotalled(f) && test != "" && !strings.HasSuffix(test, " 0") && !strings.HasPrefix(test, " is "):
			s.say(caveat, "tests each "+choose(f.Table() == model.Transactions, "document", "line")+name(test)+", not the total")
		case f.Name == "memo":
			s.say(scope, "by the text of the "+choose(f.Table() == model.Transactions, "document's", "line's")+" memo"+name(test))
		default:
			s.say(scope, "where "+name(f.Name+test))
		}
	}
}

// isTotalled reports whether a field is an amount of which a total may have been meant: the one summed, or any in groups that are counted.
func (s *subject) isTotalled(f suiteql.Field) bool {
	if s.groups != nil {
		return lineage.Origin{Field: f}.IsAmount()
	}
	return f == s.Field && s.IsMoney() && !s.IsSnapshot() && s.Ops.Has(lineage.Summed)
}

// sayGroups says where the key of a total is not quite the thing that it names.
func (s *subject) sayGroups() {
	b := s.FoldedIn()
	if b == nil || s.isListed {
		return
	}
	groups := func(table string, columns ...string) bool {
		return s.Rows.IsGrouped(b, func(f suiteql.Field) bool { return f.Table() == table && slices.Contains(columns, f.Name) })
	}
	if s.IsPosting() && groups(model.Transactions, "entity") && s.Rows.PickedTypes(s.Origin) == nil {
		s.say(detail, "by the document's name, which journals lack")
	}
	if groups("customer", "id", "entityid", "companyname") && !groups("customer", "parent", "toplevelparent") {
		s.say(minor, "sub-customers not rolled up")
	}
}

// testOf words a plain test against literals, without its subject. Any other gives "".
func testOf(x suiteql.Expr) string {
	literals := func(xs ...suiteql.Expr) (texts []string) {
		for _, x := range xs[:min(len(xs), 2*mostNamed)] {
			if literal, ok := suiteql.Unparen(x).(*suiteql.Literal); ok {
				texts = append(texts, name(literal.Value))
			}
		}
		return texts
	}
	switch x := x.(type) {
	case *suiteql.Compare:
		if texts := literals(x.Right); texts != nil {
			return " " + x.Op + " " + texts[0]
		}
	case *suiteql.In:
		if texts := literals(x.List...); texts != nil {
			return choose(x.Not, " not in ", " in ") + strings.Join(texts, ", ")
		}
	case *suiteql.Like:
		return choose(x.Not, " not like ", " like ") + strings.Join(literals(x.Pattern), "")
	case *suiteql.Is:
		return choose(x.Not, " is not ", " is ") + x.What
	}
	return ""
}
