package op

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/advice"
	"nsx/internal/table"
)

// Param is a field of a request: a flag of the command, and an argument of the
// tool. Its tags describe it once for both:
//
//	json   its name; without omitzero, a tool requires it
//	help   what it means; a word in braces names the flag's value
//	short  the flag's one letter
//	enum   the values that it takes, with | between them
//	only   "command" or "tool", if the other lacks it
type Param struct {
	Name, Help, Short, Only string
	Enum                    []string
	Required                bool
	// Value points to the field.
	Value any
}

// ParamsOf lists the parameters of a pointer to a request.
func ParamsOf(request any) []Param {
	var params []Param
	value := reflect.ValueOf(request).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Anonymous {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		params = append(params, Param{
			Name: name, Required: options == "",
			Help: field.Tag.Get("help"), Short: field.Tag.Get("short"), Only: field.Tag.Get("only"),
			Enum:  strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == '|' }),
			Value: value.FieldByIndex(field.Index).Addr().Interface(),
		})
	}
	return params
}

// FlagName returns the flag of a parameter.
func FlagName(param string) string { return strings.ReplaceAll(param, "_", "-") }

// Arg is a parameter that a command takes by position.
type Arg struct {
	Param string
	// Usage is how help shows it: "[WORDS...]".
	Usage              string
	Optional, Variadic bool
}

// Positional returns the operation's [Operation.Args].
func (o Operation) Positional() []Arg {
	var args []Arg
	for written := range strings.FieldsSeq(o.Args) {
		name, param, _ := strings.Cut(strings.Trim(written, "[.]"), ":")
		args = append(args, Arg{
			Param:    cmp.Or(param, strings.ToLower(name)),
			Usage:    strings.Replace(written, ":"+param, "", 1),
			Optional: strings.HasPrefix(written, "["),
			Variadic: strings.Contains(written, "..."),
		})
	}
	return args
}

// IsFlag reports whether the command takes a parameter as a flag. An optional
// list that has a place among the arguments may come either way.
func (o Operation) IsFlag(param Param) bool {
	_, isList := param.Value.(*[]string)
	placed := slices.ContainsFunc(o.Positional(), func(arg Arg) bool {
		return arg.Param == param.Name && (!isList || param.Required)
	})
	return !placed && param.Only != "tool" && (o.Flags == nil || slices.Contains(o.Flags, param.Name))
}

// CommandLine returns the command that makes a request, with each value quoted by word.
func (o Operation) CommandLine(request []byte, word func(string) string) string {
	words := []string{"nsx", o.Name}
	members := gjson.ParseBytes(request)
	var placed []string
	for _, arg := range o.Positional() {
		if arg.Optional && slices.ContainsFunc(ParamsOf(o.NewRequest()), func(p Param) bool { return p.Name == arg.Param && o.IsFlag(p) }) {
			continue
		}
		placed = append(placed, arg.Param)
		for _, value := range members.Get(arg.Param).Array() {
			words = append(words, word(value.String()))
		}
	}
	for name, values := range members.ForEach {
		if slices.Contains(placed, name.Str) || o.Flags != nil && !slices.Contains(o.Flags, name.Str) {
			continue
		}
		for _, value := range values.Array() {
			words = append(words, "--"+FlagName(name.Str))
			if !value.IsBool() {
				words = append(words, word(value.String()))
			}
		}
	}
	return strings.Join(words, " ")
}

// wholeCommand cuts nothing, so that it can be stored and run again.
func (o Operation) wholeCommand(request any) string {
	return o.CommandLine(advice.For(o.Name, request).Request, func(text string) string {
		if ShellWord(text) == text {
			return text
		}
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	})
}

// ShellWord returns untrusted text as one word of a command that an agent may run.
func ShellWord(text string) string {
	const width = 200
	text = table.Line(text, width)
	if text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_=.-") == "" {
		return text
	}
	// A backtick would end the span that the command is cited in, and the rest would read as prose.
	return "'" + strings.NewReplacer("'", `'\''`, "`", `\x60`).Replace(text) + "'"
}
