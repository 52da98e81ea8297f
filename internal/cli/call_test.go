package cli

import (
	"context"
	"strings"
	"testing"
)

func TestASwitchCanLiftTheDefaultTimeLimit(t *testing.T) {
	program := echo()
	program.sub("add").UnlimitedWith = "all"
	for line, want := range map[string]string{"add a": "limit=1h", "add a --all": "limit=876000h", "add a --all --timeout 2m": "limit=2m"} {
		if got := execute(t, program, "", strings.Fields(line)...); !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v, want %s", line, got, want)
		}
	}
}

func TestTheResultStartsOnItsOwnLineAfterStreamedOutput(t *testing.T) {
	for _, c := range []struct{ pieces, flag, want string }{
		{"", "", "Done.\n"},
		{"a|b", "", "ab\nDone.\n"},
		{"a|b\n|", "", "ab\nDone.\n"},
		{"a|b", "--json", `{"status":"ok","summary":""}` + "\n"},
	} {
		program := &Command{Name: "p", Action: func(_ context.Context, call *Call) (Result, error) {
			show, end := call.Stream()
			defer end()
			for piece := range strings.SplitSeq(c.pieces, "|") {
				show(piece)
			}
			return Result{}, nil
		}}
		if got := execute(t, program, "", strings.Fields(c.flag)...); got.stdout != c.want {
			t.Errorf("%q: got %q", c, got.stdout)
		}
	}
}
