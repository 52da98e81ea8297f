package sender

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAPartForBarkFitsApplesPayload(t *testing.T) {
	for rest := strings.Repeat("<a href=\"x\">\n", 1000); rest != ""; {
		var part string
		part, rest = serviceFormats["bark"].cut(rest)
		if encoded, _ := json.Marshal(part); len(encoded) > 3000 {
			t.Fatalf("a part takes %d bytes", len(encoded))
		}
	}
}

func TestNoLineOfAMailIsTooLongForSMTP(t *testing.T) {
	for _, message := range []string{strings.Repeat("x", 9000), strings.Repeat("😀", 900) + "\nend", strings.Repeat("some words ", 300)} {
		mail := serviceFormats["smtp"].render(message)
		for line := range strings.SplitSeq(mail, "\n") {
			if len(line) >= 998 || !utf8.ValidString(line) {
				t.Errorf("a line of %d bytes: %.20q", len(line), line)
			}
		}
		if strings.ReplaceAll(mail, "\n", "") != strings.ReplaceAll(message, "\n", "") {
			t.Errorf("%.20q lost some text", message)
		}
	}
}
