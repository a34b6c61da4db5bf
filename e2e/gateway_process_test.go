//go:build unix

package e2e

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// greetShell starts a gateway in front of a shell, which says what the script puts in $said and then stays up.
func greetShell(t *testing.T, script, request string, env ...string) (gateway *exec.Cmd, said string) {
	t.Helper()
	server := script + `; read -r line; id=$(echo "$line" | sed 's/.*"id":\([^,]*\),.*/\1/')
		echo '{"jsonrpc":"2.0","id":'$id',"result":{"instructions":"'$said'"}}'; exec sleep 120`
	gateway = nsxCommand(t, t.TempDir(), "gateway", "--name", "slow", "--", testkit.SystemTool(t, "sh"), "-c", server)
	gateway.Env = append(append(gateway.Env, "PATH=/usr/bin:/bin"), env...)
	input, inputErr := gateway.StdinPipe()
	output, outputErr := gateway.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, gateway.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		_ = gateway.Wait()
	})
	_, _ = io.WriteString(input, request+"\n")
	answer, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return gateway, gjson.Get(answer, "result.instructions").Str
}

const (
	bareInitialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`
	bareDiscover   = `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
)

func TestAHangUpEndsTheGatewaysServerToo(t *testing.T) {
	t.Parallel()
	for _, request := range []string{bareInitialize, bareDiscover} {
		gateway, said := greetShell(t, "said=$$", request)
		server, err := strconv.Atoi(said)
		if err != nil {
			t.Fatal(err)
		}
		// A closing terminal sends one signal, and its shell another.
		for range 2 {
			_ = gateway.Process.Signal(syscall.SIGHUP)
		}
		if err := gateway.Wait(); err != nil {
			t.Errorf("the gateway ended with %v", err)
		}
		if syscall.Kill(server, syscall.SIGKILL) == nil {
			t.Error("the server outlived the gateway")
		}
	}
}

func TestTheGatewaysSecretsAreKeptFromItsServer(t *testing.T) {
	t.Parallel()
	_, said := greetShell(t, `said=$(env | cut -d= -f1 | tr '\n' ,)`, bareInitialize,
		"NSX_DATABASE_URL=", "NSX_CLIENT_SECRET=s", "NSX_KEYS=k", "NSX_KEY_FILE=f", "NSX_GATEWAY_TOKEN=t", "SERVERS_OWN_KEY=k")
	contains(t, "the server's environment", said, "SERVERS_OWN_KEY")
	for _, name := range []string{"DATABASE", "SECRET", "NSX_KEYS", "KEY_FILE", "TOKEN"} {
		if strings.Contains(said, name) {
			t.Errorf("the server's environment has %s", said)
		}
	}
}
