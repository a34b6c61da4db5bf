package owntools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/downloads"
	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/rawjson"
	"nsx/internal/store"
	"nsx/internal/table"
)

// maxAttachmentBytes keeps an answer, in base64, under the 16 MB at which hosts give up.
const maxAttachmentBytes = 8 << 20

// deliver saves a file for the gateway's own user. Any other caller is on another
// machine, and gets a link if they can sign in to the pages, or else the file in the answer.
func (t Tools) deliver(ctx context.Context, call guard.Call, file op.File) (said string, attached []jsontext.Value, err error) {
	var where string
	switch {
	case call.Caller == "":
		path, err := save(t.Guard.Store(), t.ExportDir, file)
		if err != nil {
			return "", nil, fmt.Errorf("cannot save the export: %w; the user can choose another folder with the gateway's --export-dir", err)
		}
		if err := file.Written(path); err != nil {
			return "", nil, errors.Join(err, os.Remove(path))
		}
		where = "to " + path + ". Tell the user where it is."
	case t.hasPages(call):
		if err := file.Written(file.Name); err != nil {
			return "", nil, err
		}
		kept, err := downloads.Store{Guard: t.Guard}.Save(ctx, call, file.Name, file.Data)
		if err != nil {
			return "", nil, err
		}
		where = fmt.Sprintf("as %s. Give the user this link, which only they can open, until %s: %s", table.Line(file.Name, 0), kept.Expires.Format(time.DateOnly), t.PagesURL+kept.Path())
	case len(file.Data) > maxAttachmentBytes:
		return "", nil, fmt.Errorf("the file has %s, and an answer carries at most 8 MiB; filter the result or keep fewer columns first", humanize.IBytes(uint64(len(file.Data))))
	default:
		if err := file.Written(file.Name); err != nil {
			return "", nil, err
		}
		where = "as the attached " + file.Name + "."
		attached = []jsontext.Value{attachment(file)}
	}
	return guard.Say(append([]string{fmt.Sprintf("Exported %s %s", table.Count(file.Count, file.Noun), where)}, file.Notes...)...), attached, nil
}

func (t Tools) hasPages(call guard.Call) bool { return t.PagesURL != "" && call.Person.ID != "" }

// save never replaces a file, which the user may have worked in.
func save(s *store.Store, dir string, file op.File) (string, error) {
	if err := s.CheckUserFile(filepath.Join(dir, file.Name)); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, store.DirMode); err != nil {
		return "", err
	}
	extension := filepath.Ext(file.Name)
	for name, copies := file.Name, 2; ; copies++ {
		out, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, store.FileMode)
		if errors.Is(err, os.ErrExist) {
			name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(file.Name, extension), copies, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = out.Write(file.Data)
		if err = errors.Join(err, out.Close()); err != nil {
			os.Remove(out.Name())
		}
		return out.Name(), err
	}
}

func attachment(file op.File) jsontext.Value {
	resource := rawjson.Object{}.With("uri", rawjson.Encode("nsx:exports/"+file.Name)).With("mimeType", rawjson.Encode(downloads.MediaType(file.Name))).With("blob", rawjson.Encode(file.Data))
	return rawjson.Object{}.With("type", rawjson.Encode("resource")).With("resource", resource.JSON()).JSON()
}
