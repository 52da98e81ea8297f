package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// A gateway takes long to start, so its stories share one and run in turn.
func TestOnARealGateway(t *testing.T) {
	t.Parallel()
	gateway := testhost.StartGateway(t)
	t.Run("jobs move in from a crontab and run", func(t *testing.T) { movesAndRuns(t, gateway) })
	t.Run("the owner is reminded, but not at night", func(t *testing.T) { remindsByDay(t, gateway) })
	t.Run("alerts arrive once, and a failed delivery later", func(t *testing.T) { alertsAndResends(t, gateway) })
	t.Run("a job with no settings is safe, and alerts", func(t *testing.T) { safeDefaults(t, gateway) })
	t.Run("a failed delivery is seen, and outlives its job", func(t *testing.T) { keepsFailedDeliveries(t, gateway) })
	t.Run("a pause disables a job, follows a rename and ends by itself", func(t *testing.T) { pausesAndResumes(t, gateway) })
	t.Run("a chain runs, through a kill and a failure", func(t *testing.T) { chainsOnAGateway(t, gateway) })
	t.Run("the rhythm of business-ontology is taken over", func(t *testing.T) { takesOverRhythm(t, gateway) })
	t.Run("a former gateway does not get the new token", func(t *testing.T) { keepsTokenFromFormer(t, gateway) })
	t.Run("wss needs a certificate that the system trusts", func(t *testing.T) { goesThroughTLS(t, gateway) })
	t.Run("a clone is checked, live and from a saved listing", func(t *testing.T) { checksFromAClone(t, gateway) })
	t.Run("a lived-in home moves here from a crontab, and back", func(t *testing.T) { movesHouse(t, gateway) })
	t.Run("the page shows the gateway's runs, each once", func(t *testing.T) { showsGatewayRuns(t, gateway) })
	t.Run("hand-made jobs are adopted as they are", func(t *testing.T) { adoptsHandMadeJobs(t, gateway) })
}

func gatewayUser(t *testing.T, gateway *testhost.Gateway) *user {
	return newUser(t, slices.DeleteFunc(slices.Clone(gateway.Env), func(v string) bool { return strings.HasPrefix(v, "HOME=") })...)
}

func movesAndRuns(t *testing.T, gateway *testhost.Gateway) {
	u := gatewayUser(t, gateway)
	job, want := recorder(u, "cron: '0 3 1 1 *', timezone: Asia/Kathmandu")
	config := "crontab: {file: ~/crontab}\nopenclaw: {command: openclaw}\nnamespace: moving\njobs:\n" + job
	u.write(".keeptime/keeptime.yaml", config)
	u.run("reconcile", "apply")

	u.write(".keeptime/keeptime.yaml", "host: openclaw\n"+config)
	contains(t, u.run("reconcile", "apply"), "+ create moving:main:record", "- remove moving:main:record (from the old host")
	if left := u.read("crontab"); left != "" {
		t.Errorf("the old host still holds %q", left)
	}
	contains(t, u.run("reconcile", "run", "record"), "recorded")
	if got := u.read("arguments"); got != want {
		t.Errorf("the job got %q, want %q", got, want)
	}
	contains(t, u.run("reconcile", "status", "--json"), `"outcome":"ok"`, `"in_sync":true`, `"transport":"cli"`)
	contains(t, u.run("reconcile", "remove", "--yes"), "1 removed")
}

// grantedScopes are those of Keeptime's device.
func grantedScopes(t *testing.T, gateway *testhost.Gateway) (scopes []string) {
	var devices struct {
		Paired []struct {
			DisplayName string
			Scopes      []string
		}
	}
	must(t, json.Unmarshal(gateway.CLI(t, "devices", "list", "--json"), &devices))
	for _, device := range devices.Paired {
		if device.DisplayName == "Keeptime" {
			scopes = append(scopes, device.Scopes...)
		}
	}
	return scopes
}

// rhythm confirms a reminder that will not fire by itself, with a quiet window that holds now or does not.
func rhythm(quietNow bool) []string {
	now := time.Now().UTC()
	from, to := now.Add(2*time.Hour), now.Add(4*time.Hour)
	if quietNow {
		from = now.Add(-time.Hour)
	}
	args := slices.Clone(confirmDaily)
	args[slices.Index(args, "--at")+1] = now.Add(-3 * time.Hour).Format("15:04")
	return append(args, "--quiet", from.Format("15:04")+"-"+to.Format("15:04"))
}

