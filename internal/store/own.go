package store

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ExportsDir is the folder in the data folder that is for the user's files.
const ExportsDir = "exports"

// CheckUserFile refuses a path that a user named for output if writing there
// would replace or create one of nsx's own files, by any of that file's names.
func (s *Store) CheckUserFile(path string) error {
	target := realPath(path)
	inside, isInside := within(realPath(s.Path()), target)
	if isInside && !isForUser(inside) || s.hasLinkTo(target) || isProgram(target) {
		return fmt.Errorf("%s is, or would be, one of nsx's own files; pick a place outside %s", path, s.Path())
	}
	return nil
}

// isForUser reports whether nsx never keeps a file at this place in the data folder.
func isForUser(inside string) bool {
	top, _, isNested := strings.Cut(filepath.ToSlash(inside), "/")
	if isNested {
		return top == ExportsDir
	}
	return slices.Contains([]string{".csv", ".xlsx", ".html", ".jsonl", ".log"}, filepath.Ext(top))
}

// hasLinkTo reports whether one of nsx's files is the target too: as a hard
// link, or as a symbolic link to it or to a folder above it.
func (s *Store) hasLinkTo(target string) (found bool) {
	root := realPath(s.Path())
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error { // what cannot be listed is passed over
		inside, _ := filepath.Rel(root, path)
		if entry == nil || entry.IsDir() || inside == ExportsDir || isForUser(inside) {
			return nil
		}
		found = sameFile(path, target)
		if !found && entry.Type()&fs.ModeSymlink != 0 {
			_, found = within(realPath(path), target)
		}
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func isProgram(target string) bool {
	program, err := os.Executable()
	return err == nil && sameFile(program, target)
}

// within returns where target lies in root. Folders are compared as files,
// since a file system may ignore letter case.
func within(root, target string) (inside string, ok bool) {
	for above := target; ; above = filepath.Dir(above) {
		if above == root || sameFile(above, root) {
			inside, err := filepath.Rel(above, target)
			return inside, err == nil
		}
		if above == filepath.Dir(above) {
			return "", false
		}
	}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// realPath follows the links in a path, even where its end does not exist yet.
func realPath(path string) string {
	const mostLinks = 40
	return followLinks(path, mostLinks)
}

// followLinks never cleans a path before it has followed its links: "link/.." is not ".".
func followLinks(path string, linksLeft int) string {
	const separator = string(filepath.Separator)
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if name == "" {
		return filepath.Clean(path)
	}
	if dir == "" {
		working, err := os.Getwd()
		if err != nil {
			return path
		}
		dir = working
	}
	dir = followLinks(dir, linksLeft)
	path = filepath.Join(dir, name)
	link, err := os.Readlink(path)
	if err != nil || linksLeft == 0 {
		return path
	}
	if !filepath.IsAbs(link) {
		link = dir + separator + link
	}
	return followLinks(link, linksLeft-1)
}
