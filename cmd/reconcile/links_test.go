package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Every job starts this program, and a library's init runs at each start whether or not it is used. Before you add a
// module here, see what it costs with GODEBUG=inittrace=1.
var linkedModules = strings.Fields(`
	al.essio.dev/pkg/shellescape github.com/adhocore/gronx github.com/aymanbagabas/go-udiff
	github.com/blevesearch/snowballstem github.com/coder/websocket github.com/gofrs/flock github.com/google/uuid
	github.com/teambition/rrule-go github.com/titanous/json5 github.com/urfave/cli/v2 github.com/wneessen/go-mail
	github.com/xrash/smetrics golang.org/x/crypto golang.org/x/sync golang.org/x/sys golang.org/x/term golang.org/x/text
	gopkg.in/yaml.v3 keeptime mvdan.cc/sh/v3`)

func TestATickLinksOnlyKnownModules(t *testing.T) {
	list := exec.Command("go", "list", "-tags", "urfave_cli_no_docs,gomailnotpl", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}")
	list.Env = append(list.Environ(), "GOOS=linux")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for module := range strings.FieldsSeq(string(out)) {
		if !slices.Contains(linkedModules, module) {
			t.Errorf("reconcile links %s, which slows every tick", module)
		}
	}
}
