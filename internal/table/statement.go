package table

// Statement says how a table reads as a bank statement.
type Statement struct {
	// These name columns. Amount is signed, with money in positive.
	Date        string   `json:"date"`
	Amount      string   `json:"amount"`
	Description []string `json:"description,omitzero"`
	Reference   string   `json:"reference,omitzero"`
	Account     string   `json:"account,omitzero"`
	// Sign is the column by which the amounts were signed, if the file had them without signs.
	Sign string `json:"sign,omitzero"`

	// Opening and Closing are numbers in a cell's spelling, or "" where the file gives none.
	Opening string `json:"opening,omitzero"`
	Closing string `json:"closing,omitzero"`
}
