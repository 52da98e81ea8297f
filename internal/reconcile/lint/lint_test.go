//go:build unix

package lint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct{ shell, script, want string }{
		{"sh", `cd /bin && ./sh; A=1; B=2 env; "$TOOL" x; exec true; umask 077; export C=$((1+2))`, ""},
		{"sh", `f() { :; }; f; command -v nope && nope; [ -x /no/x ] && /no/x`, ""},
		{"sh", `. /dev/null; nope`, ""},
		{"sh", `PATH=/opt nope; export PATH=/opt; nope2`, ""},
		{"sh", `find . -exec ls {} \; | grep '[[:alpha:]]{1,2}' >/dev/null 2>&1; date +%F; ls @{u}`, ""},
		{"bash", `[[ -f x ]] && source x &>log; a=(1 2)`, ""},
		{"sh", `true && A=1 nope -x | cat`, "runs nope, which is not on its PATH"},
		{"sh", `echo $(/no/such)`, "runs /no/such, which is missing"},
		{"sh", `./nope`, "runs ./nope"},
		{"noshell", `if`, "runs noshell"},
		{"sh", `echo "a`, "syntax error"},
		{"bash", `if true; then`, "syntax error"},
		{"sh", `[[ -f x ]]`, "`[[`"},
		{"sh", `date &>log`, "`&>`"},
		{"sh", `source x`, "`source`"},
		{"sh", `[ a == b ]`, "`==`"},
		{"sh", `ls a.{b,c}`, "{a,b}"},
		{"sh", `cat <(date)`, "shell: bash"},
		{"sh", `cat <<<a`, "shell: bash"},
		{"sh", `date "+\%F"`, "only a crontab line"},
	} {
		job := adapters.Job{Key: "a:b:c", Dir: t.TempDir(), Command: []string{c.shell, "-c", c.script}, Env: map[string]string{"PATH": "/usr/bin:/bin"}}
		found := Check([]adapters.Job{job})
		got := slices.Concat(found.Mistakes, found.Missing, found.MayMiss)
		if len(got) != min(1, len(c.want)) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
}

// jobAtHome returns a job that works in a home folder, which holds the script `here` and the folder `app`.
func jobAtHome(t *testing.T, command ...string) adapters.Job {
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "app"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"here", "app/inner", "app/python3"} {
		if err := os.WriteFile(filepath.Join(home, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return adapters.Job{Key: "a:b:c", Dir: home, Command: command, Env: map[string]string{"PATH": "/usr/bin:/bin:app", "HOME": home}}
}

func TestWhatIsSurelyMissing(t *testing.T) {
	for _, line := range []string{
		`./gone`, `gone -x`, `~/gone`, `"$HOME/gone" >>log 2>&1`, `${HOME}/gone`, `'/no/gone'`, `A=1 exec ./gone`,
		`sh gone`, `bash -eu ./gone a`, `/bin/sh ~/gone`, `python3 -u gone`, `env A=1 python3 gone`, `sh -c 'sh gone'`, `. ./gone && x`,
		`cd gone && ./inner`, `cd ~/app && ./gone`, `(cd app); ./gone`, `echo gone; date; ./gone`, `./here | ./gone`, `D=$(date +%F); ./gone`,
		`nice -n 5 timeout 1h ./gone`, `. ./here; /no/gone`,
		`date >>$HOME/gone/x.log 2>&1`, `./here 2>gone/x`, `cd app && ./inner >"gone/$(date +%F).log"`, `exec >~/gone/x`, `date | ./here >gone/x`,
	} {
		got := Check([]adapters.Job{jobAtHome(t, "sh", "-c", line)}).Missing
		if len(got) != 1 || !strings.Contains(got[0], "gone") {
			t.Errorf("%s: got %q", line, got)
		}
	}
	for name, change := range map[string]func(*adapters.Job){
		"a list":        func(j *adapters.Job) { j.Command = []string{"sh", "gone"} },
		"dir":           func(j *adapters.Job) { j.Dir += "/gone" },
		"env_file":      func(j *adapters.Job) { j.EnvFiles = []string{"/no/gone"} },
		"ping_url_file": func(j *adapters.Job) { j.PingURLFile = "/no/gone" },
	} {
		job := jobAtHome(t, "./here")
		change(&job)
		if got := Check([]adapters.Job{job}).Missing; len(got) != 1 || !strings.Contains(got[0], "gone") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestNoFalseAlarm(t *testing.T) {
	for _, line := range []string{
		`./here`, `sh here`, `cd app && ./inner`, `(cd app); ./here`, `cd app | ./here`, `inner`, `bash inner`, `cd "$X" && ./gone`, `cd; ./gone`,
		`gone || true`, `cd /no/gone || exit 0; ./gone`, `test -d /run/x && /no/gone`, `if [ -f x ]; then gone; fi`, `! gone`, `f() { gone; }`,
		`./here && /no/built`, `echo true >made; sh made`, `mkdir /no/d; cd /no/d`, `./here; sh /no/made`, `exit 0; gone`, `exec >log; exec 2>&1`,
		`sh -s gone`, `sh -o errexit here`, `sh +e here`, `python3 -m gone`, `python3 -c gone`, `python3 - gone`, `sh "$X"`, `sh gone*`, `sh <here`,
		`env -C app ./inner`, `env PATH=/no gone`, `timeout --signal KILL 5 ./here`, `timeout $T ./here`, `HOME=/x; ~/gone`, `${HOME%/*}/gone`, `~bob/gone`,
		`mkdir -p logs && ./here >logs/x`, `mkdir -p ~/a/b; date >~/a/x`, `./here; date >/no/made/x`, `date >gone/x || true`, `date >app/x`, `date >$D/gone/x`,
		`date >app$N/x`, `date >/dev/tcp/localhost/1`, "cat <<a/b\ngone/x\na/b", `date >/x`, `cd app >app/x`,
	} {
		if got := Check([]adapters.Job{jobAtHome(t, "sh", "-c", line)}).Missing; got != nil {
			t.Errorf("%s: got %q", line, got)
		}
	}
	for name, change := range map[string]func(*adapters.Job){
		"disabled":          func(j *adapters.Job) { j.Disabled = true },
		"in a container":    func(j *adapters.Job) { j.Container.Image = "a" },
		"a single run":      func(j *adapters.Job) { j.Cron = "@at 2020-01-01T00:00:00Z" },
		"a dot on the PATH": func(j *adapters.Job) { j.Env["PATH"], j.Command = ".:/bin", []string{"sh", "-c", "cd app && inner"} },
		"the host's folder": func(j *adapters.Job) { j.Dir = "" },
		"the host's PATH":   func(j *adapters.Job) { j.Env, j.Command = nil, []string{"gone"} },
	} {
		job := jobAtHome(t, "./gone")
		change(&job)
		if got := Check([]adapters.Job{job}).Missing; got != nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
