// Command release does the parts of a release that GoReleaser cannot. .ci/release runs it.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nsx/internal/cli"
	"nsx/internal/install"
	"nsx/plugin"
)

const usage = `usage:
  release version
  release notices
  release plugin DIR OS/ARCH=BINARY...
  release bundle DIR OS/ARCH=BINARY`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "version":
		fmt.Println(plugin.Version())
		return nil
	case len(args) == 1 && args[0] == "notices":
		return writeNotices(os.Stdout)
	case len(args) > 2 && args[0] == "plugin":
		layout := install.Layout{Coverage: cli.Apps().Coverage(), Binaries: map[install.Platform]string{}}
		for _, arg := range args[2:] {
			platform, binary := parseBuild(arg)
			layout.Binaries[platform] = binary
		}
		if err := layout.Write(args[1]); err != nil {
			return err
		}
		return share(args[1])
	case len(args) == 3 && args[0] == "bundle":
		platform, binary := parseBuild(args[2])
		return writeBundle(args[1], platform, binary)
	}
	return errors.New(usage)
}

func parseBuild(arg string) (platform install.Platform, binary string) {
	name, binary, _ := strings.Cut(arg, "=")
	platform.OS, platform.Arch, _ = strings.Cut(name, "/")
	return platform, binary
}

// share lets everyone read and run what the owner can. An installed tree is private; a shipped one is not.
func share(dir string) error {
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		readAndRun := info.Mode() & 0o500
		return os.Chmod(path, info.Mode()|readAndRun>>3|readAndRun>>6)
	})
}
