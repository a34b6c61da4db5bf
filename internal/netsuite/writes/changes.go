package writes

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/audit"
)

// effect is what a change does besides setting a value.
type effect string

const (
	sets      effect = ""
	clears    effect = "null clears this field"
	appends   effect = "appended as a new line"
	mayAppend effect = "appended as a new line, unless the record has a line with this key"
	noLines   effect = "an empty list, which may leave the old lines in place"
)

func (e effect) addsLine() bool { return e == appends || e == mayAppend }

// change is one value that a write sends.
type change struct {
	// path ends in name, unless the value is a whole line.
	path, name string
	// field is the field whose value this is: name, but "account" for account.id.
	field string
	// line is the outermost sublist line that holds the value, if one does.
	line *sentLine
	// old is nil where the record has not been read, and null where the field is empty.
	old, new *node
	// replaces is set if the value takes the place of another.
	replaces bool
	effect   effect
	// added is the path of the line that the effect adds.
	added string
	// label is the name of the record that the value points at, if that is known.
	label string
}

// sentLine is one line of a sublist that a write sends.
type sentLine struct {
	// list is the path of the sublist, and position counts its lines from 1.
	list, path string
	position   int
	// old is the line that this one changes, if the record was read and has it.
	old, new *node
	// edits is set if the line may change one that the record has.
	edits  bool
	effect effect
}

// changes lists what a draft sends, lines last. before is what is known of the record.
func (d *draft) changes(before *node) []change {
	var list changeList
	if d.data == nil {
		for _, name := range d.args.names {
			list.add(change{path: member("", name), name: name, field: name, new: d.args.get(name)})
		}
		return list
	}
	for _, name := range d.args.names {
		if name != "data" && !d.isAddress(name) {
			list.add(change{path: "argument " + member("", name), new: d.args.get(name)})
		}
	}
	for _, name := range d.data.names {
		list.add(change{path: member("", name), name: name, field: name, old: before.find(name), new: d.data.get(name), replaces: d.updates()})
	}
	header, onLines := splitLines(list)
	return append(header, onLines...)
}

// splitLines parts the values of the record itself from those of its lines.
func splitLines(changes []change) (header, onLines []change) {
	for _, c := range changes {
		if c.line == nil {
			header = append(header, c)
		} else {
			onLines = append(onLines, c)
		}
	}
	return header, onLines
}

type changeList []change

// add breaks a change down to single values and references.
func (l *changeList) add(c change) {
	lines, isList := c.new.lines()
	if len(lines) == 0 && (len(c.new.names) == 0 || c.new.isReference() || isList && len(c.new.names) == 1) {
		if c.replaces && c.new.is('n') {
			c.effect = clears
		} else if c.replaces && isList {
			c.effect = noLines
		}
		*l = append(*l, c)
		return
	}
	for _, name := range c.new.names {
		if isList && name == "items" {
			continue
		}
		inner := c
		inner.path, inner.name, inner.old, inner.new = member(c.path, name), name, within(c.old, name), c.new.get(name)
		if name != "id" || c.name == "" {
			inner.field = name
		}
		// A line's key only says which line is meant.
		if c.name == "" && (name == lineKey(c.new) || name == "line") {
			inner.replaces = false
		}
		l.add(inner)
	}
	if isList {
		l.addLines(c, lines)
	}
}

func (l *changeList) addLines(list change, lines []*node) {
	oldLines, known := list.old.lines()
	existing := indexLines(oldLines)
	for i, line := range lines {
		c := list
		c.path, c.name, c.old, c.new = item(list.path, i), "", nil, line
		if !strings.EqualFold(list.name, "subsidiary") {
			c.field = "" // only there is a line a choice of that field's records
		}
		if list.replaces {
			switch at, found := existing.find(line); {
			case found:
				c.old = oldLines[at]
			case lineKey(line) == "doc":
				c.replaces = !known // a document is applied once, however often it is sent
			case lineKey(line) == "" || known:
				c.replaces, c.effect, c.added = false, appends, c.path
			default:
				c.effect, c.added = mayAppend, c.path
			}
		}
		if list.line == nil {
			c.line = &sentLine{list: list.path, path: c.path, position: i + 1, old: c.old, new: line, edits: c.replaces, effect: c.effect}
		}
		l.add(c)
	}
}

// lineKeys are the fields that say which line is meant. Every apply line may be line 0, so doc comes first.
func lineKeys() []string { return []string{"doc", "line", "id"} }

// lineKey returns the field by which a line is addressed, or "".
func lineKey(line *node) string {
	for _, name := range lineKeys() {
		if line.get(name).id() != "" {
			return name
		}
	}
	return ""
}

// lineIndex gives the place of each line under every key that it has.
type lineIndex map[string]int

func indexLines(lines []*node) lineIndex {
	index := lineIndex{}
	for i, line := range lines {
		for _, name := range lineKeys() {
			if value := line.get(name).id(); value != "" {
				index[name+"="+value] = i
				index[name+"="+value+","+line.get("line").id()] = i
			}
		}
	}
	return index
}

// find goes by a line's key and, where one document has several lines, by its number too.
func (index lineIndex) find(line *node) (at int, found bool) {
	name := lineKey(line)
	key := name + "=" + line.get(name).id()
	if at, found = index[key+","+line.get("line").id()]; found {
		return at, true
	}
	at, found = index[key]
	return at, found
}

func appendsLines(changes []change) bool {
	return slices.ContainsFunc(changes, func(c change) bool { return c.effect.addsLine() })
}

// was words the old value of a change that replaces one.
func (c change) was(word func(*node) string) string {
	switch {
	case !c.replaces:
		return ""
	case c.old == nil:
		return "(not read)"
	case c.old.isBlank():
		return "(empty)"
	}
	return word(c.old)
}

// whole is a value for a cell of its own, where nothing needs quoting or cutting.
func whole(n *node) string {
	switch {
	case n.is('"') && n.text == "":
		return "(empty)"
	case n.isScalar():
		return n.text
	}
	return n.show()
}

func exported(changes []change) []audit.Change {
	list := make([]audit.Change, len(changes))
	for i, c := range changes {
		list[i] = audit.Change{Field: c.path, Old: c.was(whole), New: whole(c.new), Note: strings.Trim(c.label+"; "+string(c.effect), "; ")}
	}
	return list
}

// replaced returns [guard.Decision.Replaces]. A reference counts by its id, since its name may be read or not.
func replaced(changes []change) map[string]string {
	digest := func(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }
	digests := map[string]string{}
	for _, c := range changes {
		switch {
		case !c.replaces || c.old == nil:
		case c.old.isReference():
			digests[digest(c.path)] = digest(c.old.id())
		default:
			digests[digest(c.path)] = digest(c.was((*node).canonical))
		}
	}
	return digests
}
