package writes

import "nsx/internal/netsuite/names"

// knownRecord is a record that a read points at, as a prompt would have named it.
type knownRecord struct {
	names.Record
	kind names.Kind
	// contradicted is set if the read gives it a name that cannot be its own.
	contradicted bool
}

// recordsIn looks up each named reference in a record. A fault of the store leaves its names unchecked.
func recordsIn(directory *names.Directory, recordType string, record *node) map[*node]knownRecord {
	known := map[*node]knownRecord{}
	var visit func(parent *node)
	visit = func(parent *node) {
		for _, line := range parent.items {
			visit(line)
		}
		for _, field := range parent.names {
			value := parent.get(field)
			if name := value.get("refName").word(); name != "" && value.id() != "" {
				ref := names.Ref{Kind: names.OfReference(recordType, field), ID: value.id()}
				found, _ := directory.Find(ref)
				known[value] = knownRecord{Record: found, kind: ref.Kind, contradicted: directory.Lists(ref) && directory.Contradicts(ref, name)}
			}
			visit(value)
		}
	}
	visit(record)
	return known
}

// otherName returns the name that a reference was sent or shown under, if the record gives
// its id another. That is no sign that the write failed, so it leaves the verdict alone.
func (f finding) otherName(read reading) string {
	sent, got, known := f.sent.get("refName"), f.got.get("refName"), read.known[f.got]
	switch {
	case f.verdict != kept || got.word() == "" || isMasked(got) || isMasked(sent):
		return ""
	case known.contradicted:
		return known.Title()
	case sent.word() == "", names.Record{Name: got.word()}.Agrees(sent.word()):
		return ""
	case known.Title() != "" && known.Agrees(sent.word()) && known.Agrees(got.word()), known.kind == names.Currency && known.Code == "":
		return "" // one is its code, and the other its name
	}
	return sent.word()
}
