package approval

import (
	"cmp"
	"os"
	"os/user"
)

// LocalUser names whoever runs this process, for the audit log.
func LocalUser() string {
	current, err := user.Current()
	if err != nil {
		return cmp.Or(os.Getenv("USER"), "the machine's user")
	}
	return current.Username
}
