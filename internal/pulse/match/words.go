package match

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Each list has a space on both sides of every word, for inList.
const (
	// stopWords carry no meaning of their own.
	stopWords = " a an and any are about at be by can did do does for from has have how i in is it me my of on or our s tell that the their there this to us was we what when where which who with you your "
	// tradeWords say what kind of work or company it is, and not whose.
	tradeWords = " account ag ai analytics api app assessment audit azure billing cloud co corp corporation crm customer data deal deployment engagement erp " +
		"gmbh group implementation inc infrastructure integration internal launch llc ltd migration mobile modernization network onboarding phase pilot plan " +
		"platform poc portal program project q1 q2 q3 q4 redesign renewal review rollout security service services status support team upgrade web website "
	// everydayWords start a name only together with the word after them.
	everydayWords = " american atlantic best big black blue central city east european first fourth general global green national new next nordic " +
		"north northern one open pacific red royal second south southern third united west western white wide world "
	// companyWords, after a name, may make it another company's.
	companyWords = " airlines airways bank capital energy finance foods health healthcare holdings industries insurance labs logistics media motors " +
		"pharma pharmaceuticals retail robotics semiconductor systems technologies telecom university "
	// negations, before a name, say that it is not the one meant.
	negations = " not except besides "
)

func inList(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// plainLetters replaces the characters that Unicode does not split into a base letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i", "’", "'")

// Fold returns s trimmed, in lower case and without accents, so that two spellings of one name compare equal.
func Fold(s string) string {
	s = norm.NFD.String(strings.ToLower(strings.TrimSpace(s)))
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, plainLetters.Replace(s))
}

// IsWordPart reports whether r is a letter or a digit.
func IsWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words splits a text into folded words.
func Words(s string) []string {
	return strings.FieldsFunc(Fold(s), func(r rune) bool { return !IsWordPart(r) })
}

// IsStopWord reports whether a folded word, such as "the", says nothing about a text's subject.
func IsStopWord(word string) bool { return inList(stopWords, word) }

// Keywords returns the Words of a text that are not stop words.
func Keywords(s string) []string { return slices.DeleteFunc(Words(s), IsStopWord) }
