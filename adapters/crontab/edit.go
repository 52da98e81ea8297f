package crontab

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

const mostLines = 10_000

// draft is a table that is being changed. Its indexes stay those of the table.
type draft struct {
	table
	program string
	dropped map[int]bool
	above   map[int][]string // the new lines, by the index of the line that they go above
	err     error            // of the first job that has no line
}

func (t table) draft(program string) *draft {
	return &draft{table: t, program: program, dropped: map[int]bool{}, above: map[int][]string{}}
}

// add puts a job's line above an index, or above table.end if that comes first. launcher is its former program, or "".
func (d *draft) add(index int, job adapters.Job, launcher string) {
	text, err := renderLine(safefile.PreferLink(launcher, d.program), job)
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("%s: %w", job.Key, err)
	}
	index = min(index, d.end)
	d.above[index] = append(d.above[index], text)
}

func (d *draft) text() (string, error) {
	var out []string
	for _, l := range d.lines {
		out = append(out, d.above[l.index]...)
		if !d.dropped[l.index] {
			out = append(out, l.text)
		}
	}
	out = withDelaySettings(append(out, d.above[len(d.lines)]...))
	if len(out) > mostLines && len(out) > len(d.lines) {
		return "", fmt.Errorf("the crontab would have %d lines, and cron takes %d", len(out), mostLines)
	}
	return strings.Join(append(out, ""), "\n"), d.err
}

// edit returns the text with the changes made. They must still fit the lines they were planned for.
func (t table) edit(changes []adapters.Change, program string) (string, error) {
	d, ours := t.draft(program), t.ownLines()
	for _, change := range changes {
		if change.Action == adapters.Create {
			continue
		}
		old, exists := ours[change.Old.ID]
		if !exists || old.text != change.Old.Revision {
			return "", adapters.ErrStale
		}
		d.dropped[old.index] = true
		if change.Action == adapters.Update {
			d.add(old.index, change.New, change.Old.Launcher)
		}
	}

	// Where a line stands decides who gets its mail and which variables it has. So a job goes back to where it was.
	originals := t.adoptedOriginals()
	for _, change := range changes {
		if change.Action != adapters.Create {
			continue
		}
		if _, taken := ours[lineID(change.Key, 1)]; taken {
			return "", adapters.ErrStale
		}
		if former, renamed := ours[lineID(change.Former, 1)]; renamed {
			d.add(former.index, change.New, "")
		} else {
			d.add(d.placeOf(change.New, originals), change.New, "")
		}
	}
	return d.text()
}

// original is a line that an import has switched off.
type original struct {
	index int
	cron  string
}

// adoptedOriginals returns them by their command, as the shell gets it.
func (t table) adoptedOriginals() map[string][]original {
	found := map[string][]original{}
	for _, l := range t.foreignLines() {
		if l.adopted {
			job := l.describe(machine{dialect: unknownCron()}).Job
			found[job.Command[2]] = append(found[job.Command[2]], original{l.index, job.Cron})
		}
	}
	return found
}

// placeOf returns the free place below an original that had the job's command, and if possible its schedule too.
// Without one, it returns the end.
func (d *draft) placeOf(job adapters.Job, originals map[string][]original) int {
	place := d.end
	if len(job.Command) != 3 {
		return place
	}
	for _, o := range originals[job.Command[2]] {
		below := o.index + 1
		switch {
		case len(d.above[below]) > 0, below < len(d.lines) && d.lines[below].own != nil && !d.dropped[below]: // it is taken
		case o.cron == job.Cron:
			return below
		default:
			place = min(place, below)
		}
	}
	return place
}

// adopt returns the text with each original commented out. Its successor goes directly below it, where the same MAILTO
// and variables are in force.
func (t table) adopt(adoptions []adapters.Adoption, program string) (string, error) {
	originals := map[string]foreignLine{}
	for _, l := range t.foreignLines() {
		originals[l.id] = l
	}
	d, ours := t.draft(program), t.ownLines()
	d.lines = slices.Clone(d.lines)
	for _, adoption := range adoptions {
		original, exists := originals[adoption.Original.ID]
		if !exists || original.revision() != adoption.Original.Revision {
			return "", adapters.ErrStale
		}
		d.lines[original.index].text = adoptedPrefix + original.text
		id := lineID(adoption.Successor.Key, 1)
		if _, installed := ours[id]; !installed {
			d.add(original.index+1, adoption.Successor, "")
			ours[id] = line{}
		}
	}
	return d.text()
}
