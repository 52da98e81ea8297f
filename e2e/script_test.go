package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"keeptime/internal/testhost"
)

// TestScripts runs testdata/script/*.txtar, in which HOME is the script's folder. Beside testscript's own commands:
//
//	[!] PROGRAM ARGS…     exits 0 (with !, 1) and keeps the output contract
//	exit2 PROGRAM ARGS…   likewise, with exit 2
//	[!] fire NAME TIME    runs the job's line in the file crontab as cron would, and shows its stdout
//	replace FILE OLD NEW  edits by hand; \n is a newline
//	github                gh reaches a GitHub that holds the pull requests in the file pulls.json
//	jira                  $JIRA_URL is a Jira that holds the issues in the file issues
//	snapshot, untouched   no file was written between the two
func TestScripts(t *testing.T) {
	dependOnSource()
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"exit2": func(ts *testscript.TestScript, _ bool, args []string) { expectExit(ts, 2, args...) },
		"fire":  fire, "replace": replace, "snapshot": snapshot, "untouched": untouched, "github": github, "jira": jira,
	}
	for _, program := range programs {
		commands[program] = func(ts *testscript.TestScript, fails bool, args []string) {
			expectExit(ts, exitCode(fails), append([]string{program}, args...)...)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", Cmds: commands, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "PATH="+safePath(), "BIN="+bin, "TZ=UTC")
			return nil
		},
	})
}

func exitCode(fails bool) int {
	if fails {
		return 1
	}
	return 0
}

func expectExit(ts *testscript.TestScript, code int, argv ...string) {
	var o outcome
	err := ts.Exec(argv[0], argv[1:]...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		o.exit = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	o.stdout, o.stderr = ts.ReadFile("stdout"), ts.ReadFile("stderr")
	if breach := o.breach(code); breach != "" {
		ts.Fatalf("%s", breach)
	}
}

// tickCommand is the shell command of a job's crontab line, with its stdout left to be seen.
func tickCommand(crontab, name string) string {
	for line := range strings.Lines(crontab) {
		if strings.Contains(line, ":"+name+" cron=") && !strings.HasPrefix(line, "#") {
			return strings.TrimSuffix(testhost.CronCommand(line), " >/dev/null\n")
		}
	}
	return "echo no such line >&2; exit 9"
}

func fire(ts *testscript.TestScript, fails bool, args []string) {
	command := tickCommand(ts.ReadFile("crontab"), args[0])
	expectExit(ts, exitCode(fails), "env", "-i", "HOME="+ts.Getenv("HOME"), "PATH=/usr/bin:/bin", "KEEPTIME_NOW="+args[1], "sh", "-c", command)
}

func replace(ts *testscript.TestScript, _ bool, args []string) {
	content, old, edit := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(content, old) {
		ts.Fatalf("no %q in:\n%s", old, content)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, old, edit, 1)), 0o600))
}

func fingerprint(ts *testscript.TestScript) string {
	var files strings.Builder
	ts.Check(filepath.Walk(ts.Getenv("WORK"), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&files, path, info.Size(), info.ModTime().UnixNano())
		}
		return err
	}))
	return files.String()
}

func snapshot(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("SNAPSHOT", fingerprint(ts)) }

func untouched(ts *testscript.TestScript, _ bool, _ []string) {
	if before, after := ts.Getenv("SNAPSHOT"), fingerprint(ts); before != after {
		ts.Fatalf("files were written:\n%s\nbecame\n%s", before, after)
	}
}

func github(ts *testscript.TestScript, _ bool, _ []string) {
	path := ts.MkAbs("pulls.json")
	for _, variable := range testhost.ServeGitHub(ts.Value("t").(testing.TB), func() (pulls []testhost.PullRequest, err error) {
		data, _ := os.ReadFile(path)
		err = json.Unmarshal(data, &pulls)
		return pulls, err
	}) {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
}

func jira(ts *testscript.TestScript, _ bool, _ []string) {
	path := ts.MkAbs("issues")
	server := httptest.NewServer(testhost.Jira(func() string {
		data, _ := os.ReadFile(path)
		return string(data)
	}))
	ts.Defer(server.Close)
	ts.Setenv("JIRA_URL", server.URL)
	ts.Setenv("JIRA_EMAIL", "me@example.org")
	ts.Setenv("JIRA_API_TOKEN", testhost.JiraToken)
}
