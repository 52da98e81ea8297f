package sender

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAPartForBarkFitsApplesPayload(t *testing.T) {
	for rest := strings.Repeat("<a href=\"x\">\n", 1000); rest != ""; {
		var part string
		part, rest = services()["bark"].format.cut(rest)
		if encoded, _ := json.Marshal(part); len(encoded) > 3000 {
			t.Fatalf("a part takes %d bytes", len(encoded))
		}
	}
}
