//go:build unix

package upstream

import (
	"os"
	"os/exec"
	"syscall"
)

// setApart gives the server a process group. Ctrl-C then reaches only the gateway,
// which lets open calls finish, and a server ends with its launcher, such as npx.
func setApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func signalAll(leader *os.Process, signal syscall.Signal) error {
	return syscall.Kill(-leader.Pid, signal)
}
