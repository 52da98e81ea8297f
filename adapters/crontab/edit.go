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
	lines   []string
	dropped map[int]bool
	above   map[int][]string // the new lines, by the index of the line that they go above
}

func (t table) draft() draft {
	return draft{lines: slices.Clone(t.lines), dropped: map[int]bool{}, above: map[int][]string{}}
}

func (d draft) insert(index int, line string) { d.above[index] = append(d.above[index], line) }

func (d draft) text() (string, error) {
	var out []string
	for index, line := range d.lines {
		out = append(out, d.above[index]...)
		if !d.dropped[index] {
			out = append(out, line)
		}
	}
	out = withDelaySettings(append(out, d.above[len(d.lines)]...))
	if len(out) > mostLines && len(out) > len(d.lines) {
		return "", fmt.Errorf("the crontab would have %d lines, and cron takes %d", len(out), mostLines)
	}
	return strings.Join(append(out, ""), "\n"), nil
}

// edit returns the text with the changes made. They must still fit the lines they were planned for.
func (t table) edit(changes []adapters.Change, program string) (string, error) {
	indexOf := map[string]int{}
	entries, _ := t.entries("")
	for _, e := range entries {
		indexOf[e.id] = e.index
	}
	d := t.draft()
	var created []adapters.Change
	for _, change := range changes {
		if change.Action == adapters.Create {
			if _, taken := indexOf[change.Key+"#1"]; taken {
				return "", adapters.ErrStale
			}
			created = append(created, change)
			continue
		}
		index, exists := indexOf[change.Old.ID]
		if !exists || d.lines[index] != change.Old.Revision {
			return "", adapters.ErrStale
		}
		if change.Action == adapters.Remove {
			d.dropped[index] = true
			continue
		}
		line, err := renderLine(safefile.PreferLink(change.Old.Launcher, program), change.New)
		if err != nil {
			return "", fmt.Errorf("%s: %w", change.Key, err)
		}
		d.lines[index] = line
		if index > t.end {
			d.dropped[index] = true
			d.insert(t.end, line)
		}
	}

	// Where a line stands decides who gets its mail and which variables it has. So a job goes back to where it was.
	vacant := t.vacancies(d)
	for _, change := range created {
		line, err := renderLine(program, change.New)
		if err != nil {
			return "", fmt.Errorf("%s: %w", change.Key, err)
		}
		place, found := indexOf[change.Former+"#1"]
		if !found {
			place, found = vacant.take(change.New)
		}
		if !found {
			place = t.end
		}
		d.insert(min(place, t.end), line)
	}
	return d.text()
}

// vacancy is the place directly below an adopted original that has no successor there.
type vacancy struct {
	index   int
	cron    string
	command string // as the shell gets it
}

type vacancies []vacancy

func (t table) vacancies(d draft) (found vacancies) {
	if !slices.ContainsFunc(t.lines, func(line string) bool { return strings.HasPrefix(line, adoptedPrefix) }) {
		return nil
	}
	for _, original := range t.foreignLines() {
		below := original.index + 1
		isTaken := below < len(t.lines) && t.ownLine(t.lines[below]) != nil && !d.dropped[below]
		if original.adopted && !isTaken {
			when, _, _ := cutSchedule(strings.TrimLeft(original.text, " \t"))
			cron, _ := vixieCalendar.convert(when) // it was converted when it was adopted
			found = append(found, vacancy{index: below, cron: cron, command: original.brief(debian().shell).Job.Command[2]})
		}
	}
	return found
}

// take returns the place below the original that had the job's command, and if possible its schedule too.
func (v *vacancies) take(job adapters.Job) (index int, found bool) {
	sameCommand := func(c vacancy) bool { return len(job.Command) == 3 && job.Command[2] == c.command }
	i := slices.IndexFunc(*v, func(c vacancy) bool { return sameCommand(c) && c.cron == job.Cron })
	if i < 0 {
		i = slices.IndexFunc(*v, sameCommand)
	}
	if i < 0 {
		return 0, false
	}
	index = (*v)[i].index
	*v = slices.Delete(*v, i, i+1)
	return index, true
}
