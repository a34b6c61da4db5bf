package owntools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/ops"
	"nsx/internal/store"
	"nsx/internal/table"
)

// maxAttachmentBytes keeps an answer, in base64, under the 16 MB at which hosts give up.
const maxAttachmentBytes = 8 << 20

// export saves a file for the gateway's own user. Any other caller is on
// another machine, and gets it in the answer.
func (t Tools) export(ctx context.Context, o ops.Ops, request ops.ExportRequest) (guard.Result, error) {
	file, err := o.Export(ctx, request)
	if err != nil {
		return guard.Result{}, err
	}
	var result guard.Result
	var where string
	switch {
	case o.Caller == "":
		path, err := save(o.Store, t.ExportDir, file)
		if err != nil {
			return result, fmt.Errorf("cannot save the export: %w; the user can choose another folder with the gateway's --export-dir", err)
		}
		where = "to " + path + ". Tell the user where it is."
	case len(file.Data) > maxAttachmentBytes:
		return result, fmt.Errorf("the file has %s, and an answer carries at most 8 MiB; filter the result or keep fewer columns first", humanize.IBytes(uint64(len(file.Data))))
	default:
		where = "as the attached " + file.Name + "."
		result.Media = []jsontext.Value{attachment(file, request.Format)}
	}
	said := append([]string{fmt.Sprintf("Exported %s %s", table.Count(file.Rows, "row"), where)}, file.Notes...)
	result.Blocks = []string{guard.Say(said...)}
	return result, nil
}

// save never replaces a file, which the user may have worked in.
func save(s *store.Store, dir string, file ops.File) (string, error) {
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

func attachment(file ops.File, format ops.Format) jsontext.Value {
	kind := "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	if format == ops.CSV {
		kind = "text/csv"
	}
	resource := rpc.Object{}.With("uri", rpc.JSON("nsx:exports/"+file.Name)).With("mimeType", rpc.JSON(kind)).With("blob", rpc.JSON(file.Data))
	return rpc.Object{}.With("type", rpc.JSON("resource")).With("resource", resource.JSON()).JSON()
}
