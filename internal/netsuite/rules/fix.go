package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nsx/internal/suiteql"
)

// maxRounds bounds how often fixes are applied. A further round is needed
// where fixes overlap, or where one uncovers another.
const maxRounds = 8

// edit replaces a span of the query.
type edit struct {
	suiteql.Span
	text string
}

// fix is the edits of one finding, which are made together or not at all.
type fix struct {
	rule  *Rule
	edits []edit
}

func replace(n suiteql.Node, text string) edit { return edit{n.Pos(), text} }

func insert(at int, text string) edit { return edit{suiteql.Span{Start: at, End: at}, text} }

func remove(start, end int) edit { return edit{Span: suiteql.Span{Start: start, End: end}} }

func wrap(n suiteql.Node, before, after string) []edit {
	return []edit{insert(n.Pos().Start, before), insert(n.Pos().End, after)}
}

// fixAll applies fixes until none is left. It returns "" unless the outcome parses and is not denied.
func fixAll(p *pass) string {
	if len(p.fixes) == 0 {
		return ""
	}
	for range maxRounds {
		text := applyEdits(p.src, compatible(p.fixes, len(p.src.Text)))
		p = run(text, p.Options, true)
		if len(p.fixes) > 0 {
			continue
		}
		if p.verdict != Deny && p.Analysis != nil {
			return text
		}
		break
	}
	return ""
}

// compatible returns the edits of the fixes that do not overlap an earlier one, in the order of the text.
func compatible(fixes []fix, size int) []edit {
	// Byte i is slot 2i+1, and the gap before it slot 2i, so that insertions collide too.
	taken := make([]bool, 2*size+1)
	slots := func(e edit) []bool {
		if e.Start == e.End {
			return taken[2*e.Start : 2*e.Start+1]
		}
		return taken[2*e.Start+1 : 2*e.End]
	}
	var edits []edit
	for _, f := range fixes {
		// Until entities are decoded, strings cannot be told from code.
		if fixes[0].rule.explainsSyntax && f.rule != fixes[0].rule {
			break
		}
		if slices.ContainsFunc(f.edits, func(e edit) bool { return slices.Contains(slots(e), true) }) {
			continue
		}
		for _, e := range f.edits {
			for i, own := 0, slots(e); i < len(own); i++ {
				own[i] = true
			}
		}
		edits = append(edits, f.edits...)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return edits
}

// applyEdits makes sorted edits. A comment in replaced text is kept after its replacement.
func applyEdits(src *suiteql.Source, edits []edit) string {
	var out strings.Builder
	done, comments := 0, src.Comments
	for _, e := range edits {
		out.WriteString(src.Text[done:e.Start])
		if e.Start < e.End && joinsWords(out.String(), e.text) {
			out.WriteByte(' ')
		}
		out.WriteString(e.text)
		for ; len(comments) > 0 && comments[0].End <= e.End; comments = comments[1:] {
			if comment := src.Slice(comments[0]); e.Contains(comments[0]) {
				out.WriteString(" " + comment + choose(strings.HasPrefix(comment, "--"), lineEnd(src.Text), ""))
			}
		}
		done = e.End
		if joinsWords(out.String(), src.Text[done:]) {
			out.WriteByte(' ')
		}
	}
	out.WriteString(src.Text[done:])
	return out.String()
}

// joinsWords reports whether two texts would run together, as FROM and [t] do without the brackets.
func joinsWords(before, after string) bool {
	return before != "" && after != "" && isWordByte(before[len(before)-1]) && isWordByte(after[0])
}

func isWordByte(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z' }

func isPlainName(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') &&
		!strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !isWordByte(byte(r)) })
}

func lineEnd(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), 1024)], "\n")
	return choose(strings.HasSuffix(line, "\r"), "\r\n", "\n")
}

// code returns a node's text without its comments, for an edit that moves it.
func (p *pass) code(n suiteql.Node) string {
	text := p.src.Slice(n)
	if strings.Contains(text, "--") || strings.Contains(text, "/*") {
		return p.src.Code(n)
	}
	return text
}

// tokenAfter returns the token that follows a node.
func (p *pass) tokenAfter(n suiteql.Node) *suiteql.Token { return p.src.At(p.src.Index(n.Pos().End)) }

// hasPlaceholder reports whether a span holds a placeholder, whose place in the order of values must not change.
func (p *pass) hasPlaceholder(start, end int) bool {
	return slices.ContainsFunc(p.src.TokensOf(suiteql.Span{Start: start, End: end}), func(t suiteql.Token) bool {
		return t.Kind == suiteql.Placeholder
	})
}

// dropTerm returns the edit that takes one of a filter's terms out of it.
func (p *pass) dropTerm(f *suiteql.Filter, term suiteql.Expr) (edit, bool) {
	if len(f.Terms) == 1 {
		beforeKeyword := p.src.At(p.src.Index(f.X.Pos().Start) - 2)
		return remove(beforeKeyword.End, f.X.Pos().End), f.Step == nil
	}
	for chain := as[*suiteql.Logical](f.X); chain != nil; {
		i, _ := slices.BinarySearchFunc(chain.Terms, term.Pos().End, func(x suiteql.Expr, end int) int { return x.Pos().End - end })
		if suiteql.Unparen(chain.Terms[i]) == term {
			return dropItem(chain.Terms, i), true
		}
		chain = as[*suiteql.Logical](chain.Terms[i])
	}
	return edit{}, false
}

// dropItem removes one of several items, with the separator beside it.
func dropItem(items []suiteql.Expr, i int) edit {
	if i == 0 {
		return remove(items[0].Pos().Start, items[1].Pos().Start)
	}
	return remove(items[i-1].Pos().End, items[i].Pos().End)
}
