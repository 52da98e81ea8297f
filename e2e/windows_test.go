package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"keeptime/internal/testhost"
	tickargs "keeptime/internal/tick/args"
)

// The space is there because most paths of programs on Windows have one.
const (
	windowsPrograms = `C:\Program Files\Keeptime\`
	windowsHelper   = windowsPrograms + "helper.exe"
)

// Wine takes long to start, so the stories share one, each in a folder of its own.
func TestOnWindows(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	wine := testhost.StartWine(t, "Pacific/Auckland")
	build := exec.Command("go", "build", "-trimpath", "-tags", "urfave_cli_no_docs,gomailnotpl",
		"-o", filepath.Join(wine.Drive, "Program Files", "Keeptime")+"/", "../cmd/...", "./testdata/helper")
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, story := range map[string]func(windowsUser){
		"zone":       findsTheZone,
		"reminder":   setsUpAndReminds,
		"obligation": firesAnObligation,
		"pulse":      exchangesOverPulse,
		"parallel":   addsInParallel,
		"leftovers":  endsLeftovers,
		"shell":      runsOrRefusesStrings,
		"batch":      startsBatchFiles,
		"container":  refusesAWindowsFolderInAContainer,
		"queue":      queuesAndDelivers,
	} {
		t.Run(name, func(t *testing.T) { story(newWindowsUser(t, wine, name)) })
	}
}

// windowsUser runs Windows programs in a folder that is also the workspace.
type windowsUser struct {
	*user
	dir string // the folder, as Windows names it
}

func newWindowsUser(t *testing.T, wine *testhost.Wine, name string) windowsUser {
	name = "Zoë's " + name
	dir := `C:\` + name
	u := &user{t: t, home: filepath.Join(wine.Drive, name), launcher: []string{wine.Program}}
	u.env = append(slices.Clone(wine.Env), "KEEPTIME_WORKSPACE="+dir)
	must(t, os.Mkdir(u.home, 0o700))
	return windowsUser{u, dir}
}

// exe is the path of a built program. It is in the form that Linux uses, which Wine translates.
func (w windowsUser) exe(program string) string {
	return filepath.Join(w.home, "..", "Program Files", "Keeptime", program+".exe")
}

// wineNoise is a complaint of Wine itself that now and then follows the output of a program that succeeded.
var wineNoise = regexp.MustCompile(`(?m)^wine client error:.*\n`)

// exits is user.exits for a Windows program: a built one by its name, or any other by its path.
func (w windowsUser) exits(code int, program string, args ...string) string {
	w.t.Helper()
	if !filepath.IsAbs(program) {
		program = w.exe(program)
	}
	o := finish(w.command(program, args...))
	o.stderr = wineNoise.ReplaceAllString(o.stderr, "")
	if breach := o.breach(code); breach != "" {
		w.t.Fatalf("%s %q: %s\n%s%s", program, args, breach, o.stdout, o.stderr)
	}
	return o.stdout
}

func (w windowsUser) run(program string, args ...string) string {
	w.t.Helper()
	return w.exits(0, program, args...)
}

// tickArgs make reconcile run a job that is due, with any further settings and then "--" and the command.
func (w windowsUser) tickArgs(name string, rest ...string) []string {
	args := []string{"tick", "keeptime:main:" + name, "cron=* * * * *", "zone=UTC", "workspace=" + w.dir}
	args = append(args, rest...)
	for i := range args {
		args[i] = tickargs.Escape(args[i])
	}
	return args
}

// Wine sets its clock by TZ, which a real Windows does not have. So a batch file takes the variable away.
func findsTheZone(w windowsUser) {
	w.write("init.bat", "@set TZ=\r\n@\""+windowsPrograms+"reconcile.exe\" init\r\n")
	w.run(filepath.Join(w.home, "..", "windows", "system32", "cmd.exe"), "/c", "init.bat")
	contains(w.t, w.read("keeptime.yaml"), "timezone: Pacific/Auckland", "host: openclaw")
	w.run("reconcile", "validate")
}

func setsUpAndReminds(w windowsUser) {
	gateway := testhost.StartGateway(w.t)
	w.write("token", gateway.Token+"\r\n")
	w.write("keeptime.yaml", fmt.Sprintf("host: openclaw\r\nopenclaw: {url: %q, token_file: token}\r\n", gateway.URL)+
		"jobs:\r\n  heartbeat: {run: heartbeat, every: 2h}\r\n")
	w.run("remind", "setup", "confirm", "--recommended", "--to", "12345", "--quiet", "none")
	contains(w.t, w.run("reconcile", "apply"), "+ create keeptime:main:heartbeat")
	w.run("reconcile", "check")
	contains(w.t, w.run("remind", "setup", "show"), "Pacific/Auckland")

	contains(w.t, w.run("remind"), "NO_REPLY")
	contains(w.t, w.run("remind", "request", "add", "--kind", "review", "--prompt", `Publish "Черновик"?`), "req-001")
	contains(w.t, w.run("remind"), `Publish "Черновик"?`)
	w.run("remind", "request", "answer", "req-001", "--text", "Yes")
	contains(w.t, w.run("remind"), "NO_REPLY")

	// The scratch gateway has its agent's heartbeat off, which ours reports.
	contains(w.t, w.run("heartbeat"), "HEARTBEAT_DEGRADED agent_heartbeat: ")

	// A job with retries is stored as a call of reconcile, which has to read back the same.
	w.write("keeptime.yaml", w.read("keeptime.yaml")+"  again: {command: [hostname], every: 1d, retries: 1, enabled: false}\r\n")
	contains(w.t, w.run("reconcile", "apply"), "+ create keeptime:main:again")
	w.run("reconcile", "check")

	// A job that is not applied yet runs on this machine, where few programs work without Windows' own variables.
	w.write("show.bat", "@echo [%USERPROFILE%] [%TEMP%] [%APPDATA%]\r\n")
	w.write("keeptime.yaml", w.read("keeptime.yaml")+"  show: {command: [./show.bat], every: 1d}\r\n")
	if shown := w.run("reconcile", "run", "show"); strings.Count(shown, `[C:\`) != 3 {
		w.t.Errorf("a run by hand lacks variables: %s", shown)
	}
	w.write("keeptime.yaml", w.read("keeptime.yaml")+"  empty: {command: [hostname, ''], every: 1d}\r\n")
	contains(w.t, finish(w.command(w.exe("reconcile"), "plan")).stdout, "cannot pass an empty argument")
}

func firesAnObligation(w windowsUser) {
	w.run("obligations-check", "add", "Remind me to water the plants tomorrow at 3pm", "--now", "2027-01-04T00:00:00Z")
	contains(w.t, w.run("obligations-check", "--json", "--now", "2027-01-05T01:59:00Z"), `"fired":0`)
	contains(w.t, w.run("obligations-check", "--now", "2027-01-05T02:00:00Z"), "water the plants")
	contains(w.t, w.run("obligations-check", "--json", "--now", "2027-01-05T02:15:00Z"), `"fired":0`)

	// What a runner finds under Task Scheduler waits as a notice.
	w.run("reconcile", "init")
	w.run("obligations-check", "add", "Remind me to feed the cat in 2 hours", "--now", "2027-01-06T00:00:00Z")
	w.run("obligations-check", "--announce", "--now", "2027-01-06T02:00:00Z")
	contains(w.t, w.run("remind", "list", "--now", "2027-01-06T02:01:00Z"), "feed the cat")
}

func exchangesOverPulse(w windowsUser) {
	const inbox, project = "/Documents/Pulse/jobs/pending", "/Documents/Pulse/projects/contoso.yaml"
	const toBob, toAnn = "ann/Bob Stone's files - pending", "bob/Ann Lee's files - pending"
	pulse := func(who string, args ...string) string {
		u := *w.user
		u.env = append(slices.Clone(u.env), "OneDriveCommercial="+w.dir+`\`+who)
		return windowsUser{&u, w.dir}.run("pulse-poll", args...)
	}
	syncOne := func(shortcut, who string) { // OneDrive's part
		files, err := os.ReadDir(w.path(shortcut))
		if err != nil || len(files) != 1 {
			w.t.Fatalf("%s holds %v, want one message: %v", shortcut, files, err)
		}
		must(w.t, os.Rename(w.path(shortcut+"/"+files[0].Name()), w.path(who+inbox+"/"+files[0].Name())))
	}
	must(w.t, os.MkdirAll(w.path(toBob), 0o700))
	must(w.t, os.MkdirAll(w.path(toAnn), 0o700))
	pulse("ann", "setup", "--handle", "ann")
	pulse("bob", "setup", "--handle", "bob")
	w.write("ann"+project, "project: Contoso\r\n")
	w.write("bob"+project, "project: Contoso\r\ncommitments:\r\n  - {what: Deliver the runbook, due: 2027-02-01}\r\n")
	pulse("bob", "share", "contoso", "--always")

	contains(w.t, pulse("ann", "ask", "Bob", "When is the runbook due?", "--project", "contoso"), "Sent → Bob")
	syncOne(toBob, "bob")
	contains(w.t, pulse("bob"), "Answered Ann")
	syncOne(toAnn, "ann")
	contains(w.t, pulse("ann"), "Enriched team_context on contoso")
	contains(w.t, w.read("ann"+project), "Deliver the runbook")
	contains(w.t, pulse("ann"), "Inbox quiet. 1 teammate reachable.")
}

// Readers run beside the writers, because on Windows an open file cannot be replaced.
func addsInParallel(w windowsUser) {
	w.write("keeptime.yaml", "timezone: UTC\n")
	var all sync.WaitGroup
	var words []string
	for i := range 8 {
		word := fmt.Sprintf("item-%d", i)
		words = append(words, word)
		for _, cmd := range []*exec.Cmd{
			w.command(w.exe("remind"), "request", "add", "--kind", "review", "--prompt", word),
			w.command(w.exe("obligations-check"), "add", "--every", "2h", "--message", word),
			w.command(w.exe("remind"), "list"),
		} {
			all.Go(func() {
				if o := finish(cmd); o.exit != 0 {
					w.t.Errorf("%q: %+v", cmd.Args, o)
				}
			})
		}
	}
	all.Wait()
	contains(w.t, w.run("remind", "list"), append(words, "req-008")...)
	contains(w.t, w.run("obligations-check", "list"), words...)
}

func endsLeftovers(w windowsUser) {
	w.write("keeptime.yaml", "timezone: UTC\n")
	tick := func(code int, name string, settings []string, verb string) string {
		return w.exits(code, "reconcile", w.tickArgs(name, append(settings, "--", windowsHelper, verb, name+".lock")...)...)
	}
	contains(w.t, tick(1, "left", []string{"timeout=2m"}, "leave"), "it left helper.exe running in the background, which was killed")
	contains(w.t, w.run("helper", "held", "left.lock"), "false")
	contains(w.t, tick(1, "hung", []string{"timeout=5s"}, "hang"), "timed out")
	contains(w.t, w.run("helper", "held", "hung.lock"), "false")

	// This run's output is not read: Wine hands our pipe on to every descendant, so it would not end before the holder.
	keeps := w.tickArgs("kept", "timeout=2m", "background=keep", "--", windowsHelper, "leave", "kept.lock")
	must(w.t, w.command(w.exe("reconcile"), keeps...).Run())
	contains(w.t, w.run("helper", "held", "kept.lock"), "true")
}

func runsOrRefusesStrings(w windowsUser) {
	w.write("open requests.json", `[{"prompt": "Sign the lease?"}]`)
	w.write("keeptime.yaml", `requests: {command: 'cd . && type "open requests.json"'}`)
	contains(w.t, w.run("remind", "list"), "Sign the lease?")

	w.write("requests.cmd", "@type \"open requests.json\"\r\n")
	w.write("keeptime.yaml", `requests: {command: ['.\requests.cmd', plain]}`)
	contains(w.t, w.run("remind", "list"), "Sign the lease?")
	w.write("keeptime.yaml", `requests: {command: ['.\requests.cmd', 'R&D']}`)
	o := finish(w.command(w.exe("remind"), "list"))
	contains(w.t, o.stdout, "a batch file cannot safely be given an argument with '&'")

	for cfg, want := range map[string]string{
		`jobs: {a: {every: 1h, command: echo hi}}`:             "Windows has no /bin/sh",
		`jobs: {a: {every: 1h, command: echo hi, shell: cmd}}`: "cmd.exe does not take a line with -c",
		`requests: {command: "echo a\necho b"}`:                "takes one line",
	} {
		w.write("keeptime.yaml", "host: openclaw\n"+cfg)
		contains(w.t, w.exits(1, "reconcile", "validate"), want)
	}
	w.write("keeptime.yaml", "host: openclaw\njobs:\n  a: {every: 1h, command: echo hi, only_on: some-other-machine}\n"+
		"  b: {every: 1h, command: echo hi, shell: '"+windowsHelper+"'}\n")
	w.run("reconcile", "validate")
}

func startsBatchFiles(w windowsUser) {
	w.write("keeptime.yaml", "timezone: UTC\n")
	w.write("R&D/say.bat", "@echo got %1\r\n@exit /b 3\r\n")
	folder := w.dir + `\R&D`
	for i, program := range []string{folder + `\say.bat`, folder + `\say`, "./say.bat", `.\say`, "say"} {
		tick := func(name, argument string) string {
			return w.exits(1, "reconcile", w.tickArgs(fmt.Sprint(name, i), "timeout=2m", "dir="+folder, "env=PATH="+folder, "--", program, argument)...)
		}
		contains(w.t, tick("plain", "two words"), "exit 3", `got "two words"`)
		contains(w.t, tick("refused", "x&echo"), "a batch file cannot safely be given an argument with '&'")
	}
	// With no space in it, a path gets no quotes by the usual rules.
	w.write("../A&B/say.bat", "@exit /b 3\r\n")
	contains(w.t, w.exits(1, "reconcile", w.tickArgs("bare", "timeout=2m", "--", `C:\A&B\say.bat`)...), "exit 3")
}

func refusesAWindowsFolderInAContainer(w windowsUser) {
	w.write("kubectl.cmd", `@echo {"kind": "CronJobList", "items": [{}]}`+"\r\n")
	w.write("keeptime.yaml", "host: kubernetes\nkubernetes: {namespace: a, image: app, command: ./kubectl.cmd}\n"+
		"jobs: {a: {every: 1h, command: [/app/export], dir: /app}}\n")
	contains(w.t, w.exits(1, "reconcile", "plan"), "no folder that a container can have")
}

func queuesAndDelivers(w windowsUser) {
	channel := func(command string) {
		w.write("keeptime.yaml", "host: openclaw\nchannels: {desk: {type: command, max_length: 8, command: '"+command+"'}}\n")
	}
	job := func(name, says string) []string {
		return w.tickArgs(name, "timeout=2m", "channel=desk", "--", `C:\windows\system32\cmd.exe`, "/c", "echo", says)
	}
	works := `"` + windowsHelper + `" append "got it.txt"`
	got := func() string { return strings.Join(strings.Fields(w.read("got it.txt")), "") }

	channel("exit 75")
	contains(w.t, w.exits(1, "reconcile", job("first", "one-long-message")...), "exit status 75")
	contains(w.t, w.run("remind", "list"), "one-long-message")
	channel(works)
	w.run("reconcile", job("second", "two")...)
	if got() != "one-long-messagetwo" {
		w.t.Errorf("the channel got %q", w.read("got it.txt"))
	}

	// With a file in the place of the queue, a message waits in the spare folder.
	must(w.t, os.RemoveAll(w.path("agent-state/queue")))
	w.write("agent-state/queue", "")
	channel("exit 75")
	w.exits(1, "reconcile", job("third", "three")...)
	must(w.t, os.Remove(w.path("agent-state/queue")))
	channel(works)
	w.run("reconcile", job("fourth", "four")...)
	if got() != "one-long-messagetwothreefour" {
		w.t.Errorf("the channel got %q", w.read("got it.txt"))
	}
}
