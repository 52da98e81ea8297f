package text

import (
	"strings"
)

// Hidden is shown in place of a secret.
const Hidden = "[hidden]"

var (
	secretName  = Pattern(`(?i)passw|secret|token|credential|apikey|private|webhook|(^|_)(pass|pw|key|auth|dsn|pat|cookie|salt)(_|$)|._pwd$|[^y]pass$|passphrase`)
	pathName    = Pattern(`(?i)_(file|sock|path|dir)$`)
	secretValue = Pattern(`://[^/\s]*:[^/\s]*@|(?i:[?&;](token|key|secret|sig|password)=)|^(gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|AKIA|eyJ)\S{8}|hooks\.slack\.com/|/api/webhooks/|hc-ping\.com/|-----BEGIN`)
)

// LooksSecret reports whether a variable's name or value suggests a password, a token or the like.
func LooksSecret(name, value string) bool {
	namesAPath := strings.HasPrefix(value, "/") && pathName().MatchString(name)
	return !namesAPath && secretName().MatchString(name) || secretValue().MatchString(value)
}

// shellValue matches a word of a shell command that is spelled out, and not taken from a variable or a program.
const shellValue = "('[^']*'|\"[^\"$`]*\"|[^\\s'\"$`;&|][^\\s'\";&|]*)"

var (
	// namedValue matches NAME=VALUE, --name=VALUE and --name VALUE.
	namedValue = Pattern(`(?:\b([A-Za-z_][\w-]*)=|--([\w-]*(?:password|token|secret|api-key)) +)` + shellValue)
	// wellKnownPlace matches the other places where commands take a secret.
	wellKnownPlace = Pattern(`(\b(?:mysql|mariadb)\S* (?:[^;&|]* )?-p|\bsshpass +-p *|\bcurl (?:[^;&|]* )?(?:-u|--user) *['"]?[^\s:]+:|` +
		`(?i:\b(?:bearer|authorization: *(?:basic|token)|x-api-key:|private-token:|password(?: is|:)) +))` + shellValue)
	plainWord = Pattern(`[^\s'"]+`)
)

// HideSecrets hides what looks secret in a shell command. It is no parser, and may miss some.
func HideSecrets(command string) string {
	command = namedValue().ReplaceAllStringFunc(command, func(found string) string {
		parts := namedValue().FindStringSubmatch(found)
		name, value := strings.ReplaceAll(parts[1]+parts[2], "-", "_"), parts[3]
		if LooksSecret(name, strings.Trim(value, `'"`)) {
			return strings.TrimSuffix(found, value) + Hidden
		}
		return found
	})
	command = wellKnownPlace().ReplaceAllString(command, "${1}"+Hidden)
	return plainWord().ReplaceAllStringFunc(command, func(word string) string {
		if LooksSecret("", word) {
			return Hidden
		}
		return word
	})
}

// HoldsSecret reports whether a command, or any other text, seems to spell out a secret.
func HoldsSecret(s string) bool { return HideSecrets(s) != s }
