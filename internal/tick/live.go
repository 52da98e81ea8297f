package tick

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"keeptime/internal/base/text"
)

// partSize is the most output that one file holds. The last two are kept.
const partSize = 256 << 10

// live is the folder in which a run shows its progress to other processes. The output is in files named 0, 1 and so on,
// so that no file is ever cut or renamed under a reader. None of it matters to the run, so errors are ignored, and
// nothing is synced.
type live struct {
	folder string

	mutex   sync.Mutex
	written int
}

// progress is what a run is doing.
type progress struct {
	PID          int    `json:"pid,omitempty"`
	WaitsForLock string `json:"waits_for_lock,omitempty"`
}

func (l *live) progressFile() string { return filepath.Join(l.folder, "progress") }

func (l *live) part(number int) string { return filepath.Join(l.folder, strconv.Itoa(number)) }

// clear removes what the last run has left.
func (l *live) clear() {
	_ = os.RemoveAll(l.folder)
	_ = os.MkdirAll(l.folder, 0o700)
}

// hide takes back what show has said. Removing the file is quicker than emptying it, which makes ext4 wait for the disk.
func (l *live) hide() { _ = os.Remove(l.progressFile()) }

func (l *live) show(p progress) {
	data, _ := json.Marshal(p)
	_ = os.WriteFile(l.progressFile(), data, 0o600)
}

func (l *live) progress() (p progress) {
	data, _ := os.ReadFile(l.progressFile())
	_ = json.Unmarshal(data, &p)
	return p
}

// Write adds to the output.
func (l *live) Write(output []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for rest := output; len(rest) > 0; {
		number, used := l.written/partSize, l.written%partSize
		if used == 0 {
			_ = os.Remove(l.part(number - 2))
		}
		length := min(len(rest), partSize-used)
		if file, err := os.OpenFile(l.part(number), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
			_, _ = file.Write(rest[:length])
			_ = file.Close()
		}
		rest, l.written = rest[length:], l.written+length
	}
	return len(output), nil
}

// readFrom returns the output from an offset on, or as much of its end as is still there, and the offset after that.
func (l *live) readFrom(offset int) (output []byte, next int) {
	first := math.MaxInt / partSize
	entries, _ := os.ReadDir(l.folder)
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			first = min(first, number)
		}
	}
	next = offset
	for start := max(offset, first*partSize); ; start = next {
		data, _ := os.ReadFile(l.part(start / partSize))
		if len(data) <= start%partSize {
			return output, next
		}
		if start > next {
			output = fmt.Appendf(output, "(%s left out)\n", text.Size(start-next))
		}
		output, next = append(output, data[start%partSize:]...), start-start%partSize+len(data)
	}
}
