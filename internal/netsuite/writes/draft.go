// Package writes makes sure that each write to NetSuite is one that a person
// saw, that it happens once, and that its outcome is known.
//
// A write is previewed ([Preview]), checked and put to the person ([Check]),
// and closed by its answer ([Finish]). Later reads settle one whose answer was
// lost, and compare a record with what was sent ([SeeQuery], [SeeRecord]).
package writes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

// MaxInputBytes is the largest input of a write that nsx checks.
const MaxInputBytes = 4 << 20

// denial is why a write may not go ahead. Its reason ends with the way out.
type denial struct{ rule, reason string }

func deny(rule, format string, args ...any) *denial {
	return &denial{rule, fmt.Sprintf(format, args...)}
}

func (d *denial) decision() guard.Decision {
	return guard.Denied(d.rule, "Denied, and nothing was sent: "+d.reason)
}

// draft is the input of a write, read.
type draft struct {
	tool string
	// args has the object that data holds in place of its string.
	args *node
	// recordType is in lower case. For a transform it is that of the new record.
	recordType string
	// The rest are set only for a create, a transform or an update.
	recordID   string
	externalID string
	data       *node
	// sourceType and sourceID name the record that a transform starts from.
	sourceType, sourceID string
}

// isCreate reports whether a tool makes a new record, which its externalId can find again.
func isCreate(name string) bool { return name == tool.CreateRecord || name == tool.TransformRecord }

// writesRecord reports whether a tool sends a record's fields, which a read can then confirm.
func writesRecord(name string) bool { return isCreate(name) || name == tool.UpdateRecord }

func (d *draft) creates() bool { return isCreate(d.tool) }

func (d *draft) transforms() bool { return d.tool == tool.TransformRecord }

func (d *draft) updates() bool { return d.tool == tool.UpdateRecord }

// readDraft reads a write's input. Beside a denial, the draft holds what could be read.
func readDraft(name string, input []byte) (*draft, *denial) {
	d := &draft{tool: name, args: newObject()}
	if len(input) > MaxInputBytes {
		return d, deny("write-too-large", "the input is above the %d MB that nsx checks. Split it into smaller writes.", MaxInputBytes>>20)
	}
	if len(input) > 0 {
		args, err := parse(string(input))
		if err != nil {
			return d, deny("bad-input", "the input cannot be read as JSON: %v. Correct it.", err)
		}
		if !args.is('{') && !args.is('n') {
			return d, deny("bad-input", "the input is not a JSON object. Give the tool's arguments by name.")
		}
		d.args = args.without(func(string) bool { return false })
	}
	respellNumbers(d.args)
	d.recordType = strings.ToLower(d.args.get(d.typeArgument()).word())
	if name == tool.ExecuteAction {
		return d, d.checkAction()
	}
	if !writesRecord(name) {
		return d, nil
	}
	return d, d.readRecord()
}

// masked reads the draft's input as policies have redacted it. An id that they
// changed is left out: a look-up by it would find nothing, and wrongly settle the write.
func (d *draft) masked(input []byte) *draft {
	shown, _ := readDraft(d.tool, input) // a mask may make the input invalid; the readable part is still shown
	if shown.externalID != d.externalID {
		shown.externalID = ""
	}
	if shown.recordID != d.recordID {
		shown.recordID = ""
	}
	return shown
}

func (d *draft) readRecord() *denial {
	if malformed := d.readAddress(); malformed != nil {
		return malformed
	}
	text := d.args.get("data")
	if d.transforms() && text.isBlank() && !text.is('{') {
		text = &node{kind: '"', text: "{}"} // a transform's data is optional
	}
	if !text.is('"') {
		return deny("bad-data", `data must be a string that holds a JSON object, such as "{\"memo\":\"text\"}". Encode the record's fields as one string.`)
	}
	data, err := parse(text.text)
	if err != nil {
		return deny("bad-data", "data cannot be read as a JSON object: %v. Correct it.", err)
	}
	if !data.is('{') {
		return deny("bad-data", "data holds %s, not a JSON object. Give the record's fields by name, encoded once.", data.show())
	}
	d.data = data
	d.args.set("data", data)
	if d.creates() {
		d.externalID = data.get("externalId").word()
	}
	if first, second := findTwins("", d.args); first != "" {
		return deny("bad-data", "the input repeats a key in another letter case: %s and %s. Keep one.", first, second)
	}
	return nil
}

