package gateway

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/clients"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
)

// arranged returns a result's blocks with the texts that nsx adds, laid out so
// that the client's model reads each of those once.
func arranged(blocks []jsontext.Value, added []string, shows clients.Shows) []jsontext.Value {
	if !shows.EachBlock {
		if all, ok := gathered(blocks, added, shows); ok {
			return all
		}
	}
	blocks = slices.Concat(blocks, content(added, nil))
	if shows.RunTogether || !shows.EachBlock {
		endLines(blocks)
	}
	return blocks
}

// gathered puts what nsx says into the first text block, which may be all that
// is shown. JSON that a follow-up fetched keeps a block of its own, for programs.
func gathered(blocks []jsontext.Value, added []string, shows clients.Shows) (all []jsontext.Value, ok bool) {
	first := slices.IndexFunc(blocks, isText)
	if first < 0 || len(added) == 0 {
		return nil, false
	}
	all = slices.Clone(blocks)
	said := slices.Clone(added)
	for i, text := range added {
		if isJSON(text) {
			all = append(all, content([]string{text}, nil)...)
			said[i] = guard.Say(fmt.Sprintf("Its answer is in content[%d].", len(all)-1))
		}
	}
	block := rawjson.Members(all[first])
	text, words := block.Text("text"), strings.Join(said, "\n")
	switch members, err := rawjson.ParseObject([]byte(text)); {
	case err == nil && members.Get(saidMember) == nil:
		text = withFirstMember(text, len(members) > 0, words)
	case isJSON(text) && shows.FirstBlock:
		text = withFirstMember(`{"data":`+text+`}`, true, words)
	case isJSON(text):
		return nil, false // it has no place for them, and a program may be reading it
	default:
		text = strings.TrimSuffix(text, "\n") + "\n" + words
	}
	all[first] = block.With("text", rawjson.Encode(text)).JSON()
	endLines(all)
	return all, true
}

// withFirstMember opens a JSON object with nsx's words, and leaves the rest as it was written.
func withFirstMember(object string, hasMembers bool, words string) string {
	member := `"` + saidMember + `":` + string(rawjson.Encode(words))
	if hasMembers {
		member += ","
	}
	return strings.Replace(object, "{", "{"+member, 1)
}

// endLines keeps each text block from running into the next. JSON stays valid.
func endLines(blocks []jsontext.Value) {
	followed := false
	for i, block := range slices.Backward(blocks) {
		if !isText(block) {
			continue
		}
		if members := rawjson.Members(block); followed && !strings.HasSuffix(members.Text("text"), "\n") {
			blocks[i] = members.With("text", rawjson.Encode(members.Text("text")+"\n")).JSON()
		}
		followed = true
	}
}

func isText(block jsontext.Value) bool { return rawjson.Members(block).Text("type") == "text" }

func isJSON(text string) bool { return jsontext.Value(text).IsValid(rawjson.Tolerant()) }
