package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const smallDiskVariable = "NSX_TEST_SMALL_DISK"

// TestFullDisk runs itself again in a mount namespace of its own, where its
// data folder is a file system of 2 MB that it can really fill.
func TestFullDisk(t *testing.T) {
	if dir := os.Getenv(smallDiskVariable); dir != "" {
		onASmallDisk(t, dir)
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, "-test.run=^TestFullDisk$", "-test.v")
	cmd.Env = append(os.Environ(), smallDiskVariable+"="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		t.Fatalf("%s", output)
	}
	if err != nil || strings.Contains(string(output), "--- SKIP") {
		t.Skipf("this system allows no file system of the test's own: %v\n%s", err, output)
	}
}

func onASmallDisk(t *testing.T, dir string) {
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=2m"); err != nil {
		t.Skip(err)
	}
	f := newDataFolder(t, dir)
	write, read := hookInput("write", "ns_createRecord", createInput(1)), hookInput("read", "ns_getRecord", readInput)
	f.run(read, "hook", "pre")
	f.run("", "preview", "ns_createRecord", createInput(1))
	filler := filepath.Join(dir, "filler")
	if err := os.WriteFile(filler, make([]byte, 4<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}

	if answer := f.run(write, "hook", "pre"); !strings.Contains(answer, `"permissionDecision":"deny"`) || !strings.Contains(answer, "the disk has room") {
		t.Errorf("a write: %s", answer)
	}
	if answer := f.run(read, "hook", "pre"); strings.Contains(answer, "permissionDecision") || !strings.Contains(answer, "unguarded") {
		t.Errorf("a read: %s", answer)
	}
	if answer := f.run(read, "hook", "post"); strings.Contains(answer, "updatedToolOutput") {
		t.Errorf("a read's result: %s", answer)
	}
	f.run("", "audit", "verify")

	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	if answer := f.run(write, "hook", "pre"); !strings.Contains(answer, `"permissionDecision":"ask"`) {
		t.Errorf("the write, once there is room: %s", answer)
	}
	f.run("", "audit", "verify")
}
