package delivery

import (
	"os"
	"testing"
	"time"
)

func TestAFileWithAnOldNameWasDeliveredWhenItWasLastChanged(t *testing.T) {
	f := newFixture(t)
	for name, more := range map[string]string{
		"sent/000001.a.0.json": "", "sent/000002.b.0.json": `, "delivered": "2027-01-04T13:00:00Z"`, "waiting/000003.c.0.json": "",
	} {
		f.write("queue/"+name, `{"version": 1, "kind": "output"`+more+`}`)
		f.must(os.Chtimes(f.file(name).Path(), noon, noon))
	}
	if sent := Sent(f.Dir); len(sent) != 2 || !sent[0].Delivered.Equal(noon) || !sent[1].Delivered.Equal(noon.Add(time.Hour)) {
		t.Errorf("these were sent: %+v", sent)
	}
	if waiting, err := Waiting(f.Dir); len(waiting) != 1 || !waiting[0].Delivered.IsZero() {
		t.Errorf("these wait: %+v, %v", waiting, err)
	}
}
