//go:build bench

package bench

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

var cpuTime = flag.Bool("cpu-time", false, "report CPU time, which a busy machine disturbs less than the time on the clock")

// sandbox is a scratch home, with the built programs first on PATH.
type sandbox struct {
	t    *testing.T
	home string
	env  []string
}

// bin holds copies of the built programs, as an install makes. A file that the linker has just written starts a fifth
// more slowly, since the kernel caches it in small pieces.
var bin string

func newSandbox(t *testing.T, env ...string) *sandbox {
	home := t.TempDir()
	return &sandbox{t, home, append(env, "HOME="+home, "PATH="+bin+":/usr/bin:/bin", "LC_ALL=C.UTF-8")}
}

// tickOf returns the command with which cron would start a job in the file ~/crontab.
func (d *sandbox) tickOf(job string) string {
	return strings.TrimSuffix(testhost.CronCommand(d.sh(`grep "$1" crontab`, job)), " >/dev/null\n")
}

func (d *sandbox) write(name, content string) {
	path := filepath.Join(d.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

func (d *sandbox) sh(script string, args ...string) string {
	cmd := exec.Command("/bin/sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Env, cmd.Dir = d.env, d.home
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", script, args, err, out)
	}
	return string(out)
}

// time returns a command's median, in milliseconds. prepare is a shell script, run before each try.
func (d *sandbox) time(runs int, prepare, command string) float64 {
	args := []string{"-N", "--style=none", "--export-json=times.json", fmt.Sprint("--runs=", runs), fmt.Sprint("--warmup=", runs/10), command}
	if prepare != "" {
		d.write("prepare.sh", prepare)
		args = append(args, "--prepare=sh -e prepare.sh")
	}
	d.sh(`hyperfine "$@"`, args...)
	var report struct {
		Results []struct{ Median, User, System float64 }
	}
	if err := json.Unmarshal([]byte(d.sh("cat times.json")), &report); err != nil {
		d.t.Fatal(err)
	}
	if *cpuTime {
		return (report.Results[0].User + report.Results[0].System) * 1000
	}
	return report.Results[0].Median * 1000
}

// inTurns returns the median of each of a round's figures. A machine's pace drifts within seconds, and so figures
// that are to be compared take turns.
func inTurns(rounds int, round func() []float64) []float64 {
	var all [][]float64
	for range rounds {
		all = append(all, round())
	}
	medians := make([]float64, len(all[0]))
	for i := range medians {
		slices.SortFunc(all, func(a, b []float64) int { return cmp.Compare(a[i], b[i]) })
		medians[i] = all[rounds/2][i]
	}
	return medians
}

// memory returns a command's peak resident size, in MB.
func (d *sandbox) memory(prepare, command string) float64 {
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(d.sh("exec 3>&1 >/dev/null\n"+prepare+"\n/usr/bin/time -qo peak -f %M "+command+" 2>&1 || true; cat peak >&3")), 64)
	if err != nil {
		d.t.Fatal(err)
	}
	return kilobytes * 1024 / 1e6
}

func lines(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format+"\n", i)
	}
	return out.String()
}
