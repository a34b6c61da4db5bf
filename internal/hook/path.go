package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nsx/internal/store"
)

// extendPath has the agent's shell look in dir first. The host sources envFile
// with a POSIX shell on every platform, and keeps it across a compaction.
func extendPath(envFile, dir string) error {
	if envFile == "" || dir == "" {
		return nil
	}
	quoted := "'" + strings.ReplaceAll(posixPath(dir), "'", `'\''`) + "'"
	line := fmt.Sprintf("export PATH=%s:\"$PATH\"\n", quoted)

	existing, err := os.ReadFile(envFile)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if strings.Contains(string(existing), line) {
		return nil
	}
	if len(existing) > 0 && existing[len(existing)-1] != '\n' {
		line = "\n" + line
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, store.FileMode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}

// posixPath writes C:\x as /c/x, because a colon ends an entry of PATH.
func posixPath(dir string) string {
	volume := filepath.VolumeName(dir)
	if drive, ok := strings.CutSuffix(volume, ":"); ok {
		dir = "/" + strings.ToLower(drive) + dir[len(volume):]
	}
	return filepath.ToSlash(dir)
}
