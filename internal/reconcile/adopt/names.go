package adopt

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"keeptime/adapters"
	"keeptime/internal/config"
)

// A suggested name is cut after this many words or characters.
const (
	mostNameWords = 5
	longestName   = 40
)

// jobName turns any words into a job's name.
func jobName(suggestion string) string {
	if name, err := config.ParseName(suggestion); err == nil && len(name) <= longestName {
		return name
	}
	// Taking an accented letter apart leaves its plain letter, and a mark to drop.
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(suggestion))
	words := strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words[:min(len(words), mostNameWords)], "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longestName)], "-"), "job")
}

// namer hands out names that no other job has. It ignores letter case, as some file systems do.
type namer struct {
	taken map[string]bool
	last  map[string]int // the last number tried for each name
}

func (r adopter) newNamer(installed []adapters.Installed) namer {
	n := namer{taken: map[string]bool{config.ReminderName: true}, last: map[string]int{}}
	for _, name := range r.Config.JobNames() {
		n.taken[strings.ToLower(name)] = true
	}
	for former := range r.Config.Successors() {
		n.taken[strings.ToLower(r.Name(former))] = true
	}
	for _, job := range installed {
		n.taken[strings.ToLower(job.Name())] = true
	}
	return n
}

func (n namer) take(suggestion string) string {
	base := jobName(suggestion)
	for {
		n.last[base]++
		if name := config.Numbered(base, n.last[base]); !n.taken[strings.ToLower(name)] {
			n.taken[strings.ToLower(name)] = true
			return name
		}
	}
}
