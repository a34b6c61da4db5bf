package rules

import (
	"iter"
	"slices"
	"strings"

	"nsx/internal/netsuite/lineage"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

const (
	// maxFindings is how many places one rule reports. Its fixes cover the others too.
	maxFindings = 20
	// quoteWidth is how much of the query a message repeats.
	quoteWidth = 60
)

// pass is one run of the rules over one query.
type pass struct {
	Options
	*lineage.Analysis
	src    *suiteql.Source
	syntax *suiteql.SyntaxError
	lifted overrides
	// fixing is set while a corrected query is checked; nobody reads those findings.
	fixing bool

	rule   *Rule
	action Action
	first  int // the index of the rule's first finding

	verdict    Action
	findings   []Finding
	overridden []string
	fixes      []fix
	explained  bool

	comparisons []comparison
	measured    []figure
	met         []meeting
	contents    map[*suiteql.Result]contents
}

// report notes a finding. The message is the detail, then the rule's effect and advice.
func (p *pass) report(at suiteql.Node, detail string, edits ...edit) {
	action := p.action
	if action == Deny && p.lifted.lifts(p.rule) {
		action, edits = Warn, nil
		if !slices.Contains(p.overridden, p.rule.Name) {
			p.overridden = append(p.overridden, p.rule.Name)
		}
	}
	if len(edits) > 0 {
		p.fixes = append(p.fixes, fix{p.rule, edits})
	}
	p.add(at, action, detail)
}

// suspect notes a finding that is not sure enough to deny.
func (p *pass) suspect(at suiteql.Node, detail string) { p.add(at, Warn, detail) }

func (p *pass) add(at suiteql.Node, action Action, detail string) {
	p.explained = p.explained || p.rule.explainsSyntax
	gravest := p.verdict != Deny && action == Deny
	if p.verdict != Deny {
		p.verdict = action
	}
	span := at.Pos()
	if p.full() && !gravest || slices.ContainsFunc(p.findings[p.first:], func(f Finding) bool { return f.Span == span }) {
		return
	}
	message := strings.TrimSpace(detail + " " + p.rule.Effect + " " + p.rule.Advice)
	p.findings = append(p.findings, Finding{Rule: p.rule.Name, Action: action, Message: message, Span: span})
}

func (p *pass) full() bool { return len(p.findings)-p.first >= maxFindings }

// hasReported tells whether the rule has a finding, for one that would only say the same of each figure.
func (p *pass) hasReported() bool { return len(p.findings) > p.first }

// isReported tells whether one of some earlier rules has a finding that overlaps a node, so that it need not be said again.
func (p *pass) isReported(at suiteql.Node, by ...*Rule) bool {
	span := at.Pos()
	return slices.ContainsFunc(p.findings, func(f Finding) bool {
		return f.Span.Start < span.End && span.Start < f.Span.End && slices.ContainsFunc(by, func(rule *Rule) bool { return rule.Name == f.Rule })
	})
}

// quote returns a node's text, fit to stand in a one-line message.
func (p *pass) quote(n suiteql.Node) string {
	text := p.src.Slice(n)
	return table.Line(strings.Join(strings.Fields(text[:min(len(text), 8*quoteWidth)]), " "), quoteWidth)
}

// isAlike reports whether two parts of the query are written the same, but for brackets.
func (p *pass) isAlike(x, y suiteql.Node) bool {
	words := func(n suiteql.Node) []suiteql.Token {
		return slices.DeleteFunc(slices.Clone(p.src.TokensOf(n)), func(t suiteql.Token) bool { return t.Is("(") || t.Is(")") })
	}
	return p.Spend(1+(x.Pos().End-x.Pos().Start)/64) && slices.EqualFunc(words(x), words(y), func(a, b suiteql.Token) bool { return a.Text == b.Text })
}

// each yields every expression of one type, with its block.
func each[T suiteql.Expr](p *pass) iter.Seq2[*suiteql.Block, T] {
	return func(yield func(*suiteql.Block, T) bool) {
		for _, b := range p.Blocks {
			for _, x := range b.Exprs {
				if x, ok := x.(T); ok && !yield(b, x) {
					return
				}
			}
		}
	}
}

// terms yields the conditions that a block's filters join by AND.
func terms(b *suiteql.Block) iter.Seq2[*suiteql.Filter, suiteql.Expr] {
	return func(yield func(*suiteql.Filter, suiteql.Expr) bool) {
		for _, f := range b.Filters {
			for _, term := range f.Terms {
				if !yield(f, term) {
					return
				}
			}
		}
	}
}

// contains reports whether x holds a node of one type that match accepts, outside its subqueries.
func contains[T suiteql.Node](x suiteql.Node, match func(T) bool) bool {
	found := false
	suiteql.WalkBlock(x, func(n suiteql.Node) bool {
		if n, ok := n.(T); ok && !found {
			found = match(n)
		}
		return !found
	})
	return found
}

// as returns x as one type of expression, whatever brackets stand round it, or nil.
func as[T suiteql.Expr](x suiteql.Expr) T {
	typed, _ := suiteql.Unparen(x).(T)
	return typed
}

// textOf returns the value of a string literal. An empty one is NULL, not text.
func textOf(x suiteql.Expr) (string, bool) {
	if lit := as[*suiteql.Literal](x); lit != nil && lit.Kind == suiteql.String {
		return lit.Value, lit.Value != ""
	}
	return "", false
}

// keywords yields the index of each unqualified word that is one of words.
func (p *pass) keywords(words ...string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range p.src.Tokens {
			t := &p.src.Tokens[i]
			if t.Kind == suiteql.Word && slices.Contains(words, t.Text) && !p.src.At(i-1).Is(".") && !yield(i) {
				return
			}
		}
	}
}

// firstWord returns the index of the first token that is not an opening bracket, a semicolon or unreadable.
func (p *pass) firstWord() int {
	return slices.IndexFunc(p.src.Tokens, func(t suiteql.Token) bool {
		return !t.Is("(") && !t.Is(";") && t.Kind != suiteql.Illegal && t.Kind != suiteql.Entity
	})
}

// reportSums reports each call that folds a value which wrong accepts.
func (p *pass) reportSums(wrong func(lineage.Sum) bool, detail string) {
	p.reportAmong(p.Sums(), wrong, detail)
}

// reportTotals is reportSums for sums with OVER as well.
func (p *pass) reportTotals(wrong func(lineage.Sum) bool, detail string) {
	p.reportSums(wrong, detail)
	if !p.hasReported() {
		p.reportAmong(p.Windows(), wrong, detail)
	}
}

// sumsOfJoinedRows is Sums with the sums with OVER that read a block's rows as its joins make them.
func (p *pass) sumsOfJoinedRows() []lineage.Sum {
	windows := slices.DeleteFunc(p.Windows(), func(s lineage.Sum) bool { return s.Block.Aggregated() })
	if len(windows) == 0 {
		return p.Sums()
	}
	return slices.Concat(p.Sums(), windows)
}

func (p *pass) reportAmong(sums []lineage.Sum, wrong func(lineage.Sum) bool, detail string) {
	var last *suiteql.Call
	for _, s := range sums {
		if s.Call != last && wrong(s) {
			last = s.Call
			p.report(s.Call, p.quote(s.Call)+" "+detail)
		}
	}
}
