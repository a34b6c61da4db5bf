package writes

import (
	"cmp"
	"strings"

	"nsx/internal/netsuite/names"
	"nsx/internal/netsuite/tool"
)

// typeArgument names the argument that holds the type of the record written.
func (d *draft) typeArgument() string {
	if d.transforms() {
		return "targetRecordType"
	}
	return "recordType"
}

// isAddress reports whether an argument only says which record is meant.
func (d *draft) isAddress(name string) bool {
	return name == d.typeArgument() || d.updates() && name == "recordId" || d.transforms() && (name == "sourceRecordType" || name == "sourceRecordId")
}

func (d *draft) checkTypeArgument(name string) *denial {
	if value := d.args.get(name); !isIdentifier(value.word()) || len(value.word()) > valueWidth {
		return deny("bad-input", "the argument %s holds %s. Give the record type's REST name, such as customer or journalentry.", name, value.show())
	}
	return nil
}

func (d *draft) idArgument(name, purpose string) (string, *denial) {
	id := strings.TrimSpace(d.args.get(name).word())
	// The id ends up in a URL, where these marks could pick another record or another kind of write.
	if id == "" || strings.ContainsAny(id, `/\?#%`) {
		return id, deny("bad-input", "the argument %s holds %s. Give the internal id of the record to %s.", name, d.args.get(name).show(), purpose)
	}
	return id, nil
}

// readAddress reads the arguments that say which record is meant.
func (d *draft) readAddress() *denial {
	var badID *denial
	switch {
	case d.updates():
		d.recordID, badID = d.idArgument("recordId", "update")
	case d.transforms():
		d.sourceType = strings.ToLower(d.args.get("sourceRecordType").word())
		d.sourceID, badID = d.idArgument("sourceRecordId", "start from")
		badID = cmp.Or(d.checkTypeArgument("sourceRecordType"), badID)
	}
	return cmp.Or(d.checkTypeArgument(d.typeArgument()), badID)
}

func (d *draft) checkAction() *denial {
	_, badID := d.idArgument("recordId", "act on")
	if malformed := cmp.Or(d.checkTypeArgument("recordType"), badID); malformed != nil {
		return malformed
	}
	if action := d.args.get("actionId"); action.word() == "" {
		return deny("bad-input", "the argument actionId holds %s. Give the id of an action that %s lists.", action.show(), tool.ActionMetadata)
	}
	if text := d.args.get("actionParameters"); text.is('"') && !text.isBlank() {
		if _, err := parse(text.text); err != nil {
			return deny("bad-data", "actionParameters cannot be read as JSON: %v. Correct it.", err)
		}
	}
	return nil
}

// address is a record by its type and id.
type address struct{ recordType, id string }

func (a address) ref() names.Ref { return names.Ref{Kind: names.OfType(a.recordType), ID: a.id} }

// existing returns the record that a write changes, acts on or starts from, if it names one.
func (d *draft) existing() (address, bool) {
	record := address{d.recordType, strings.TrimSpace(d.args.get("recordId").word())}
	switch {
	case d.transforms():
		record = address{d.sourceType, d.sourceID}
	case d.creates(), !tool.Changes(d.tool):
		return address{}, false
	}
	return record, isIdentifier(record.recordType) && record.id != ""
}
