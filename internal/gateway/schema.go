package gateway

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/rawjson"
)

// saidMember holds nsx's words in structuredContent, for clients that show the model nothing else.
const saidMember = "nsx"

const saidSchema = `{"required":["nsx"],"properties":{"nsx":{"type":"string","description":"What nsx says of the result, or in its place."}}}`

// widened returns an output schema that also accepts what nsx says. Bending a
// summary into the server's own shape would take an empty list of rows or a
// made-up figure, which would look like data.
func widened(schema jsontext.Value) jsontext.Value {
	original := rawjson.Members(schema)
	var root rawjson.Object
	for _, name := range []string{"$schema", "$id"} {
		if value := original.Get(name); value != nil {
			root, original = root.With(name, value), original.Without(name)
		}
	}
	choices := []jsontext.Value{moved(original.JSON(), "#/anyOf/0", 0), jsontext.Value(saidSchema)}
	return root.With("type", rawjson.Encode("object")).With("anyOf", rawjson.Encode(choices)).JSON()
}

// moved returns a part of a schema with its references to the root pointing at a new place.
func moved(part jsontext.Value, place string, depth int) jsontext.Value {
	const deepest = 200
	if depth > deepest || !strings.Contains(string(part), `"$ref"`) {
		return part
	}
	if part.Kind() == '[' {
		elements := rawjson.Elements(part)
		for i := range elements {
			elements[i] = moved(elements[i], place, depth+1)
		}
		return rawjson.Encode(elements)
	}
	members := rawjson.Members(part)
	// Under an $id of its own, a part is the root that its references mean.
	if id := members.Text("$id"); members == nil || id != "" && !strings.HasPrefix(id, "#") {
		return part
	}
	for i, member := range members {
		members[i].Value = moved(member.Value, place, depth+1)
	}
	if target := members.Text("$ref"); target == "#" || strings.HasPrefix(target, "#/") {
		members = members.With("$ref", rawjson.Encode(place+target[1:]))
	}
	return members.JSON()
}
