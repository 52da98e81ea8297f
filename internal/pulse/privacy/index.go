package privacy

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// A phrase is written as match.Words folds it. "a|b" is either word, "a*" is any word that starts so, "*a" is any
// that ends so, and "~" skips up to maxSkip words. In a first word, at least keyLength letters come before a final "*".
type phrase struct {
	words      [][]string // the choices for each word
	reason     string
	unlessWork bool
}

const (
	maxSkip   = 3
	keyLength = 4
	anyStart  = "*"
)

// phraseIndex holds phrases under the start of their first word, so that a text is compared with few of them.
type phraseIndex map[string][]phrase

func indexKey(word string) string {
	if strings.HasPrefix(word, anyStart) {
		return anyStart
	}
	return word[:min(keyLength, len(word))]
}

// add files p under the given words.
func (index phraseIndex) add(written []string, p phrase) {
	var words [][]string
	for _, word := range written {
		words = append(words, strings.Split(word, "|"))
	}
	if len(words) == 0 {
		return
	}
	for _, first := range words[0] {
		p.words = slices.Concat([][]string{{first}}, words[1:])
		index[indexKey(first)] = append(index[indexKey(first)], p)
	}
}

// at yields each phrase that a text has from start on, and where it ends.
func (index phraseIndex) at(text []string, start int) iter.Seq2[phrase, int] {
	return func(yield func(phrase, int) bool) {
		for _, key := range []string{indexKey(text[start]), anyStart} {
			for _, p := range index[key] {
				if length, found := startsWith(text[start:], p.words); found && !yield(p, start+length) {
					return
				}
			}
		}
	}
}

// find returns where the first phrase that a text has from a word on starts and ends.
func (index phraseIndex) find(text []string, from int) (start, end int, found bool) {
	for start := from; start < len(text); start++ {
		for _, end := range index.at(text, start) {
			return start, end, true
		}
	}
	return 0, 0, false
}

// isIn reports whether a text has any of the phrases.
func (index phraseIndex) isIn(text []string) bool {
	_, _, found := index.find(text, 0)
	return found
}

// startsWith reports whether a text starts with the pattern, and with how many words.
func startsWith(text []string, pattern [][]string) (length int, found bool) {
	if len(pattern) == 0 {
		return 0, true
	}
	if pattern[0][0] == "~" {
		for skip := range min(maxSkip+1, len(text)) {
			if rest, ok := startsWith(text[skip:], pattern[1:]); ok {
				return skip + rest, true
			}
		}
		return 0, false
	}
	if len(text) == 0 || !slices.ContainsFunc(pattern[0], func(choice string) bool { return fits(text[0], choice) }) {
		return 0, false
	}
	length, found = startsWith(text[1:], pattern[1:])
	return length + 1, found
}

func fits(word, choice string) bool {
	if prefix, ok := strings.CutSuffix(choice, "*"); ok {
		return strings.HasPrefix(word, prefix)
	}
	if suffix, ok := strings.CutPrefix(choice, "*"); ok {
		return strings.HasSuffix(word, suffix)
	}
	return word == choice
}

// phrases holds those of every subject. Each index is built on first use, so that a poll with no message does not pay
// for it.
var phrases = sync.OnceValue(func() phraseIndex {
	index := phraseIndex{}
	for _, s := range subjects {
		for written := range strings.SplitSeq(s.always, ",") {
			index.add(strings.Fields(written), phrase{reason: s.reason})
		}
		for written := range strings.SplitSeq(s.unlessWork, ",") {
			index.add(strings.Fields(written), phrase{reason: s.reason, unlessWork: true})
		}
	}
	return index
})

// anyWord indexes a list that is mostly single words. Spaces separate its phrases, and "_" the words of one.
func anyWord(list string) func() phraseIndex {
	return sync.OnceValue(func() phraseIndex {
		index := phraseIndex{}
		for written := range strings.FieldsSeq(list) {
			index.add(strings.Split(written, "_"), phrase{})
		}
		return index
	})
}
