package redact

import (
	"bytes"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// encoded redacts text in base64, and reports whether it was that. Its media type may be empty.
func (r *Redactor) encoded(ctx context.Context, text []byte, mediaType string, layer int) (redacted []byte, isText bool, err error) {
	mediaType = strings.ToLower(mediaType)
	alphabet := base64.StdEncoding
	if bytes.ContainsAny(text, "-_") {
		alphabet = base64.URLEncoding
	}
	compact := bytes.TrimRight(bytes.Join(bytes.Fields(text), nil), "=")
	data, err := alphabet.WithPadding(base64.NoPadding).AppendDecode(nil, compact)
	if err != nil {
		return nil, false, nil //nolint:nilerr // what is not base64 is redacted as it stands
	}
	charset, mark := charsetOf(data, mediaType)
	if data, err = charset.NewDecoder().Bytes(data[len(mark):]); err != nil || !isTextType(mediaType) && !looksLikeText(data) {
		return nil, false, err
	}
	if redacted, err = r.document(ctx, data, nil, layer+1); redacted == nil {
		return nil, true, err
	}
	data, err = charset.NewEncoder().Bytes(redacted)
	return alphabet.AppendEncode([]byte{}, slices.Concat([]byte(mark), data)), true, err
}

// charsetOf tells UTF-16, as Excel and PowerShell write it, from the rest, whose digits and addresses are ASCII.
func charsetOf(data []byte, mediaType string) (charset encoding.Encoding, mark string) {
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return little, "\xff\xfe"
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return big, "\xfe\xff"
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return encoding.Nop, "\xef\xbb\xbf"
	case !isTextType(mediaType) || len(data) < 2 || (data[0] == 0) == (data[1] == 0):
		return encoding.Nop, ""
	case data[0] == 0:
		return big, ""
	}
	return little, ""
}

func isTextType(mediaType string) bool {
	name, _, _ := strings.Cut(mediaType, ";")
	name = strings.TrimSpace(name)
	ends := func(ending string) bool { return strings.HasSuffix(name, ending) }
	return strings.HasPrefix(name, "text/") || slices.ContainsFunc(strings.Fields("json jsonl xml csv yaml toml sql rfc822"), ends)
}

// looksLikeText serves a wrong or missing type. A PDF can be all ASCII, and breaks if its length changes.
func looksLikeText(data []byte) bool {
	isControl := func(r rune) bool { return r < '\t' || '\r' < r && r < ' ' }
	return utf8.Valid(data) && !bytes.ContainsFunc(data, isControl) && !bytes.HasPrefix(data, []byte("%PDF-"))
}

// cutDataURL returns the type and the base64 of a data: URL, or no data.
func cutDataURL(text []byte) (mediaType string, data []byte) {
	if rest, isURL := bytes.CutPrefix(text, []byte("data:")); isURL {
		if before, data, found := bytes.Cut(rest, []byte(";base64,")); found && !bytes.ContainsAny(before, "@\n") && countDigits(before) < fewestDigits {
			return string(before), data
		}
	}
	return "", nil
}
