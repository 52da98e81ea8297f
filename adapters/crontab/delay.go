package crontab

import (
	"slices"
	"strings"
)

// Cronie starts every line below RANDOM_DELAY=30 up to 30 minutes late, when its slot is over. Our lines cannot move
// above that one, since they would lose the MAILTO and variables in between. So they are enclosed in two settings of
// our own, of which the second gives the lines below their delay back:
//
//	#keeptime-delay: none for Keeptime's lines
//	RANDOM_DELAY=0
//	0,15,30,45 * * * * /bin/reconcile tick …
//	#keeptime-delay: again as set above
//	RANDOM_DELAY=30
//
// Reading a crontab drops these settings and writing one adds them, so no other code meets them.

const (
	delayVariable = "RANDOM_DELAY"
	delayOffMark  = "#keeptime-delay: none for Keeptime's lines"
	delayOnMark   = "#keeptime-delay: again as set above"
)

// withoutDelaySettings drops what withDelaySettings added. It also returns the number that each remaining line had.
func withoutDelaySettings(written []string) (lines []string, numbers []int) {
	for i := 0; i < len(written); i++ {
		isMark := written[i] == delayOffMark || written[i] == delayOnMark
		if isMark && i+1 < len(written) && strings.HasPrefix(written[i+1], delayVariable+"=") {
			i++
			continue
		}
		lines, numbers = append(lines, written[i]), append(numbers, i+1)
	}
	return lines, numbers
}

// withDelaySettings encloses each group of Keeptime's lines that cronie would delay. Comments do not end a group.
func withDelaySettings(lines []string) []string {
	var written []string
	delay := ""   // the value in force, or "" if it delays nothing
	groupEnd := 0 // the index in written that follows the open group's last line, or 0 if none is open
	closeGroup := func() {
		if groupEnd > 0 {
			written = slices.Insert(written, groupEnd, delayOnMark, delayVariable+"="+delay)
			groupEnd = 0
		}
	}
	for _, line := range lines {
		if delay != "" && parseLine(line) != nil {
			if groupEnd == 0 {
				written = append(written, delayOffMark, delayVariable+"=0")
			}
			written = append(written, line)
			groupEnd = len(written)
			continue
		}
		if trimmed := strings.Trim(line, space); trimmed != "" && trimmed[0] != '#' {
			closeGroup()
		}
		if name, value := variable(line); name == delayVariable {
			delay = strings.TrimLeft(value, "0"+space)
		}
		written = append(written, line)
	}
	closeGroup()
	return written
}
