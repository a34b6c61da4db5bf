// Package rawjson reads and changes JSON without respelling it.
package rawjson

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Object is a JSON object that keeps its members in order and its values as
// they were written, so that changing one member changes nothing else.
type Object []Member

// Member is one name and value of an [Object].
type Member struct {
	Name  string
	Value jsontext.Value
}

var errNotObject = errors.New("it is not one JSON object")

// ParseObject splits an object into its members, which share raw's memory.
func ParseObject(raw []byte) (Object, error) {
	decoder := NewDecoder(raw)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil, errNotObject
	}
	var object Object
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			return object, err
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return object, err
		}
		end := int(decoder.InputOffset())
		object = append(object, Member{Name: name, Value: raw[end-len(value) : end : end]})
	}
	if _, err := decoder.ReadToken(); err != nil {
		return object, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return object, errNotObject
	}
	return object, nil
}

// Members returns the members of raw, or none if it is not an object.
func Members(raw jsontext.Value) Object {
	object, _ := ParseObject(raw) // raw is part of JSON that has been parsed whole
	return object
}

// Elements returns the elements of raw, or none if it is not an array.
func Elements(raw jsontext.Value) []jsontext.Value {
	var elements []jsontext.Value
	if json.Unmarshal(raw, &elements, AsWritten()) != nil {
		return nil
	}
	return elements
}

// Get returns a member's value, or nil.
func (o Object) Get(name string) jsontext.Value {
	for _, member := range o {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// Text returns a member that is a string, or "".
func (o Object) Text(name string) string {
	value := o.Get(name)
	if value.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value) // half a surrogate pair is replaced, which will do
	return string(text)
}

// With returns a copy with one member set.
func (o Object) With(name string, value jsontext.Value) Object {
	changed := slices.Clone(o)
	at := slices.IndexFunc(o, func(member Member) bool { return member.Name == name })
	if at < 0 {
		return append(changed, Member{Name: name, Value: value})
	}
	changed[at].Value = value
	return changed
}

// Without returns a copy that lacks a member.
func (o Object) Without(name string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(member Member) bool { return member.Name == name })
}

// JSON returns the object as text.
func (o Object) JSON() jsontext.Value {
	text := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, member.Name) // bad UTF-8 is replaced, which will do
		text = append(append(text, ':'), member.Value...)
	}
	return append(text, '}')
}

// Encode encodes one of nsx's own values. Raw values inside it stay as they were written.
func Encode(value any) jsontext.Value {
	text, _ := json.Marshal(value, AsWritten(), json.Deterministic(true)) // strings, numbers and parsed JSON always encode
	return text
}

// NewDecoder reads raw with [AsWritten].
func NewDecoder(raw []byte) *jsontext.Decoder {
	// Given a bytes.Buffer, the decoder reads in place.
	return jsontext.NewDecoder(bytes.NewBuffer(raw), AsWritten())
}

// Tolerant accepts bad UTF-8 and repeated names.
var Tolerant = sync.OnceValue(func() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
})

// AsWritten lets bad UTF-8, repeated names and needless escapes through unchanged.
var AsWritten = sync.OnceValue(func() json.Options {
	return json.JoinOptions(Tolerant(), jsontext.PreserveRawStrings(true))
})
