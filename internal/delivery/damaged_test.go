package delivery

import (
	"strings"
	"testing"
)

func TestADamagedFileStaysUntilSomeoneCanBeTold(t *testing.T) {
	for _, hasOwner := range []bool{true, false} {
		f := newFixture(t)
		if hasOwner {
			f.withOwner()
		}
		f.write("queue/waiting/000001.a.json", "{")
		f.SetAsideDamaged(t.Context())
		if isAside := f.file("000001.a.json.damaged").Exists(); isAside != hasOwner {
			t.Errorf("with an owner: %t, set aside: %t", hasOwner, isAside)
		}
		_, err := f.Flush(t.Context())
		if (err == nil) != hasOwner || (len(f.host.accepted) == 1) != hasOwner {
			t.Errorf("with an owner: %t, sent %q, with %v", hasOwner, f.host.accepted, err)
		}
	}
}

func TestDamageThatCannotBeSetAsideFailsEveryFlush(t *testing.T) {
	f := newFixture(t).withOwner()
	f.write("queue/waiting/000001.a.json", "{")
	f.write("queue/000001.a.json.damaged/in-the-way", "")
	for range 2 {
		if _, err := f.Flush(t.Context()); err == nil || !strings.Contains(err.Error(), "msg-001") {
			t.Errorf("got %v", err)
		}
	}
}
