// Package text decodes files as people save them, and makes other people's words safe to show.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrash/smetrics"
)

// Printable removes escape sequences and control characters, which a terminal would act on, and the marks that change
// text direction. It keeps newlines and tabs.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(stripEscapes(s), "\r\n", "\n"))
}

// OneLine is Printable with every run of white space made one space.
func OneLine(s string) string { return strings.Join(strings.Fields(Printable(s)), " ") }

// Prefix starts every line of s with prefix.
func Prefix(prefix, s string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(Printable(s), "\n"), "\n", "\n"+prefix)
}

// Shorten cuts s to at most limit characters, and marks the cut.
func Shorten(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}

// Count gives "1 job" or "2 jobs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Size gives a byte count in the largest unit that divides it.
func Size(bytes int) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return Count(bytes, "byte")
}

// Nearest returns the choice that word is most likely a typo of, or "".
func Nearest(word string, choices []string) string {
	word = strings.ToLower(Shorten(word, 100))
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		distance := smetrics.WagnerFischer(word, strings.ToLower(choice), 1, 1, 1)
		if distance < bestDistance && distance < len(word) {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// Suggest ends an error about an unknown word: with the nearest choice if there is one, else with all of them.
func Suggest(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(choices) == 0 {
		return "there is none to choose from"
	}
	return "use one of " + Shorten(strings.Join(choices, ", "), 800)
}

// Choose reads an enumerated value, forgiving letter case, stray spaces and a dash for an underscore.
func Choose[T ~string](word string, choices ...T) (T, error) {
	fold := func(s string) string { return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "-", "_") }
	names := make([]string, len(choices))
	for i, choice := range choices {
		if word == string(choice) || fold(word) == fold(string(choice)) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	return "", fmt.Errorf("unknown value %q; %s", Shorten(word, 60), Suggest(word, names))
}

// ParseCount reads a whole number that is not negative, in decimal.
func ParseCount(s string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSuffix(s, ".0"))
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a whole number of 0 or more", Shorten(s, 60))
	}
	return n, nil
}

// ParseBool reads true, yes or on, and their opposites, in any letter case.
func ParseBool(s string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on", "y", "1":
		return true, nil
	case "false", "no", "off", "n", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", Shorten(s, 60))
}

// Inert keeps text from acting as an OpenClaw directive, which would attach a file or redirect a reply.
func Inert(s string) string {
	lines := strings.Split(Printable(s), "\n")
	for i, line := range lines {
		start := strings.TrimLeftFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) })
		if len(start) >= 6 && strings.EqualFold(start[:6], "MEDIA:") {
			lines[i] = "> " + line
		}
	}
	s = strings.ReplaceAll(strings.Join(lines, "\n"), "![", "! [")
	for strings.Contains(s, "[[") {
		s = strings.ReplaceAll(s, "[[", "[ [")
	}
	return s
}
