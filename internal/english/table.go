package english

import "strings"

// table gives words their values. It is no map, because a map would be built at every start of the program.
type table[V any] []struct {
	words string // with spaces between them
	value V
}

func (t table[V]) find(word string) (value V, ok bool) {
	for _, row := range t {
		for known := range strings.SplitSeq(row.words, " ") {
			if known == word {
				return row.value, true
			}
		}
	}
	return value, false
}
