package writes

import (
	"cmp"
	"slices"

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
	// line is the path of the outermost sublist line that holds the value, if one does.
	line string
	// old is nil where the record has not been read, and null where the field is empty.
	old, new *node
	// replaces is set if the value takes the place of another.
	replaces bool
	effect   effect
	// added is the path of the line that the effect adds.
	added string
}

// changes lists what a draft sends, lines last. before is what is known of the record.
func (d *draft) changes(before *node) []change {
	var list changeList
	if d.data == nil {
		for _, name := range d.args.names {
			list.add(change{path: member("", name), new: d.args.get(name)})
		}
		return list
	}
	for _, name := range d.args.names {
		if name != "data" && !d.isAddress(name) {
			list.add(change{path: "argument " + member("", name), new: d.args.get(name)})
		}
	}
	for _, name := range d.data.names {
		list.add(change{path: member("", name), name: name, old: before.find(name), new: d.data.get(name), replaces: d.updates()})
	}
	slices.SortStableFunc(list, func(a, b change) int { return cmp.Compare(min(len(a.line), 1), min(len(b.line), 1)) })
	return list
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
		// A line's key only says which line is meant.
		if key, _ := lineKey(c.new); name == key && c.name == "" {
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
		if c.line = cmp.Or(list.line, c.path); list.replaces {
			name, key := lineKey(line)
			switch at, found := existing[key]; {
			case found:
				c.old = oldLines[at]
			case name == "" || known:
				c.replaces, c.effect, c.added = false, appends, c.path
			default:
				c.effect, c.added = mayAppend, c.path
			}
		}
		l.add(c)
	}
}

// lineKey returns the field by which an update addresses a line, and the two as one text.
func lineKey(line *node) (name, key string) {
	for _, name := range [...]string{"line", "id"} {
		if value := line.get(name).word(); value != "" {
			return name, name + "=" + value
		}
	}
	return "", ""
}

// indexLines gives the place of each line under every key that it has.
func indexLines(lines []*node) map[string]int {
	index := map[string]int{}
	for i, line := range lines {
		for _, name := range [...]string{"line", "id"} {
			if value := line.get(name).word(); value != "" {
				index[name+"="+value] = i
			}
		}
	}
	return index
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
		list[i] = audit.Change{Field: c.path, Old: c.was(whole), New: whole(c.new), Note: string(c.effect)}
	}
	return list
}
