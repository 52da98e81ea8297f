//go:build unix

package move

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters/hosttest"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

var annsPaths = newPathMap(Folders{"/home/ann", "/home/ann/ops"}, Folders{"/home/ann/x", "/srv/kt"})

func TestPathsInAScriptAreMapped(t *testing.T) {
	for old, want := range map[string]string{
		`cp "/home/ann/ops/a" /home/ann/opsx`:    `cp "/srv/kt/a" /home/ann/x/opsx`,
		"PATH=/home/ann/a:/bin:/home/ann/b go":   "PATH=/home/ann/x/a:/bin:/home/ann/x/b go",
		"tar -C/home/ann >/home/ann/.log":        "tar -C/home/ann/x >/home/ann/x/.log",
		`ls ~/ops "$HOME/ops/a" ~/opsx`:          `ls /srv/kt "/srv/kt/a" ~/opsx`,
		`echo "is $(cat /home/ann/a)" --a=~/ops`: `echo "is $(cat /home/ann/x/a)" --a=/srv/kt`,
		"ls ${D:-/home/ann} `ls /home/ann`":      "ls ${D:-/home/ann/x} `ls /home/ann/x`",
		`bash -lc 'cd /home/ann && ls'`:          `bash -lc 'cd /home/ann/x && ls'`,
		`sh -c "/home/ann/a /home/ann/b"`:        `sh -c '/home/ann/x/a /home/ann/x/b'`,
		`sh -c "/home/ann/a $B"`:                 "",
		`sh -c /home/ann/$B`:                     "",
		`sh -c "ls /srv"`:                        "",
		`P=$(sh -c 'ls nas:/home/ann')`:          "",
		`ssh nas "find /home/ann/old -delete"`:   "",
		`docker run -v /srv:/home/ann/a image`:   "",
		"ssh nas <<E\n/home/ann/wipe\nE":         "",
		`echo 'Wipe /home/ann' # /home/ann`:      "",
		`ls /home/ann "`:                         "",
		"TO=nas:/home/ann ls /home/anna /home/ann.old /mnt/home/ann nas:/home/ann https://a.example/home/ann": "",
	} {
		if got, n := annsPaths.inScript(old); got != cmp.Or(want, old) || (n == 0) != (want == "") {
			t.Errorf("%q became %q, with %d changes", old, got, n)
		}
	}
}

func TestANewFolderIsQuotedForTheShell(t *testing.T) {
	for _, home := range []string{"/a b", "/o'x", `/$a"b`} {
		paths := newPathMap(Folders{"/old", "/old/ops"}, Folders{home, "/srv"})
		line, _ := paths.inScript(`printf '<%s>' /old/a '/old/b' "/old/c"; sh -c 'printf "<%s>" /old/d'; sh -c "printf '<%s>' /old/e"; ` +
			`printf '<%s>' ""/old/f; V=/\":/old/g; printf '<%s>' "${V#*:}"`)
		got, err := exec.Command("/bin/sh", "-c", line).Output()
		if want := strings.ReplaceAll("<H/a><H/b><H/c><H/d><H/e><H/f><H/g>", "H", home); err != nil || string(got) != want {
			t.Errorf("%s printed %q: %v", line, got, err)
		}
	}
}

func TestWhichSpellingsOfAFolderAreMapped(t *testing.T) {
	t.Setenv("HOME", "/new")
	for _, c := range []struct {
		from       Folders
		word, want string
	}{
		{Folders{"/old", "/old/ops"}, "~/ops/a", "~/kt/a"},
		{Folders{"/old", "/oldest/ops"}, "~est/ops", "~est/ops"},
		{Folders{`C:\Users\ann`, `D:\ops`}, "C:/Users/ann/a", "/new/a"},
		{Folders{"/new", "/new/ops"}, "/new/a", "/new/a"},
	} {
		paths := newPathMap(c.from, Folders{"/new", "/new/kt"})
		if got, n := paths.inWord("", c.word); got != c.want || (n == 0) != (c.word == c.want) || paths.mentions(c.word) != n {
			t.Errorf("%+v: got %q, with %d changes and %d mentions", c, got, n, paths.mentions(c.word))
		}
	}
}

