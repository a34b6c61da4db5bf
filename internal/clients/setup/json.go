package setup

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"nsx/internal/rawjson"
)

// jsonFormat is JSON that may have comments and trailing commas.
type jsonFormat struct{ section string }

const space = " \t\r\n"

// jsonDocument is a file's syntax, with the habits of its author.
type jsonDocument struct {
	root            hujson.Value
	lineEnd, indent string
	// unended is set if the file ends in a comment with no line end, which the parser wants.
	unended bool
}

func parseJSON(text string) (*jsonDocument, error) {
	d := &jsonDocument{lineEnd: lineEnd(text), indent: "  ", unended: !strings.HasSuffix(text, "\n")}
	if d.unended {
		text += d.lineEnd
	}
	if hujson.Extra(text).IsValid() { // so far it holds comments at most
		if d.unended && text == d.lineEnd {
			text, d.unended = "", false
		}
		text += "{}" + d.lineEnd
	}
	var err error
	if d.root, err = hujson.Parse([]byte(text)); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(object.Members) > 0 {
		before := object.Members[0].Name.BeforeExtra
		if at := bytes.LastIndexByte(before, '\n'); at >= 0 && len(bytes.Trim(before[at:], space)) == 0 {
			d.indent = string(before[at+1:])
		}
	}
	return d, nil
}

func (d *jsonDocument) text() string {
	if d.unended {
		return strings.TrimSuffix(d.root.String(), d.lineEnd)
	}
	return d.root.String()
}

// object returns the object at a path, or nil.
func (d *jsonDocument) object(path ...string) *hujson.Object {
	object, _ := d.root.Value.(*hujson.Object)
	for _, name := range path {
		at := indexOf(object, name)
		if at < 0 {
			return nil
		}
		object, _ = object.Members[at].Value.Value.(*hujson.Object)
	}
	return object
}

func indexOf(object *hujson.Object, name string) int {
	if object == nil {
		return -1
	}
	return slices.IndexFunc(object.Members, func(member hujson.ObjectMember) bool {
		literal, _ := member.Name.Value.(hujson.Literal)
		return literal.String() == name
	})
}

func (d *jsonDocument) newLine(depth int) string { return d.lineEnd + strings.Repeat(d.indent, depth) }

// layOut writes the value of a member that lies so many objects deep.
func (d *jsonDocument) layOut(value jsontext.Value, depth int) (string, error) {
	value = value.Clone()
	err := value.Indent(jsontext.WithIndent(d.indent))
	return strings.ReplaceAll(string(value), "\n", d.newLine(depth)), err
}

// put gives a member of the object at a path a value. A new one goes last, after any comment on the one before.
func (d *jsonDocument) put(path []string, name string, value jsontext.Value) error {
	text, err := d.layOut(value, len(path)+1)
	if err != nil {
		return err
	}
	parsed, err := hujson.Parse([]byte(text))
	if err != nil {
		return err
	}
	object := d.object(path...)
	if at := indexOf(object, name); at >= 0 {
		object.Members[at].Value.Value = parsed.Value
		return nil
	}
	comments := bytes.TrimRight(object.AfterExtra, space)
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(string(comments) + d.newLine(len(path)+1)), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: parsed.Value},
	}
	object.AfterExtra = object.AfterExtra[len(comments):]
	switch count := len(object.Members); {
	case count == 0 && !bytes.Contains(object.AfterExtra, []byte("\n")):
		object.AfterExtra = hujson.Extra(d.newLine(len(path)))
	case count > 0 && object.Members[count-1].Value.AfterExtra != nil:
		member.Value.AfterExtra = hujson.Extra{} // a trailing comma, as before
	}
	object.Members = append(object.Members, member)
	return nil
}

// deleteMember undoes put, and keeps the comments around the member.
func deleteMember(object *hujson.Object, name string) {
	at := indexOf(object, name)
	gone := object.Members[at]
	object.Members = slices.Delete(object.Members, at, at+1)
	next := &object.AfterExtra
	if at < len(object.Members) {
		next = &object.Members[at].Name.BeforeExtra
	}
	*next = joinComments(gone.Name.BeforeExtra, joinComments(gone.Value.AfterExtra, *next))
	switch {
	case len(object.Members) == 0 && len(bytes.Trim(*next, space)) == 0:
		*next = nil
	case at > 0 && at == len(object.Members):
		last := &object.Members[at-1].Value
		if gone.Value.AfterExtra == nil {
			*next, last.AfterExtra = slices.Concat(last.AfterExtra, *next), nil
		} else if last.AfterExtra == nil {
			last.AfterExtra = hujson.Extra{}
		}
	}
}

// joinComments drops the space after the first, unless that ends a line comment.
func joinComments(first, second hujson.Extra) hujson.Extra {
	comments := bytes.TrimRight(first, space)
	if hujson.Extra(comments).IsValid() || bytes.HasPrefix(bytes.TrimLeft(second, " \t\r"), []byte("\n")) {
		first = comments
	}
	return slices.Concat(first, second)
}

func (jsonFormat) parse(text string) (settings map[string]any, err error) {
	d, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	d.root.Standardize()
	err = json.Unmarshal(d.root.Pack(), &settings, jsontext.AllowInvalidUTF8(true))
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		return nil, errors.New("it has " + string(rawjson.Encode(fault.JSONPointer.LastToken())) + " twice")
	}
	return settings, err
}

func editJSON(text string, edit func(*jsonDocument) error) (string, error) {
	d, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	err = edit(d)
	return d.text(), err
}

func (f jsonFormat) add(text, name string, entry rawjson.Object) (string, error) {
	return editJSON(text, func(d *jsonDocument) error {
		if d.object(f.section) == nil {
			return d.put(nil, f.section, rawjson.Object{}.With(name, entry.JSON()).JSON())
		}
		return d.put([]string{f.section}, name, entry.JSON())
	})
}

func (f jsonFormat) set(text, name, key string, value jsontext.Value) (string, error) {
	return editJSON(text, func(d *jsonDocument) error { return d.put([]string{f.section, name}, key, value) })
}

func (f jsonFormat) remove(text, name string, withSection bool) (string, error) {
	return editJSON(text, func(d *jsonDocument) error {
		section := d.object(f.section)
		deleteMember(section, name)
		if withSection && len(section.Members) == 0 && len(section.AfterExtra) == 0 {
			deleteMember(d.object(), f.section)
		}
		return nil
	})
}

func (jsonFormat) render(text, _ string, entry rawjson.Object) (string, error) {
	d, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	return d.layOut(entry.JSON(), 2)
}

func (f jsonFormat) swap(text, name, entry string) (changed, former string, err error) {
	changed, err = editJSON(text, func(d *jsonDocument) error {
		parsed, err := hujson.Parse([]byte(entry))
		if err != nil {
			return err
		}
		section := d.object(f.section)
		value := &section.Members[indexOf(section, name)].Value
		former, value.Value = hujson.Value{Value: value.Value}.String(), parsed.Value
		return nil
	})
	return changed, former, err
}
