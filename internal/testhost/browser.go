package testhost

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Browser is one tab of a headless Chromium, driven over its DevTools pipe.
type Browser struct {
	// Requests are the addresses that the pages have asked for, their own included.
	Requests []string

	t        *testing.T
	commands *os.File
	answers  *os.File
	reader   *bufio.Reader
	lastID   int
	session  string
}

// Params are those of a DevTools command.
type Params map[string]any

// StartBrowser starts a Chromium with a profile of its own, and ends it with the test.
func StartBrowser(t *testing.T) *Browser {
	NotShort(t)
	program, err := exec.LookPath("chromium")
	if err != nil {
		Missing(t, "chromium", "install Chromium")
	}
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // t.TempDir fails if a late helper process still writes there
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	b := &Browser{t: t}
	theirCommands, commands, commandsErr := os.Pipe()
	answers, theirAnswers, answersErr := os.Pipe()
	if commandsErr != nil || answersErr != nil {
		t.Fatal(commandsErr, answersErr)
	}
	cmd.Env, cmd.ExtraFiles = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}, []*os.File{theirCommands, theirAnswers}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = theirCommands.Close(), theirAnswers.Close()
	b.commands, b.answers, b.reader = commands, answers, bufio.NewReader(answers)
	t.Cleanup(func() {
		_, _ = commands.Close(), answers.Close() // it ends when its pipe does
		kill := time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		kill.Stop()
		_ = os.RemoveAll(profile)
	})
	tab := b.Call("Target.createTarget", Params{"url": "about:blank"})
	b.session = b.Call("Target.attachToTarget", Params{"targetId": tab.TargetID, "flatten": true}).SessionID
	b.Call("Page.enable", nil)
	b.Call("Network.enable", nil)
	return b
}

// Answer has those parts of a command's result that tests use.
type Answer struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value string }
	ExceptionDetails    json.RawMessage
}

// Call sends a command, and waits for its answer.
func (b *Browser) Call(method string, params Params) Answer {
	b.t.Helper()
	b.send(method, params)
	return b.await("")
}

func (b *Browser) send(method string, params Params) {
	b.lastID++
	command, _ := json.Marshal(struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{b.lastID, method, params, b.session})
	_, _ = b.commands.Write(append(command, 0)) // await notices a browser that is gone
}

// await reads until an event, or with "" until the answer to the last command.
func (b *Browser) await(event string) Answer {
	b.t.Helper()
	_ = b.answers.SetReadDeadline(time.Now().Add(3 * time.Minute))
	for {
		var message struct {
			ID     int
			Method string
			Params struct{ Request struct{ URL string } }
			Result Answer
			Error  json.RawMessage
		}
		data, err := b.reader.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(data[:len(data)-1], &message)
		}
		switch {
		case err != nil || message.Error != nil || message.Result.ExceptionDetails != nil:
			b.t.Fatalf("Chromium: %v %s", err, data)
		case message.Method == "Network.requestWillBeSent":
			b.Requests = append(b.Requests, message.Params.Request.URL)
		case message.Method == event && (event != "" || message.ID == b.lastID):
			return message.Result
		}
	}
}

// Open loads a file.
func (b *Browser) Open(path string) {
	b.t.Helper()
	b.send("Page.navigate", Params{"url": "file://" + path})
	b.await("Page.loadEventFired")
}

// Eval returns the value of a JavaScript expression, as a string.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	return b.Call("Runtime.evaluate", Params{"expression": "String(" + expression + ")"}).Result.Value
}

// Screen sets the size of the window, and whether the reader prefers "light" or "dark".
func (b *Browser) Screen(width, height int, scheme string) {
	b.t.Helper()
	b.Call("Emulation.setDeviceMetricsOverride", Params{"width": width, "height": height, "deviceScaleFactor": 1.5, "mobile": false})
	b.Call("Emulation.setEmulatedMedia", Params{"features": []Params{{"name": "prefers-color-scheme", "value": scheme}}})
}