// respellNumbers writes each number in its shortest exact form. A host parses
// the arguments and writes them again, so 10.50 may arrive as 10.5.
func respellNumbers(n *node) {
	if n.is('0') && strings.ContainsAny(n.text, ".eE") {
		if exact, ok := n.numberText(); ok {
			n.text = exact
		}
	}
	for _, child := range n.items {
		respellNumbers(child)
	}
	for _, child := range n.members {
		respellNumbers(child)
	}
}

// findTwins returns the first two keys of one object that differ only in letter case.
func findTwins(path string, n *node) (first, second string) {
	seen := make(map[string]string, len(n.names))
	for _, name := range n.names {
		folded := strings.ToLower(name)
		if twin, ok := seen[folded]; ok {
			return member(path, twin), member(path, name)
		}
		seen[folded] = name
		if first, second = findTwins(member(path, name), n.members[name]); first != "" {
			return first, second
		}
	}
	for i, child := range n.items {
		if first, second = findTwins(item(path, i), child); first != "" {
			return first, second
		}
	}
	return "", ""
}

// fingerprint is equal for two drafts exactly when their input is the same.
func (d *draft) fingerprint() string { return digest(d.tool, d.args.canonical()) }

// content is equal for two drafts that would do the same, whatever their
// externalId and however their values are spelt.
func (d *draft) content() string {
	if d.data == nil {
		return d.fingerprint()
	}
	return digest(d.tool, d.recordType, cmp.Or(d.recordID, d.source()), gist(d.data, "externalid").canonical())
}

// source is the record that a transform starts from, and "" for any other write.
func (d *draft) source() string {
	if !d.transforms() {
		return ""
	}
	return recordKey(d.sourceType, d.sourceID)
}

// likeness is equal for two creates that may be one record: they are made from the same
// document, give it the same name or number or, where it has none, differ only in free text.
func (d *draft) likeness() string {
	if !d.creates() {
		return d.content()
	}
	if d.transforms() {
		return digest(d.recordType, d.source())
	}
	for _, fields := range [][2]string{{"tranId", "entity"}, {"companyName"}, {"lastName", "firstName"}, {"itemId"}, {"entityId"}, {"name"}} {
		if name := d.data.get(fields[0]).word(); name != "" {
			words := strings.Fields(strings.ToLower(name + " " + d.data.get(fields[1]).id()))
			return digest(d.recordType, strings.Join(words, " "))
		}
	}
	return digest(d.recordType, gist(d.data, "externalid", "memo", "description", "message", "comments").canonical())
}

// gist returns a value less the named fields, with references and numbers in one spelling.
func gist(n *node, ignored ...string) *node {
	if n.isReference() && n.id() != "" {
		n = n.get("id")
	}
	if number, ok := n.numberText(); ok && !isCode(n) {
		return &node{kind: '0', text: number}
	}
	if n == nil || n.isScalar() {
		return n
	}
	out := &node{kind: n.kind}
	for _, child := range n.items {
		out.items = append(out.items, gist(child, ignored...))
	}
	for _, name := range n.names {
		if !slices.Contains(ignored, strings.ToLower(name)) {
			out.set(name, gist(n.members[name], ignored...))
		}
	}
	return out
}

// subject words what a write is about: "customer 42".
func subject(name, recordType, recordID string) string {
	if !writesRecord(name) {
		return plain(name)
	}
	if recordID == "" {
		return plain(recordType)
	}
	return plain(recordType) + " " + plain(recordID)
}
