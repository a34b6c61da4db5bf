package testkit

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// FilesHolding returns the files in a folder and below whose bytes hold the text.
func FilesHolding(dir, text string) (files []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(text)) {
			files = append(files, path)
		}
		return err
	})
	return files, err
}
