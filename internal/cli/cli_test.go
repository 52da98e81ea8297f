package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"keeptime/internal/base/text"
)

type printed struct {
	stdout, stderr string
	code           int
}

func tempFile(t *testing.T, content string) *os.File {
	t.Helper()
	file, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	if _, err := file.WriteAt([]byte(content), 0); err != nil {
		t.Fatal(err)
	}
	return file
}

func contentOf(file *os.File) string {
	data, _ := os.ReadFile(file.Name())
	return string(data)
}

func execute(t *testing.T, program *Command, stdin string, words ...string) printed {
	t.Helper()
	t.Setenv("KEEPTIME_WORKSPACE", "env")
	t.Setenv("KEEPTIME_NOW", "")
	on := streams{tempFile(t, stdin), tempFile(t, ""), tempFile(t, "")}
	code := run(t.Context(), program, words, on)
	return printed{contentOf(on.stdout), contentOf(on.stderr), code}
}

// echo is a program that prints how it has read its arguments.
func echo() *Command {
	action := func(_ context.Context, c *Call) (Result, error) {
		return Result{Summary: fmt.Sprintf("%s %q %q w=%s n=%d tags=%q write=%t limit=%s year=%d", c.Command.Name, c.Args, c.Verbatim,
			c.String("workspace"), c.Int("n"), c.StringSlice("tag"), c.MayWrite, text.Duration(c.timeout), c.Clock.Fixed.Year())}, nil
	}
	return &Command{Name: "p", Help: "# p add\nIt adds.\n\nTruly.\n\n# p show\nIt shows.\n", Flags: []Flag{Int("n", 1, "")}, Commands: []*Command{
		{Name: "add", Args: "NAME [TEXT…]", Writes: true, Timeout: time.Hour, Flags: []Flag{Strings("tag", ""), Switch("all", "")}, Action: action},
		{Name: "show", Args: "[NAME]", Action: action},
	}}
}

func TestFlagsMayStandAnywhere(t *testing.T) {
	for line, want := range map[string]string{
		"show":                                        `show [] [] w=env n=1 tags=[] write=false limit=5m year=1`,
		"--tag a,b -w x add --all show --tag":         `--tag needs a value`,
		"--tag a,b -w x add --all show -n=2":          `add ["show"] [] w=x n=2 tags=["a,b"] write=true limit=1h`,
		"add - --tag --json --tag=c --dry-run":        `add ["-"] [] w=env n=1 tags=["--json" "c"] write=false`,
		"add help -- --json -h":                       `add ["help" "--json" "-h"] ["--json" "-h"]`,
		"show --timeout 0 --now 2027-01-01T00:00:00Z": `limit=876000h year=2027`,
		"show --json":                                 `{"status":"ok"`,
		"add --version":                               "p " + Version(),
		"help add":                                    "p add [command options] NAME",
		"add --help --json":                           `"path":"p add","args":"NAME [TEXT…]","usage":"","description":"It adds.\n\nTruly.","options":[{"spellings":["--tag"],"value":"VALUE"`,
		"show --help --json":                          `"options":[{"spellings":["-n"],"value":"VALUE","usage":""},{"spellings":["--workspace"`,
		"add --help":                                  "It adds.",
		"add -h":                                      "p add [command options] NAME",
	} {
		if got := execute(t, echo(), "", strings.Fields(line)...); !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %s", line, got, want)
		}
	}
	if got := execute(t, echo(), "", "add", "- buy milk", "--json=false"); !strings.HasPrefix(got.stdout, `add ["- buy milk"]`) {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"":                   "name a command: add, show; see `p --help`",
		"x --help --json":    `unknown command \"x\"`,
		"x show":             `unknown command "x"`,
		"shwo":               `unknown command "shwo" (did you mean "show"?)`,
		"add":                "missing NAME; see `p add --help`",
		"show a show":        `unexpected argument "show"`,
		"show --jsn":         "unknown flag --jsn (did you mean --json?)",
		"show --tag a":       "unknown flag --tag;",
		"show -n x":          `--n cannot be "x"`,
		"show -w=":           "--workspace is empty",
		"show --now today":   `--now: "today" is not`,
		"show --timeout 5":   `--timeout: "5" is not`,
		"show --nope --json": `{"status":"error","summary":"unknown flag --nope`,
	} {
		if got := execute(t, echo(), "", strings.Fields(line)...); got.code != 1 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %s", line, got, want)
		}
	}
}

