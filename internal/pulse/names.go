package pulse

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"keeptime/internal/base/text"
)

// fold is the form in which names are compared: in lower case and without accents, in whichever Unicode form they came.
func fold(s string) string {
	s = strings.ToLower(strings.TrimSpace(s))
	if len(s) == utf8.RuneCountInString(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i", "’", "'").Replace(norm.NFD.String(s)))
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordsOf are the folded words of a text.
func wordsOf(s string) []string {
	return strings.FieldsFunc(fold(s), func(r rune) bool { return !isWordPart(r) })
}

func lower(s string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(s))) }

func isDemo(handle string) bool {
	return slices.Contains([]string{"alpha", "beta", "agent-alpha", "agent-beta"}, fold(handle))
}

func parseHandle(typed string) (string, error) {
	handle := lower(typed)
	if handle == "" || fileSafe(handle, 40) != handle || isDemo(handle) {
		return "", fmt.Errorf("%q cannot be a handle; use your first name, in letters, digits, - and _", text.Shorten(typed, 60))
	}
	return handle, nil
}

// naturalOrder turns "Doe, Jane (Contoso)" into "Jane Doe".
func naturalOrder(displayName string) string {
	name, _, _ := strings.Cut(displayName, "(")
	if last, first, reversed := strings.Cut(name, ","); reversed && !slices.Contains([]string{"jr", "sr", "phd", "ii", "iii"}, strings.Join(wordsOf(first), "")) {
		name = first + " " + last
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(name, ",", " ")), " ")
}

func firstName(displayName string) string {
	first, _, _ := strings.Cut(naturalOrder(displayName), " ")
	return first
}

// fileSafe makes other people's text fit to be part of a file's name, on every system and in OneDrive.
func fileSafe(s string, limit int) string {
	var safe []rune
	for _, r := range s {
		if len(safe) == limit || len(string(safe)) > 150 {
			break
		}
		if !isWordPart(r) && r != '-' && (r != '.' || len(safe) == 0 || safe[len(safe)-1] == '.') {
			r = '_'
		}
		safe = append(safe, r)
	}
	return string(safe)
}

// unreserved keeps a whole name from being one of Windows' devices.
func unreserved(name string) string {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	if slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "COM", "LPT"}, strings.TrimRight(stem, "0123456789")) {
		return "_" + name
	}
	return name
}

// isYAML is false of what sync and editors leave behind.
func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return (extension == ".yaml" || extension == ".yml") && name[0] != '.' && name[0] != '~'
}

// shown is other people's text, made fit for one line of a report.
func shown(s string, limit int) string { return text.Inert(text.Shorten(text.OneLine(s), limit)) }

// quoted is other people's text, as a quotation.
func quoted(s string) string { return text.Inert(text.Prefix("> ", s)) }