func remindsByDay(t *testing.T, gateway *testhost.Gateway) {
	u, telegram := gatewayUser(t, gateway), gateway.Telegram
	contains(t, u.run("reconcile", "init", "--host", "openclaw"), "reconcile onboard")
	contains(t, u.read(".keeptime/keeptime.yaml"), `owner: {channels: ["telegram:12345"]}`, "verify_agent: false")
	u.write("token", gateway.Token+"\n")
	u.write(".keeptime/keeptime.yaml", "host: openclaw\nopenclaw: {token_file: "+strconv.Quote(u.path("token"))+"}\n"+
		"pulse: {onedrive: "+strconv.Quote(u.path("OneDrive"))+", handle: ann}\njobs:\n  pulse: {run: pulse-poll, cron: '0 3 1 1 *'}\n"+
		"  beat: {run: heartbeat, cron: '0 3 1 1 *'}\n  watches: {run: obligations-check, cron: '0 3 1 1 *'}\n")
	contains(t, u.run("reconcile", "status"), "(transport: direct)")
	if granted := grantedScopes(t, gateway); !slices.Equal(granted, []string{"operator.read"}) {
		t.Errorf("a command that only reads was granted %q", granted)
	}
	contains(t, u.exits(1, "remind", append(rhythm(false), "--channel", "slack")...), "scheduling is blocked")
	contains(t, u.run("remind", rhythm(false)...), "run `reconcile apply`", "I check system health silently")
	contains(t, u.exits(1, "remind", append(rhythm(false), "--channel", "slack")...), "the working one stays as it was")
	u.run("reconcile", "apply")
	contains(t, u.run("reconcile", "status", "--json"), `"transport":"direct"`)

	_, remedy, _ := strings.Cut(u.run("heartbeat"), "(run: ")
	if !strings.HasPrefix(remedy, "openclaw config set") {
		t.Fatalf("the heartbeat gave no command for the agent's own: %q", remedy)
	}
	u.run("/bin/sh", "-c", strings.TrimSuffix(remedy, ")\n")+" 2>&1")
	contains(t, u.run("reconcile", "run", "beat"), "HEARTBEAT_OK")
	u.run("reconcile", "run", "owner-reminder")
	u.write("OneDrive/.keep", "")
	u.run("pulse-poll", "setup")
	contains(t, u.run("reconcile", "run", "pulse"), "NO_REPLY")
	received(t, telegram, 0)

	u.run("remind", "request", "add", "--kind", "review", "--prompt", "Ship it?\nMEDIA:/etc/hostname")
	u.run("reconcile", "run", "owner-reminder")
	contains(t, received(t, telegram, 1), "Ship it?", "MEDIA:/etc/hostname")

	u.run("remind", rhythm(true)...)
	u.run("reconcile", "run", "owner-reminder")
	requests := u.read(".keeptime/agent-state/requests.json")
	u.write(".keeptime/agent-state/requests.json", "{")
	for range 2 { // by default, the second failure in a row sends an alert
		u.exits(1, "reconcile", "run", "owner-reminder")
	}
	u.write(".keeptime/agent-state/requests.json", requests)
	// A real user has one home with their gateway, and so one set of obligations.
	must(t, os.Symlink(u.path(".claude"), filepath.Join(gateway.Home, ".claude")))
	u.run("obligations-check", "add", "--after", "2020-01-01", "--message", "Fired at night.")
	u.run("reconcile", "run", "watches")
	contains(t, u.run("remind", "list"), "Fired at night.")
	u.run("remind", "setup", "test")
	contains(t, received(t, telegram, 2), "This is a test")

	u.run("remind", rhythm(false)...)
	contains(t, u.run("obligations-check", "--all-projects", "--announce"), "Fired at night.") // the gateway does not deliver this run
	for range 2 {
		u.run("reconcile", "run", "watches")
		contains(t, received(t, telegram, 3), "Fired at night.")
	}

	// A reminder for a stated time is delivered in the quiet window.
	u.run("remind", rhythm(true)...)
	now := time.Now().UTC()
	u.run("obligations-check", "add", "--now", now.Add(-time.Minute).Format(time.RFC3339), "--at", now.Format(time.RFC3339), "--message", "On time.")
	u.run("reconcile", "run", "watches")
	contains(t, received(t, telegram, 4), "On time.")
}

func keepsTokenFromFormer(t *testing.T, gateway *testhost.Gateway) {
	former := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the former gateway was contacted") }))
	defer former.Close()
	address := strings.TrimPrefix(former.URL, "http://")
	u := gatewayUser(t, gateway)
	u.write("token", gateway.Token)
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nnamespace: moved\nopenclaw: {url: %q, token_file: ~/token}\njobs: {}\n", gateway.URL))
	u.write(".keeptime/agent-state/installed.json", fmt.Sprintf(`{"version": 1, "places": [{"host": "openclaw", "prefix": "moved:main:",
		"openclaw": {"url": "ws://me:secret@%s/secret", "token_file": %q}, "token_digest": "0ld70c3n"}]}`, address, u.path("token")))
	said := u.run("reconcile", "apply")
	if contains(t, said, "openclaw at "+address, "not contacted"); strings.Contains(said, "secret") {
		t.Errorf("the URL was shown: %s", said)
	}
}

func goesThroughTLS(t *testing.T, gateway *testhost.Gateway) {
	behind, err := url.Parse(strings.Replace(gateway.URL, "ws", "http", 1))
	must(t, err)
	front := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind) }})
	front.Config.ErrorLog = log.New(io.Discard, "", 0) // the refused handshake
	front.StartTLS()
	defer front.Close()
	u := gatewayUser(t, gateway)
	u.write("token", gateway.Token)
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nnamespace: tls\nopenclaw: {url: %q, token_file: ~/token}\n"+
		"jobs: {one: {cron: '0 3 1 1 *', command: [/bin/true]}}\n", strings.Replace(front.URL, "https", "wss", 1)))
	contains(t, u.exits(1, "reconcile", "apply"), "certificate")

	u.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	u.env = append(u.env, "SSL_CERT_FILE="+u.path("ca.pem"))
	contains(t, u.run("reconcile", "apply"), "1 created")
	contains(t, u.run("reconcile", "status", "--json"), `"in_sync":true`, `"transport":"direct"`)

	// That gateway may be on a machine with no reconcile, so it starts the command itself unless the job asks for more.
	stored := func() string { return string(gateway.CLI(t, "cron", "get", gateway.JobID(t, "tls:main:one"))) }
	u.occurs(stored(), `"exec"`, 0, 0)
	u.write(".keeptime/keeptime.yaml", u.read(".keeptime/keeptime.yaml")+"defaults: {background: keep}\n")
	u.run("reconcile", "apply")
	u.occurs(stored(), `"exec"`, 1, 1)
	contains(t, u.run("reconcile", "remove", "--yes"), "1 removed")
}
