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

// arranged returns a result's blocks with the texts that nsx adds, laid out so that the client's model reads them.
func arranged(blocks []jsontext.Value, added []string, shows clients.Shows) []jsontext.Value {
	first := slices.IndexFunc(blocks, isText)
	if shows.EachBlock || first < 0 || len(added) == 0 {
		all := slices.Concat(blocks, content(added, nil))
		if shows.RunTogether {
			endLines(all)
		}
		return all
	}
	// A client that nsx does not know gets them twice: its model may see only
	// the first block, and a program may look for them in the later ones.
	all, said := slices.Clone(blocks), slices.Clone(added)
	for i, text := range added {
		if isJSON(text) {
			said[i] = guard.Say(fmt.Sprintf("Its answer is in content[%d].", len(all)))
		}
		if isJSON(text) || !shows.FirstBlock {
			all = append(all, content([]string{text}, nil)...)
		}
	}
	block := rawjson.Members(all[first])
	all[first] = block.With("text", rawjson.Encode(withWords(block.Text("text"), strings.Join(said, "\n"), shows))).JSON()
	return all
}

// withWords adds nsx's words to a block's text. JSON stays JSON.
func withWords(text, words string, shows clients.Shows) string {
	switch members, err := rawjson.ParseObject([]byte(text)); {
	case err == nil && members.Get(saidMember) == nil:
		return withFirstMember(text, len(members) > 0, words)
	case isJSON(text) && shows.FirstBlock:
		return withFirstMember(`{"data":`+text+`}`, true, words)
	case isJSON(text):
		return text // it has no place for them, and a program may be reading it
	}
	return strings.TrimSuffix(text, "\n") + "\n" + words + "\n"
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
