package match

import (
	"cmp"
	"slices"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns the English stem of a folded word, so that "migrating" and "migration" compare equal.
func Stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// RankLines returns the lines that bear on a question, best first. Lines that are equally good keep their order.
// The words of subject, such as the project's name, do not count, since every line is about that.
func RankLines(question, subject string, lines []string) []string {
	stems := func(s string) map[string]bool {
		found := map[string]bool{}
		for _, word := range Keywords(s) {
			found[Stem(word)] = true
		}
		return found
	}
	asked, named, scores := stems(question), stems(subject), map[string]int{}
	for _, line := range lines {
		for stem := range stems(line) {
			if asked[stem] && !named[stem] {
				scores[line]++
			}
		}
	}
	ranked := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return scores[line] == 0 })
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}