func TestAnOldFolderIsNoticedThroughQuotes(t *testing.T) {
	paths := newPathMap(Folders{"/old h", "/ops"}, Folders{"/new", "/ops"})
	for _, line := range []string{`cat /old\ h/x`, `cat /"old h"/x`, `cat '/old h/x'`} {
		if n := paths.mentions(line); n != 1 {
			t.Errorf("%s has %d mentions", line, n)
		}
	}
}

func TestOnlyPathsAndCommandsAreMapped(t *testing.T) {
	// NEW stands where the path has to change, and OLD where it must not.
	const source = `# Copied from OLD.
x-shared: &shared
  dir: NEW # the usual one
path: [NEW/bin, /bin]
jobs:
  env:
    <<: *shared
    description: OLD is tidied

    command: [sh, -c, 'cd NEW', NEW/a, ls OLD]
    env: {PATH: "/bin:NEW/bin", PASSWORD: OLD/hunter2}
  b:
    <<: *shared
    prompt: OLD/notes has the news
    env_file: NEW/b.env
    command: |
      cd NEW
      up --token hunter2hunter2
pulse: {onedrive: NEW/OneDrive}
`
	var mapped []Mapped
	var left []string
	got, err := config.Edited("", []byte(strings.NewReplacer("NEW", "/home/ann", "OLD", "/home/ann").Replace(source)), func(root yamlfile.Mapping) error {
		mapped, left = annsPaths.inSettings(root)
		return nil
	})
	if err != nil || string(got) != strings.NewReplacer("NEW", "/home/ann/x", "OLD", "/home/ann").Replace(source) {
		t.Errorf("got %s, %v", got, err)
	}
	if want := []string{"jobs.env.description", "jobs.env.command", "jobs.env.env.PASSWORD", "jobs.b.prompt"}; !slices.Equal(left, want) {
		t.Errorf("left %q", left)
	}
	i := slices.IndexFunc(mapped, func(m Mapped) bool { return m.Setting == "jobs.b.command" })
	if i < 0 || !strings.HasPrefix(mapped[i].After, "cd /home/ann/x\n") || strings.Contains(mapped[i].Before+mapped[i].After, "hunter2") {
		t.Errorf("the plan shows %q", mapped)
	}
}

func TestSecretsAndRequestsKeepTheOldHome(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	r := reconciletest.Applied(t, &hosttest.Memory{}, "timezone: UTC\nrequests: {command: ~/ask "+home+"/list}\njobs: {a: {every: 1h, command: date, env_file: a.env}}")
	kept := map[string]string{"a.env": "REMOTE=" + home + "/hunter2", "agent-state/requests.json": `{"prompt": "` + home + ` can go?"}`}
	for name, content := range kept {
		_ = os.WriteFile(filepath.Join(string(r.Config.Dir), name), []byte(content), 0o600)
	}
	e, err := Export(t.Context(), r, ExportOptions{File: filepath.Join(home, "a.tgz"), Secrets: true})
	if err != nil {
		t.Fatal(err)
	}
	newHome := t.TempDir()
	t.Setenv("HOME", newHome)
	dir := workspace.Dir(t.TempDir())
	warnings := strings.Join(restored(t, e.Archive, dir, RestoreOptions{}).Result(true).Warnings, "\n")
	for name, want := range kept {
		if got, _ := os.ReadFile(filepath.Join(string(dir), name)); string(got) != want {
			t.Errorf("%s became %s", name, got)
		}
	}
	if !strings.Contains(warnings, "a.env still names") || strings.Contains(warnings, "hunter2") {
		t.Errorf("got the warnings %s", warnings)
	}
	if got := state.LastApply(dir).Requests.Command; !slices.Contains(got, "~/ask "+newHome+"/list") {
		t.Errorf("the record of the last apply has %q", got)
	}
}