func TestWhatIsPrinted(t *testing.T) {
	failure, warned := errors.Join(errors.New("a"), errors.New("b")), []string{"w"}
	const errorLines = "error: a\nerror: b\n"
	unseen := func() error { return failure }
	for name, c := range map[string]struct {
		result Result
		err    error
		flag   string
		want   printed
	}{
		"nothing":      {want: printed{"Done.\n", "", 0}},
		"in order":     {Result{Summary: "s", Details: []string{"d\x1b[2J"}, Warnings: warned}, nil, "", printed{"d\nwarning: w\ns\n", "", 0}},
		"strict":       {Result{Warnings: warned, BareWarnings: true}, nil, "--strict", printed{"w\nDone.\n", "", 2}},
		"excused":      {Result{Warnings: warned, Excused: warned, Text: "t\a"}, nil, "--strict", printed{"t\n", "", 0}},
		"warned":       {Result{Warned: true}, nil, "--strict", printed{"Done.\n", "", 2}},
		"found":        {Result{Found: true, File: "f\r\n"}, nil, "", printed{"f\r\n", "", 2}},
		"failed":       {Result{Found: true}, failure, "", printed{errorLines, errorLines, 1}},
		"for an owner": {Result{ForOwner: true, ExitCode: 7, Summary: "s"}, failure, "", printed{"s\n" + errorLines, "", 7}},
		"own stderr":   {Result{Stderr: new("e")}, failure, "", printed{errorLines, "e", 1}},
		"silent":       {Result{Silent: true, Summary: "s"}, failure, "", printed{"", errorLines, 1}},
		"unrecorded":   {Result{Printed: unseen}, nil, "", printed{"Done.\n", "", 1}},
		"JSON": {Result{Status: "quiet", Summary: "<s>\nt", File: "f", Printed: unseen, Data: struct{ L []int }{List([]int(nil))}}, nil, "--json",
			printed{`{"status":"quiet","summary":"<s> t","L":[]}` + "\n", "", 0}},
		"failed JSON": {Result{Status: "quiet", Warnings: warned}, failure, "--json",
			printed{`{"status":"error","summary":"a","warnings":["w"],"errors":["a","b"]}` + "\n", errorLines, 1}},
	} {
		program := &Command{Name: "p", Action: func(context.Context, *Call) (Result, error) { return c.result, c.err }}
		if got := execute(t, program, "", strings.Fields(c.flag)...); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOneFileGetsAnErrorOnce(t *testing.T) {
	both := tempFile(t, "")
	printer{streams: streams{stdout: both, stderr: both}}.print(Result{}, io.EOF)
	if got := contentOf(both); got != "error: EOF\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCouldNotBePrintedDoesNotCountAsPrinted(t *testing.T) {
	closed := tempFile(t, "")
	_ = closed.Close()
	counted := false
	code := printer{streams: streams{stdout: closed}}.print(Result{Printed: func() error { counted = true; return nil }}, nil)
	if code != 1 || counted {
		t.Errorf("exit %d, counted %t", code, counted)
	}
}

func TestFinishFollowsAPanicButNotARefusal(t *testing.T) {
	program := &Command{
		Name:   "p",
		Action: func(context.Context, *Call) (Result, error) { panic("oops") },
		Finish: func(_ context.Context, _ *Call, _ Result, err error) (Result, error) {
			return Result{Summary: "after " + err.Error()}, nil
		},
	}
	if got := execute(t, program, ""); got.code != 0 || !strings.HasPrefix(got.stdout, "after internal error") {
		t.Errorf("got %+v", got)
	}
	program.Guard = func(*Call) error { return io.EOF }
	if got := execute(t, program, ""); got.code != 1 || got.stdout != "error: EOF\n" {
		t.Errorf("got %+v", got)
	}
}

func TestSlowWorkIsGivenUp(t *testing.T) {
	for takes, want := range map[time.Duration]string{time.Minute + stopGrace + time.Second: "done", time.Hour: ""} {
		synctest.Test(t, func(t *testing.T) { // the clock is simulated
			result, err := runWithTimeout(t.Context(), time.Minute, func(ctx context.Context) (Result, error) {
				AllowToStop(ctx, 2*time.Second)
				time.Sleep(takes)
				return Result{Summary: "done"}, nil
			})
			if result.Summary != want || err == nil || !strings.HasPrefix(err.Error(), "timed out after 1m") {
				t.Errorf("%s: got %q, %v", takes, result.Summary, err)
			}
			time.Sleep(takes)
		})
	}
}

func TestAskingForTimeToStopIsHarmlessOutsideACommand(t *testing.T) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Error(cause)
		}
	}()
	AllowToStop(t.Context(), time.Second)
}

