package tables

import "strings"

// tablesInALargeAccount is how long the list of tables is once an account has installed a few bundles.
const tablesInALargeAccount = 1600

// customRecords invents the names of so many tables.
func customRecords(count int) Schema {
	var schema Schema
	for bundle := range strings.FieldsSeq("hm wms edi tax fam bank pay ship crm plan") {
		for subject := range strings.FieldsSeq("account asset batch budget carrier contract customer invoice item journal order payment period rate vendor warranty") {
			for part := range strings.FieldsSeq("config detail error history import line log map queue rule") {
				schema = append(schema, &Table{Name: "customrecord_" + bundle + "_" + subject + "_" + part})
			}
		}
	}
	return schema[:count]
}
