package sender

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnAddressThatDoesNotParseIsRefusedAndNotShown(t *testing.T) {
	for kind, addresses := range map[string][]string{
		"webhook": {"", "hush", "hush hush", "hook.example/hush", "ftp://hook.example/hush", "https:///hush", "https://hook.example:99999/hush", "https://%hush"},
		"shoutrrr": {
			"hush", "https://hook.example/hush", "ntfy://ntfy.example", "ntfy://ntfy.example/a?priority=hush", "ntfy://ntfy.example/a?hush",
			"telegram://hush@telegram", "slack://hush", "discord://hush", "matrix://:hush@", "matrix://:hush@chat.example/?rooms=",
			"smtp://me:hush@/?from=a@example.org&to=a@example.org", "generic+https://",
		},
	} {
		for _, address := range addresses {
			file := filepath.Join(t.TempDir(), "url")
			if err := os.WriteFile(file, []byte(address), 0o600); err != nil {
				t.Fatal(err)
			}
			channels := declare(t, "type: "+kind+", url_file: '"+file+"'")
			_, openErr := channels.Open("team")
			for _, err := range []error{channels.CheckAddresses(), openErr} {
				if err == nil || !strings.Contains(err.Error(), file) || strings.Contains(err.Error(), "hush") {
					t.Errorf("%s %q: %v", kind, address, err)
				}
			}
		}
	}
}

func TestOpenSaysWhatThisMachineLacks(t *testing.T) {
	for settings, lack := range map[string]string{
		"type: telegram, token_file: absent":                         "absent",
		"type: webhook, url_file: absent":                            "absent",
		"type: command, command: [absent]":                           "absent",
		"type: command, command: 'absent --to me >>log && echo ok'":  "absent",
		"type: command, command: ./absent":                           "./absent",
		"type: command, command: 'absent || cat'":                    "",
		"type: command, command: 'read line && absent=1'":            "",
		"type: command, command: 'PATH=/opt/bin absent'":             "",
		"type: shoutrrr, url: 'matrix://me:pw@127.0.0.1:1/?rooms=a'": "", // it does not log in
	} {
		channels := declare(t, settings)
		if _, err := channels.Open("team"); (err == nil) != (lack == "") || err != nil && !strings.Contains(err.Error(), lack) {
			t.Errorf("%s: got %v, want it to lack %q", settings, err, lack)
		}
		if err := channels.CheckAddresses(); err != nil {
			t.Errorf("%s is valid on another machine, but: %v", settings, err)
		}
	}
}
