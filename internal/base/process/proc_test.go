package process

import "testing"

func TestParseStat(t *testing.T) {
	line := func(state, threads string) string {
		return "7 (a) S (b) " + state + " 5 6 6 0 -1 4194304 80 0 0 0 0 0 0 0 20 0 " + threads + " 0 12345 2560000 220\n"
	}
	if p, _ := parseStat(7, line("S", "1")); p != (Process{ID: 7, Parent: 5, Group: 6, Name: "a) S (b", started: 12345}) {
		t.Errorf("got %+v", p)
	}
	for stat, want := range map[string]bool{line("S", "1"): true, line("Z", "2"): true, line("Z", "1"): false, line("X", "1"): false, "": false, "7 (a) S": false} {
		if _, alive := parseStat(7, stat); alive != want {
			t.Errorf("%q: alive is %t", stat, alive)
		}
	}
}
