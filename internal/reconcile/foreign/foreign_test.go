package foreign

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/config"
)

func line(cron, command string) adapters.Job {
	return adapters.Job{Key: "k:a:dump", Cron: cron, Command: []string{"/bin/sh", "-c", command}}
}

func TestACopyIsKnownByItsWorkAndTimes(t *testing.T) {
	ours := line("0 0 * * *", "dump 'my db'")
	for _, c := range []struct {
		theirs      adapters.Job
		isCopy      bool
		differences string
	}{
		{line("@daily", "dump   'my db' >/dev/null 2>&1 # nightly"), true, ""},
		{line("0 0 * * *", "dump 'my db' >>log"), true, "command"},
		{line("0 0 * * 1", "dump 'my db'"), false, "cron"},
		{line("0 0 * * *", "dump other"), false, "command"},
	} {
		_, isCopy := IndexByWork([]adapters.Job{ours}, nil, Adoptions{}).Claim(adapters.Foreign{Job: c.theirs})
		if got := strings.Join(Differences(c.theirs, ours, nil), " "); isCopy != c.isCopy || got != c.differences {
			t.Errorf("%q: a copy %t, with the differences %q", c.theirs.Command, isCopy, got)
		}
	}
}

func TestPutBack(t *testing.T) {
	ours := line("0 0 * * *", "dump >a")
	original := adapters.Foreign{ID: "1", Job: ours, Adopted: true}
	for name, c := range map[string]struct {
		live adapters.Job
		left []string // nil if none was recorded
		want bool
	}{
		"with other spacing":       {line("@daily", "dump  >a # again"), nil, true},
		"with another schedule":    {line("0 5 * * *", "dump >a"), []string{}, true},
		"one that was always left": {line("0 5 * * *", "dump >a"), []string{"0 5 * * *"}, false},
		"other work":               {line("0 0 * * *", "dump >b"), []string{}, false},
	} {
		adopted := Adoptions{ByID: map[string]Adoption{"1": {Name: "dump", Done: true}}}
		if c.left != nil {
			adopted.Left = map[string][]string{commandID(ours): c.left}
		}
		found := adopted.PutBack(&config.Config{Namespace: "k", Agent: "a"}, []adapters.Job{ours}, []adapters.Foreign{original, {ID: "2", Job: c.live}})
		if (found["2"].Key != "") != c.want || len(found) > 1 {
			t.Errorf("%s: got %v", name, found)
		}
	}
}
