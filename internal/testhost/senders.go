package testhost

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/web"
)

// Ntfy is a real ntfy server on loopback. It has no accounts.
type Ntfy struct{ address string }

// NtfyMessage is one that ntfy accepted.
type NtfyMessage struct{ Title, Message string }

// StartNtfy serves until the test ends. The flags are those of `ntfy serve`.
func StartNtfy(t testing.TB, flags ...string) Ntfy {
	t.Helper()
	NotShort(t)
	address := freeAddress(t)
	config := filepath.Join(t.TempDir(), "server.yml") // keeps it from reading the machine's own
	if err := os.WriteFile(config, []byte("listen-http: "+address+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	startServer(t, "ntfy", append([]string{"serve", "--config", config}, flags...), address)
	return Ntfy{address}
}

// URL is the `url` of a shoutrrr channel that posts to the topic.
func (n Ntfy) URL(topic string) string { return "ntfy://" + n.address + "/" + topic + "?scheme=http" }

// Messages returns those of a topic, oldest first.
func (n Ntfy) Messages(t testing.TB, topic string) (messages []NtfyMessage) {
	t.Helper()
	for line := range bytes.Lines(fetch(t, "http://"+n.address+"/"+topic+"/json?poll=1")) {
		messages = append(messages, decodeJSON[NtfyMessage](t, line))
	}
	return messages
}

// Mailpit is a real mail server on loopback. It takes mail of up to 1 MB, for addresses at example.org.
type Mailpit struct{ smtp, api string }

// Mail is one that Mailpit accepted.
type Mail struct {
	Subject, Text, HTML string
	To, Cc, Bcc         []struct{ Address string }
}

// StartMailpit serves until the test ends.
func StartMailpit(t testing.TB) Mailpit {
	t.Helper()
	NotShort(t)
	m := Mailpit{smtp: freeAddress(t), api: freeAddress(t)}
	startServer(t, "mailpit", []string{
		"--smtp", m.smtp, "--listen", m.api, "--database", filepath.Join(t.TempDir(), "mail.db"), "--disable-version-check",
		"--smtp-disable-rdns", "--max-message-size", "1", "--smtp-allowed-recipients", `@example\.org$`,
	}, m.smtp, m.api)
	return m
}

// URL is the `url` of a shoutrrr channel that mails the recipient.
func (m Mailpit) URL(recipient string) string {
	return "smtp://" + m.smtp + "/?from=keeptime@example.org&to=" + recipient
}

// Latest returns the newest mail.
func (m Mailpit) Latest(t testing.TB) Mail {
	t.Helper()
	return decodeJSON[Mail](t, fetch(t, "http://"+m.api+"/api/v1/message/latest"))
}

func freeAddress(t testing.TB) string { return fmt.Sprintf("127.0.0.1:%d", FreePort(t)) }

// startServer returns when the program listens on all the addresses.
func startServer(t testing.TB, name string, args []string, addresses ...string) {
	t.Helper()
	folders := []string{filepath.Join(cacheDir(), "senders", "bin")}
	program := child.LookIn(append(folders, filepath.SplitList(os.Getenv("PATH"))...), name)
	if program == "" {
		Missing(t, name, "micromamba create -y -p "+filepath.Dir(folders[0])+" -c conda-forge ntfy mailpit")
	}
	server := exec.CommandContext(t.Context(), program, args...)
	server.Env = []string{"HOME=" + t.TempDir()}
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	deadline := time.Now().Add(time.Minute)
	for len(addresses) > 0 {
		connection, err := net.Dial("tcp", addresses[0])
		switch {
		case err == nil:
			_ = connection.Close()
			addresses = addresses[1:]
		case time.Now().After(deadline):
			t.Fatalf("%s did not start: %v", name, err)
		default:
			time.Sleep(20 * time.Millisecond)
		}
	}
}

func fetch(t testing.TB, address string) []byte {
	t.Helper()
	reply, err := web.Get(t.Context(), address, nil)
	if err != nil || !reply.OK() {
		t.Fatalf("%s: %v %s", address, err, reply.Explain(nil))
	}
	return reply.Body
}

func decodeJSON[T any](t testing.TB, data []byte) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
