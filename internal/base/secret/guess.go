package secret

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

var (
	secretName    = text.Pattern(`(?i)passw|secret|token|credential|apikey|private|webhook|(^|_)(pass|pw|key|auth|dsn|pat|cookie|salt)(_|$)|._pwd$|[^y]pass$|passphrase`)
	pathName      = text.Pattern(`(?i)_(file|sock|path|dir)$`)
	passwordInURL = text.Pattern(`://[^/\s]*:[^/\s]*@`)
	secretInQuery = text.Pattern(`(?i)[?&;](token|key|secret|sig|password)=`)
	knownToken    = text.Pattern(`^(gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|AKIA|eyJ)\S{8}`)
	// secretMarks are parts of URLs that are secrets themselves, and of private keys.
	secretMarks = []string{"hooks.slack.com/", "/api/webhooks/", "hc-ping.com/", "-----BEGIN"}
)

// Likely reports whether a variable's name or value suggests a password, a token or the like.
func Likely(name, value string) bool {
	namesAPath := (strings.IndexAny(value, "/~") == 0 || strings.HasPrefix(value, "$HOME/")) && pathName().MatchString(name)
	return !namesAPath && secretName().MatchString(name) || isSecretValue(value)
}

func isSecretValue(value string) bool {
	has := func(part string) bool { return strings.Contains(value, part) }
	return slices.ContainsFunc(secretMarks, has) || knownToken().MatchString(value) ||
		has("@") && passwordInURL().MatchString(value) || has("=") && secretInQuery().MatchString(value)
}

// secretFlag matches a flag whose value is the next word, and a secret.
const secretFlag = `--([\w-]*(?:password|token|secret|api-key))`

// shellValue matches a word of a shell command that is spelled out, and not taken from a variable or a program.
const shellValue = "('[^']*'|\"[^\"$`]*\"|[^\\s'\"$`;&|][^\\s'\";&|]*)"

var (
	// namedValue matches NAME=VALUE, --name=VALUE and --name VALUE.
	namedValue   = text.Pattern(`(?:\b([A-Za-z_][\w-]*)=|` + secretFlag + ` +)` + shellValue)
	isSecretFlag = text.Pattern(`^` + secretFlag + `$`)
	// wellKnownPlace matches the other places where commands take a secret.
	wellKnownPlace = text.Pattern(`(\b(?:mysql|mariadb)\S* (?:[^;&|]* )?-p|\bsshpass +-p *|\bcurl (?:[^;&|]* )?(?:-u|--user) *['"]?[^\s:]+:|` +
		`(?i:\b(?:bearer|authorization: *(?:basic|token)|x-api-key:|private-token:|password(?: is|:)) +))` + shellValue)
	plainWord = text.Pattern(`[^\s'"]+`)
)

// HideLikely hides what looks secret in a shell command. It is no parser, and may miss some.
func HideLikely(command string) string {
	command = namedValue().ReplaceAllStringFunc(command, func(found string) string {
		parts := namedValue().FindStringSubmatch(found)
		name, value := strings.ReplaceAll(parts[1]+parts[2], "-", "_"), parts[3]
		if Likely(name, strings.Trim(value, `'"`)) {
			return strings.TrimSuffix(found, value) + Hidden
		}
		return found
	})
	command = wellKnownPlace().ReplaceAllString(command, "${1}"+Hidden)
	return plainWord().ReplaceAllStringFunc(command, func(word string) string {
		if isSecretValue(word) {
			return Hidden
		}
		return word
	})
}

// HideLikelyArgs is HideLikely for a command that is a list of arguments.
func HideLikelyArgs(argv []string) []string {
	shown := make([]string, len(argv))
	for i, word := range argv {
		shown[i] = HideLikely(word)
		if i > 0 && isSecretFlag().MatchString(argv[i-1]) && !strings.HasPrefix(word, "-") {
			shown[i] = Hidden
		}
	}
	return shown
}

// LikelyIn reports whether a command, or any other text, seems to spell out a secret.
func LikelyIn(s string) bool { return HideLikely(s) != s }
