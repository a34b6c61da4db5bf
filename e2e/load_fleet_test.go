//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/standin"
	"nsx/internal/signin/keys"
	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/teamkit"
)

// replicaHeader tells a client, and the stand-in, which replica they are dealing with.
const replicaHeader = "Test-Replica"

// loadPatience outlasts the longest wait that the gateway may impose, which is that for a lost renewal.
const loadPatience = 90 * time.Second

// fleet is replicas of the real binary on a PostgreSQL of their own, behind a round-robin proxy.
type fleet struct {
	teamkit.Team
	t        testing.TB
	database *testkit.Cluster
	replicas []*replica
	client   *http.Client

	dir        string
	env, flags []string
	turn       atomic.Uint64
	// inspect, if set, sees every answer whole.
	inspect func(answer string)
}

type replica struct {
	name    string
	process *exec.Cmd
	// host is nil while it is down, so that the proxy passes it over.
	host atomic.Pointer[string]
	// logs has a file for each time that it was started.
	logs []string
}

type fleetOptions struct {
	replicas, people, slots int
	netSuite                http.Handler
	clientSecret            string
	inspect                 func(answer string)
}

func startFleet(t testing.TB, options fleetOptions) *fleet {
	t.Helper()
	f := &fleet{t: t, database: testkit.StartCluster(t), dir: t.TempDir(), inspect: options.inspect}
	netSuite, front := httptest.NewServer(options.netSuite), httptest.NewServer(f)
	t.Cleanup(netSuite.Close)
	t.Cleanup(front.Close)
	f.Team = teamkit.Team{URL: front.URL, NetSuite: netSuite.URL + standin.ConnectorPath}
	f.client = &http.Client{Timeout: loadPatience, Transport: &http.Transport{MaxIdleConnsPerHost: 4 * options.people}}
	t.Cleanup(f.client.CloseIdleConnections)
	f.env = []string{
		"NSX_KEYRING=off", keys.Variable + "=" + keys.New(), store.DatabaseVariable + "=" + f.database.URL, "NSX_CLIENT_SECRET=" + options.clientSecret,
	}
	f.flags = []string{
		"gateway", "--name", "netsuite", "--url", f.NetSuite, "--listen", "0", "--public-url", f.URL, "--no-client-documents", "--client-id", standin.ClientID,
		"--max-in-flight", strconv.Itoa(options.slots), "--max-sessions", strconv.Itoa(4 * options.people), "--rate", "10000",
	}
	// They start together, on an empty database.
	for i := range options.replicas {
		r := &replica{name: strconv.Itoa(i)}
		f.replicas = append(f.replicas, r)
		f.launch(r)
		t.Cleanup(func() { f.kill(r) })
	}
	for _, r := range f.replicas {
		f.awaitListening(r)
	}
	// The command would want a person at a terminal.
	settings, err := store.NewShared(f.dir, f.database.URL)
	if err == nil {
		err = errors.Join(settings.WriteBlob(t.Context(), "config.toml", []byte("read_only = false\n")), settings.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// command has a data folder of its own, so that all that is shared must be in the database.
func (f *fleet) command(args ...string) *exec.Cmd {
	cmd, home := exec.Command(testkit.Binary(f.t), args...), f.t.TempDir()
	cmd.Env = append([]string{"HOME=" + home, "NSX_DATA_DIR=" + home}, f.env...)
	return cmd
}

func (f *fleet) admin(args ...string) string {
	f.t.Helper()
	output, err := f.command(args...).CombinedOutput()
	if err != nil {
		f.t.Fatalf("nsx %q: %v\n%.2000s", args, err, output)
	}
	return string(output)
}

func (f *fleet) launch(r *replica) {
	f.t.Helper()
	log, err := os.Create(filepath.Join(f.dir, fmt.Sprintf("replica-%s-%d.log", r.name, len(r.logs))))
	if err != nil {
		f.t.Fatal(err)
	}
	defer log.Close()
	r.logs = append(r.logs, log.Name())
	r.process = f.command(append(slices.Clone(f.flags), "--header", replicaHeader+": "+r.name)...)
	r.process.Stdout, r.process.Stderr = log, log
	if err := r.process.Start(); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fleet) awaitListening(r *replica) {
	f.t.Helper()
	var log []byte
	listens := eventually(func() bool {
		log, _ = os.ReadFile(r.logs[len(r.logs)-1]) // it is then empty
		address, err := url.Parse(gjson.GetBytes(log, `..#(msg=="listening").url`).Str)
		if err != nil || address.Host == "" {
			return false
		}
		r.host.Store(&address.Host)
		return true
	})
	if !listens {
		f.t.Fatalf("replica %s did not start:\n%s", r.name, log)
	}
}

// kill sends SIGKILL. The proxy hears first, since the port may soon be another program's.
func (f *fleet) kill(r *replica) {
	r.host.Store(nil)
	_ = r.process.Process.Kill() // it may have been killed before
	_ = r.process.Wait()
}

func (f *fleet) restart(r *replica) {
	f.t.Helper()
	f.launch(r)
	f.awaitListening(r)
}

// readiness returns the status of a replica's /readyz, or 0.
func (f *fleet) readiness(r *replica) int {
	response, err := f.client.Get("http://" + *r.host.Load() + "/readyz")
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

// ServeHTTP is the proxy. It tries nothing twice, and passes on only whole answers.
func (f *fleet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for range f.replicas {
		next := f.replicas[f.turn.Add(1)%uint64(len(f.replicas))]
		if host := next.host.Load(); host != nil {
			w.Header().Set(replicaHeader, next.name)
			proxy := httputil.ReverseProxy{
				Transport:      f.client.Transport,
				Rewrite:        func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", *host },
				ModifyResponse: f.readWhole,
				ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
					http.Error(w, err.Error(), http.StatusBadGateway)
				},
			}
			proxy.ServeHTTP(w, r)
			return
		}
	}
	http.Error(w, "no replica is up", http.StatusBadGateway)
}

func (f *fleet) readWhole(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	if f.inspect != nil {
		f.inspect(fmt.Sprintf("%v\n%s", response.Header, body))
	}
	return err
}

// eventually reports whether something comes true within [loadPatience].
func eventually(isTrue func() bool) bool {
	for giveUp := time.Now().Add(loadPatience); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		if isTrue() {
			return true
		}
	}
	return false
}
