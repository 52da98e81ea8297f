//go:build unix

package lint

import (
	"slices"
	"strings"
	"testing"

	"keeptime/adapters"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct{ shell, script, want string }{
		{"sh", `cd /srv && ./run; A=1; B=2 env; "$TOOL" x; exec true; umask 077; export C=$((1+2))`, ""},
		{"sh", `f() { :; }; f; command -v nope && nope; [ -x /no/x ] && /no/x`, ""},
		{"sh", `. venv/bin/activate; nope`, ""},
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
		got := slices.Concat(found.Mistakes, found.Missing)
		if len(got) != min(1, len(c.want)) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
}
