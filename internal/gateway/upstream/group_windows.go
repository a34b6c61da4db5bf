package upstream

import (
	"os"
	"os/exec"
	"syscall"
)

// setApart keeps Ctrl-C from the server, so that the gateway can let open calls finish.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func signalAll(leader *os.Process, _ syscall.Signal) error { return leader.Kill() }
