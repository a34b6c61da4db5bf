// Package browser drives headless Chromium for tests, as a person would: by
// the words on links, buttons and labels. Any failure ends the test.
package browser

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nsx/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "save pictures of the pages in this folder")

// patience is how long one step may take on a busy machine.
const patience = 90 * time.Second

const desktopWidth, phoneWidth = 1100, 375

// Tab is the one tab of a browser that has cookies of its own.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Start starts a browser, which ends with the test. Without Chromium the test is skipped.
func Start(t testing.TB) *Tab {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testkit.SystemTool(t, "chromium")), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.NoInheritEnv, chromedp.Env("HOME="+t.TempDir(), "PATH="+os.Getenv("PATH")), chromedp.WindowSize(desktopWidth, 700),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// No name but the loopback's resolves, so no test reaches past this machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	}
	for _, name := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		options = append(options, chromedp.Flag(name, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // stop kills a browser that did not close
		stop()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Tab{t: t, ctx: ctx}
}

func run[T any](tab *Tab, doing string, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatalf("%s: %v", doing, err)
	}
	return value
}

// navigate takes steps that load a page, and returns its status after any redirects.
func (tab *Tab) navigate(doing string, steps ...chromedp.Action[chromedp.Void]) int {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, steps...)
	if err != nil || response == nil {
		tab.t.Fatalf("%s loaded no page: %v", doing, err)
	}
	return int(response.Status)
}

// Open loads a page, and returns its status.
func (tab *Tab) Open(address string) int {
	tab.t.Helper()
	return tab.navigate("opening "+address, chromedp.Navigate(address))
}

// Evaluate returns the value of a JavaScript expression as text. A page's content policy does not stop it.
func (tab *Tab) Evaluate(expression string) string {
	tab.t.Helper()
	return run(tab, "evaluating "+expression, chromedp.Evaluate[string]("String("+expression+")"))
}

// URL returns the address of the page.
func (tab *Tab) URL() string { return tab.Evaluate("location.href") }

// Text returns the words on the page.
func (tab *Tab) Text() string { return tab.Evaluate("document.body.innerText") }

// Expect ends the test unless the page has each of the texts.
func (tab *Tab) Expect(texts ...string) {
	tab.t.Helper()
	page := tab.Text()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			tab.t.Fatalf("%s lacks %q:\n%s", tab.URL(), text, page)
		}
	}
}

// find returns the first element of a kind whose words begin with the text, or else hold it.
func (tab *Tab) find(kind, text string) string {
	tab.t.Helper()
	element := fmt.Sprintf(`(all => all.find(e => e.innerText.trim().startsWith(%[2]q)) ?? all.find(e => e.innerText.includes(%[2]q)))([...document.querySelectorAll(%[1]q)])`, kind, text)
	if tab.Evaluate("!!"+element) != "true" {
		tab.t.Fatalf("%s has no %s with %q:\n%s", tab.URL(), kind, text, tab.Text())
	}
	return element
}

// Click follows the button or link with these words, by keyboard, and returns the status of the page that it leads to.
func (tab *Tab) Click(text string) int {
	tab.t.Helper()
	tab.Evaluate(tab.find("button, a", text) + ".focus()")
	return tab.navigate("pressing "+text, chromedp.KeyEvent(kb.Enter))
}

// Choose clicks a label or a summary, to tick its box or unfold it.
func (tab *Tab) Choose(text string) {
	tab.t.Helper()
	tab.Evaluate(tab.find("label, summary", text) + ".click()")
}

// Fill sets the value of the field with this label.
func (tab *Tab) Fill(label, value string) {
	tab.t.Helper()
	tab.Evaluate(fmt.Sprintf("%s.control.value = %q", tab.find("label", label), value))
}

// Attach chooses a file in the field with this label.
func (tab *Tab) Attach(label, path string) {
	tab.t.Helper()
	run(tab, "attaching "+path, chromedp.SetUploadFiles(chromedp.JSPath(tab.find("label", label)+".control"), []string{path}))
}

// Download follows the link with these words, and returns the file that the browser saved.
func (tab *Tab) Download(text string) (name string, content []byte) {
	tab.t.Helper()
	dir := tab.t.TempDir()
	_, err := chromedp.Call(tab.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
	tab.check(err)
	tab.Evaluate(tab.find("a", text) + ".focus()")
	run(tab, "pressing "+text, chromedp.KeyEvent(kb.Enter))
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		files, err := os.ReadDir(dir)
		tab.check(err)
		if len(files) == 1 && !strings.HasSuffix(files[0].Name(), ".crdownload") && !strings.HasPrefix(files[0].Name(), ".") {
			if content, err = os.ReadFile(filepath.Join(dir, files[0].Name())); err == nil && len(content) > 0 {
				return files[0].Name(), content
			}
		}
	}
	tab.t.Fatalf("%q gave no file:\n%s", text, tab.Text())
	return "", nil
}

// Look checks that the page fits a phone and a desktop, and that each field has a label.
// With -screenshots it saves a picture at each width.
func (tab *Tab) Look(name string) {
	tab.t.Helper()
	if fields := tab.Evaluate(`[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter(e => !e.labels.length).map(e => e.name)`); fields != "" {
		tab.t.Errorf("%s: fields without a label: %s", name, fields)
	}
	for _, screen := range []struct {
		name  string
		width int64
	}{{"phone", phoneWidth}, {"desktop", desktopWidth}} {
		run(tab, "resizing", chromedp.EmulateViewport(screen.width, 700))
		if tab.Evaluate("document.documentElement.scrollWidth > innerWidth") == "true" {
			tab.t.Errorf("%s is wider than a %s", name, screen.name)
		}
		if *screenshots != "" {
			picture := run(tab, "taking a picture", chromedp.FullScreenshot(100))
			tab.check(os.WriteFile(filepath.Join(*screenshots, name+"-"+screen.name+".png"), picture, 0o600))
		}
	}
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}
