package grammar

import (
	"strings"
	"unicode"

	"keeptime/internal/base/text"
)

// Punctuation is the marks that may end a word, and are no part of it.
const Punctuation = ".,!?;:"

// Word is one word of a sentence.
type Word struct {
	Typed string
	// Plain is what patterns are compared with: the word in lower case and its usual spelling, with no punctuation
	// around it. It is "" in a quotation, so that no pattern matches there.
	Plain  string
	Quoted bool

	extraSpaces int // before the word, beyond the first
}

// Words is a run of words.
type Words []Word

// Split cuts a sentence into words.
func Split(sentence string) Words {
	var words Words
	extraSpaces := 0
	for typed := range strings.SplitSeq(strings.Map(asSpace, text.Printable(sentence)), " ") {
		if typed == "" {
			extraSpaces++
			continue
		}
		words = append(words, Word{Typed: typed, Plain: plain(typed), extraSpaces: extraSpaces})
		extraSpaces = 0
	}
	for i := 0; i < len(words); {
		n := words[i:].quotationLength()
		for j := i; j < i+n; j++ {
			words[j].Plain, words[j].Quoted = "", true
		}
		i += max(1, n)
	}
	return words
}

func asSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return ' '
	}
	return r
}

// spellings are short forms and common slips that mean nothing else in English.
var spellings = []Entry[string]{
	{"tmrw|tmr|tmw|tmrrw|tomm|tomorow|tommorow|tommorrow|tomoz|2moro|2morrow|2mrw|2mro", "tomorrow"},
	{"tonite|2nite|2night", "tonight"}, {"nite", "night"}, {"morn|mornin", "morning"}, {"aftn", "afternoon"},
	{"nxt", "next"}, {"evry", "every"}, {"othr", "other"}, {"b4", "before"}, {"+", "and"},
	{"untill|unitl|'til", "until"}, {"exept|excpt|excl", "except"},
	{"wk", "week"}, {"wknd|wkend", "weekend"}, {"wknds|wkends", "weekends"}, {"wkday", "weekday"}, {"wkdays", "weekdays"},
	{"mth", "month"}, {"mths", "months"}, {"dialy", "daily"}, {"wkly", "weekly"}, {"mthly", "monthly"},
	{"wensday|wendsday", "wednesday"}, {"mons", "mondays"}, {"fris", "fridays"}, {"mwf", "mon/wed/fri"}, {"tth|tuth", "tue/thu"},
}

func plain(typed string) string {
	word := strings.TrimLeft(strings.TrimRight(strings.ReplaceAll(typed, "’", "'"), Punctuation+")"), "(")
	switch {
	case word == "&": // in a pattern, it is an operator
		return "and"
	case strings.TrimLeft(word, "0123456789.") == "M": // 1M may stand for a month, and 1m does not
		return word
	}
	word = strings.ToLower(word)
	if usual, ok := Find(spellings, word); ok {
		return usual
	}
	return word
}

// quotationLength returns the number of words in the quotation that w starts with, or 0.
func (w Words) quotationLength() int {
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"'", "'"}, {"‘", "’"}, {"«", "»"}} {
		word, opens := strings.CutPrefix(strings.TrimLeft(w[0].Typed, "("), marks[0])
		for i := 0; opens && i < len(w); i++ {
			if i > 0 {
				word = w[i].Typed
			}
			if strings.HasSuffix(strings.TrimRight(word, Punctuation+")"), marks[1]) {
				return i + 1
			}
		}
	}
	return 0
}

// Quotation returns the text of the quotation that w starts with, and its length in words, which is 0 if there is none.
func (w Words) Quotation() (quoted string, n int) {
	if !w.At(0).Quoted || w.quotationLength() == 0 {
		return "", 0
	}
	n = w.quotationLength()
	marked := []rune(strings.Trim(w[:n].Typed(), "()"+Punctuation))
	return strings.TrimSpace(string(marked[1 : len(marked)-1])), n
}

// At returns the i-th word, or the zero Word if there is none.
func (w Words) At(i int) Word {
	if i < 0 || i >= len(w) {
		return Word{}
	}
	return w[i]
}

// Plain joins the plain forms of the words.
func (w Words) Plain() string {
	forms := make([]string, len(w))
	for i, word := range w {
		forms[i] = word.Plain
	}
	return strings.Join(forms, " ")
}

// Typed returns the words as they were typed, with the spaces between them.
func (w Words) Typed() string {
	var typed strings.Builder
	for _, word := range w {
		typed.WriteString(strings.Repeat(" ", 1+word.extraSpaces) + word.Typed)
	}
	return strings.TrimLeft(typed.String(), " ")
}

// String is Typed without the punctuation at the end.
func (w Words) String() string { return strings.TrimRight(w.Typed(), Punctuation) }

// Len returns the number of words at the start of w that a pattern matches, or 0.
func (w Words) Len(pattern string) int {
	return Grammar[struct{}]{}.Read(pattern, w, &struct{}{})
}

// Starts reports whether w starts with a match of the pattern.
func (w Words) Starts(pattern string) bool { return w.Len(pattern) > 0 }

// Has reports whether the pattern matches anywhere in w.
func (w Words) Has(pattern string) bool { return w.Index(pattern) >= 0 }

// Index returns the position of the pattern's first match, or -1.
func (w Words) Index(pattern string) int {
	for i := range w {
		if w[i:].Starts(pattern) {
			return i
		}
	}
	return -1
}

// Take drops a match of the pattern from the start of w, and reports whether there was one.
func (w *Words) Take(pattern string) bool {
	n := w.Len(pattern)
	*w = (*w)[n:]
	return n > 0
}