func TestQuestions(t *testing.T) {
	program := &Command{Name: "p", Action: func(_ context.Context, c *Call) (Result, error) {
		typed, _ := c.Ask("A", "x")
		fallback, _ := c.Ask("B", "x")
		yes, _ := c.Confirm("C")
		unclear, _ := c.Confirm("D")
		_, err := c.Ask("E", "")
		c.Progress("only at a terminal")
		return Result{Summary: fmt.Sprintln(typed, fallback, yes, unclear, c.Interactive(), err)}, nil
	}}
	const want = "A [x]: B [x]: C (y/n) [n]: D (y/n) [n]: E: a x true false false no answer: EOF\n\n"
	if got := execute(t, program, " a \n\nY\nyep\n"); got.stdout != want {
		t.Errorf("got %q", got.stdout)
	}
}

func TestAnInterruptionEndsAQuestion(t *testing.T) {
	keys, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, cancel := context.WithCancel(t.Context())
	call := Call{action: ctx, answers: bufio.NewReader(keys), on: streams{stdout: tempFile(t, "")}}
	go func() {
		_, _ = keyboard.Write([]byte("half an ans"))
		cancel()
	}()
	_, first := call.Ask("A", "x")
	_, second := call.Ask("B", "x")
	if shown := contentOf(call.on.stdout); !errors.Is(first, context.Canceled) || !errors.Is(second, context.Canceled) || shown != "A [x]: " {
		t.Errorf("got %v and %v after %q", first, second, shown)
	}
}

func TestInputIsBounded(t *testing.T) {
	for size, fits := range map[int]bool{1 << 20: true, 1<<20 + 1: false} {
		call := Call{on: streams{stdin: tempFile(t, strings.Repeat("x", size))}}
		if data, err := call.Input(); (err == nil) != fits || fits && len(data) != size {
			t.Errorf("%d bytes: read %d, %v", size, len(data), err)
		}
	}
}

func TestTable(t *testing.T) {
	if got := Table([][]string{{"a", "b"}, {"c\td", "e\nf"}}); !slices.Equal(got, []string{"a    b", "c d  e f"}) {
		t.Errorf("got %q", got)
	}
}

func TestAHiddenCommandRunsAndIsNeverOffered(t *testing.T) {
	program := echo()
	program.Commands = append(program.Commands, &Command{Name: "inner", Hidden: true, Action: program.sub("show").Action})
	if got := execute(t, program, "", "inner"); got.code != 0 || !strings.HasPrefix(got.stdout, "inner") {
		t.Errorf("got %+v", got)
	}
	for _, words := range [][]string{{"--help"}, {}, {"innr"}} {
		if got := execute(t, program, "", words...); !strings.Contains(got.stdout, "add") || strings.Contains(got.stdout, "inner") {
			t.Errorf("%q printed %s", words, got.stdout)
		}
	}
}
