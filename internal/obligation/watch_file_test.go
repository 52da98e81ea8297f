package obligation

import (
	"reflect"
	"testing"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english/sentence"
)

// Whatever a sentence can watch is read back from the file as it was meant, and still describes its condition.
func TestAWatchIsReadBackAsItWasMeant(t *testing.T) {
	stored := 0
	for _, c := range watchCases(t) {
		said, err := sentence.Parse(c.typed, monday)
		if err != nil || said.Doubt != "" || said.Text != "" {
			continue
		}
		reading, err := watcherAt(monday).reading(said.Readings[0], Flags{})
		if err != nil {
			continue
		}
		built, err := build(draft{}, reading.Flags, monday)
		if err != nil {
			t.Fatalf("%s: %v", c.typed, err)
		}
		written, _ := yamlfile.Marshal(built.node())
		file, err := yamlfile.Parse("store", []byte(written))
		if err != nil {
			t.Fatal(err)
		}
		o := reader{now: monday}.read(file.Root())
		own, statement := o.splitMessage()
		if !reflect.DeepEqual(o.watch, built.watch) || !o.watch.describes(o.condition) || own != built.watch.text || statement == "" {
			t.Errorf("%s: %+v came back as %+v from\n%s", c.typed, built.watch, o.watch, written)
		}
		stored++
	}
	if stored < 100 {
		t.Errorf("only %d watches were stored", stored)
	}
}
