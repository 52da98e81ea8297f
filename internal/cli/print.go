package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
)

// Result is what a command has to say.
type Result struct {
	Status   string   // for --json; by default "ok", or "error" beside an error
	Summary  string   // one line
	Details  []string // printed before the warnings and the summary
	Warnings []string
	// Excused are those of the Warnings that --strict lets pass.
	Excused []string
	// Warned fails --strict for a problem that is reported in another way than by a warning.
	Warned bool
	// BareWarnings are printed as they are, where a format fixes their wording.
	BareWarnings bool
	Found        bool // a check found something: exit 2
	// ExitCode, if not 0, replaces the exit code 1 of a failure. It is for a command that stands in for another program.
	ExitCode int
	Data     any // a struct whose fields join the JSON object

	// Text, when set, is printed in place of the details, warnings, summary and error.
	Text string
	// File, when set, is printed in place of the Text, byte for byte. It is for a format that fixes its line ends.
	File string
	// Silent prints nothing to stdout, which the command has used for a protocol.
	Silent bool
	// ForOwner means that the host may send whatever is printed to the owner, so stderr stays empty.
	ForOwner bool
	// Stderr, when set, is all that goes to stderr, in place of the error. It may be empty.
	Stderr *string
	// Printed runs after the output has been written. Its error makes the exit code 1, and is not shown.
	Printed func() error
}

func (r Result) isUnexcused(warning string) bool { return !slices.Contains(r.Excused, warning) }

type printer struct {
	streams
	json, strict bool
}

// print writes the result and returns the exit code.
func (p printer) print(result Result, err error) int {
	render := p.renderText
	if p.json {
		render = renderJSON
	}
	output := render(result, err) + "\n"
	if result.File != "" && !p.json {
		output = result.File
	}
	if result.Silent {
		output = ""
	}
	_, writeErr := p.stdout.WriteString(output)
	if writeErr == nil && result.Printed != nil && !p.json { // JSON goes to a script, so the owner has not seen the text
		writeErr = result.Printed()
	}
	// Repeat errors on stderr, which cron mails even when stdout is discarded. Skip that if both streams go to
	// the same place, where the error would show twice.
	if result.Stderr != nil {
		_, _ = p.stderr.WriteString(*result.Stderr)
	} else if err != nil && !result.ForOwner && (result.Silent || !sameFile(p.stdout, p.stderr)) {
		_, _ = fmt.Fprintln(p.stderr, strings.Join(ErrorLines(err), "\n"))
	}
	switch {
	case err != nil || writeErr != nil:
		return cmp.Or(result.ExitCode, 1)
	case result.Found || p.strict && (result.Warned || slices.ContainsFunc(result.Warnings, result.isUnexcused)):
		return 2
	}
	return 0
}

func (p printer) renderText(result Result, err error) string {
	if result.Text != "" {
		return text.Printable(result.Text)
	}
	lines := slices.Clone(result.Details)
	for _, warning := range result.Warnings {
		if !result.BareWarnings {
			warning = "warning: " + warning
		}
		lines = append(lines, warning)
	}
	if result.Summary != "" || err == nil {
		lines = append(lines, cmp.Or(result.Summary, "Done."))
	}
	if err != nil {
		lines = append(lines, ErrorLines(err)...)
	}
	colour := runtime.GOOS != "windows" && isTerminal(p.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	for i, line := range lines {
		lines[i] = text.Printable(line)
		if colour {
			lines[i] = colourLine(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// ErrorLines is an error as it is printed, for a Result that lays out its own Text.
func ErrorLines(err error) []string {
	var lines []string
	for _, message := range errs.Messages(err) {
		lines = append(lines, "error: "+text.Printable(message))
	}
	return lines
}

func colourLine(line string) string {
	const red, green, yellow = "31", "32", "33"
	mark, _, _ := strings.Cut(line, " ")
	if code, ok := map[string]string{"+": green, "~": yellow, "-": red, "warning:": yellow, "error:": red}[mark]; ok {
		return "\x1b[" + code + "m" + line + "\x1b[0m"
	}
	return line
}

func renderJSON(result Result, err error) string {
	status, summary := cmp.Or(result.Status, "ok"), result.Summary
	if err != nil {
		status, summary = "error", strings.TrimSpace(summary+" "+errs.Messages(err)[0])
	}
	object := marshal(struct {
		Status   string   `json:"status"`
		Summary  string   `json:"summary"`
		Warnings []string `json:"warnings,omitempty"`
		Errors   []string `json:"errors,omitempty"`
	}{status, text.OneLine(summary), result.Warnings, errs.Messages(err)})
	if data := marshal(result.Data); strings.HasPrefix(data, `{"`) {
		return strings.TrimSuffix(object, "}") + "," + data[1:]
	}
	return object
}

func marshal(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprintf(`{"encoding_error":%q}`, err)
	}
	return strings.TrimSpace(out.String())
}

func sameFile(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Table lines up rows of cells.
func Table(rows [][]string) []string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = text.OneLine(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a Builder does not fail
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

// List keeps an empty list from becoming null in JSON.
func List[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
