package grammar

// Entry gives a meaning to what a pattern matches. A table of them is a slice, since a map would have to be built at
// every start of the program.
type Entry[V any] = struct {
	Pattern string
	Value   V
}

// Find returns the meaning of one word.
func Find[V any](table []Entry[V], word string) (value V, ok bool) {
	for _, entry := range table {
		if (Words{{Plain: word}}).Starts(entry.Pattern) {
			return entry.Value, true
		}
	}
	return value, false
}

// AddTable adds a rule for each entry of a table. Its action is to call note with the entry's value.
func AddTable[S, V any](g Grammar[S], name string, table []Entry[V], note func(*S, V) bool) {
	for _, entry := range table {
		g.Rule(name, entry.Pattern, func(state *S) bool { return note(state, entry.Value) })
	}
}
