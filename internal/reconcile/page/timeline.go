package page

import (
	"fmt"
	"slices"
	"time"

	"keeptime/internal/runlog"
)

// shape is how a mark is drawn in a row that is 12 high. Each has a height of its own, so that none depends on colour.
type shape struct {
	mark         runlog.Mark
	class, label markup
	top, height  int
}

var shapes = [...]shape{
	{runlog.Ran, "ok", "ran", 3, 6}, {runlog.Failed, "bad", "failed", 0, 12}, {runlog.Running, "run", "running", 1, 4}, {runlog.NotRun, "off", "missed or skipped", 5, 2},
}

func classOf(mark runlog.Mark) markup {
	return shapes[slices.IndexFunc(shapes[:], func(s shape) bool { return s.mark == mark })].class
}

func (p Page) timelines() markup {
	legend := each(shapes[:], func(s shape) markup {
		return h(`<span><svg viewBox="0 0 1 12" preserveAspectRatio="none">%s</svg>%s</span>`, s.draw(string(s.mark), 0), s.label)
	})
	return h(`<section id="timeline"><input type="radio" name="span" id="day" checked><input type="radio" name="span" id="week">
<div class="head"><h2>Timeline</h2><span class="tabs"><label for="day">24 hours</label><label for="week">7 days</label></span></div>
<div class="card day" tabindex="0">%s</div><div class="card week" tabindex="0">%s</div><p class="legend dim">%s</p></section>`,
		p.timeline(runlog.Scales[0], 4, "15:04"), p.timeline(runlog.Scales[1], 24, "Mon"), legend)
}

// timeline draws a row for each job, under an axis that has a label every so many hours.
func (p Page) timeline(scale runlog.Scale, hours int, layout string) markup {
	start := scale.Start(p.Made)
	var labels, grid markup
	for cell := range 4 * scale.Cells { // in quarters of a cell, since not every zone is a whole number of hours from UTC
		at := start.Add(time.Duration(cell) * scale.Cell / 4).In(p.zone)
		if at.Hour()%hours == 0 && at.Minute() == 0 {
			share := 25 * float64(cell) / float64(scale.Cells)
			grid += h(`<i style="left:%.2f%%"></i>`, share)
			labels += when(share < 96, h(`<span style="left:%.2f%%">%s</span>`, share, at.Format(layout)))
		}
	}
	row := func(label, drawing markup) markup {
		return h(`%s<svg viewBox="0 0 %d 12" preserveAspectRatio="none">%s</svg></div>`, label, scale.Cells, drawing)
	}
	rows := p.byMachine(func(m Machine) markup {
		// A machine's cells end when it reported, which may be earlier than now.
		shift := int(scale.Start(m.Made).Sub(start) / scale.Cell)
		unheard := when(p.isQuiet(m), h(`<path class="unheard" d="M%d 0H%dv12H%[1]dz"/>`, max(0, scale.Cells+shift), scale.Cells))
		var load markup
		if peaks := m.Peaks[scale.Name]; len(peaks) > 0 && len(m.Jobs) > 1 {
			load = row(h(`<div class="row load"><span>At once, up to %d</span>`, slices.Max(peaks)), drawLoad(peaks, shift)+unheard)
		}
		return load + each(m.Jobs, func(j job) markup {
			marks := j.History.Timelines[scale.Name]
			label := h(`<div class="row" data-name="%s"><a href="#%s" style="padding-left:%dpx">%s%[1]s</a>`, j.Name, j.id, 8*min(max(0, j.depth-1), 4), when(j.depth > 0, "↳ "))
			return row(label, each(shapes[:], func(s shape) markup { return s.draw(marks, shift) })+unheard)
		})
	})
	return h(`<div class="rows"><div class="grid">%s</div><div class="row axis"><span></span><div>%s</div></div>%s</div>`, grid, labels, rows)
}

// draw makes one bar of each stretch of cells that have the shape's mark.
func (s shape) draw(marks string, shift int) markup {
	var path []byte
	for end := 0; end < len(marks); end++ {
		first := end
		for end < len(marks) && marks[end] == s.mark {
			end++
		}
		if end > first {
			path = fmt.Appendf(path, "M%d 0h%d", first+shift, end-first)
		}
	}
	return when(path != nil, h(`<path class="%s" stroke-width="%d" transform="translate(0 %d)" d="%s"/>`, s.class, s.height, s.top+s.height/2, string(path)))
}

// drawLoad draws how many jobs ran at once, from 0 to the most.
func drawLoad(peaks []int, shift int) markup {
	most := float64(max(1, slices.Max(peaks)))
	path := fmt.Appendf(nil, "M%d 12", shift)
	for _, peak := range peaks {
		path = fmt.Appendf(path, "V%.1fh1", 12-12*float64(peak)/most)
	}
	return h(`<path class="area" d="%sV12"/>`, string(path))
}
