package report

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/reconcile"
)

// Findings are what `check` or `validate` has found, each with its place in keeptime.yaml, for a CI system to show.
type Findings struct {
	Command string
	// File is the path of keeptime.yaml from the top of the repository.
	File string
	// Config is nil if the file is not valid.
	Config *config.Config
	all    []finding
}

type finding struct {
	job     string // "" if it is about the whole file
	line    int
	fails   bool // it is why the exit code is not 0
	message string
}

func (f *Findings) add(job, key string, fails bool, message string) {
	f.all = append(f.all, finding{job, f.Config.Line(job, key), fails, text.Printable(message)})
}

// AddError adds each of the errors that have been joined in err.
func (f *Findings) AddError(err error) {
	for _, one := range errs.Split(err) {
		if blocker, ok := errors.AsType[reconcile.Blocker](one); ok {
			f.add(f.Config.NameOf(blocker.Key), "", true, one.Error())
		} else if mistake, ok := errors.AsType[yamlfile.Mistake](one); ok {
			f.all = append(f.all, finding{line: mistake.Line, fails: true, message: text.Printable(mistake.Text)})
		} else {
			f.add("", "", true, one.Error())
		}
	}
}

// AddDrift adds each change of a plan, at the first key that differs.
func (f *Findings) AddDrift(plan *reconcile.Plan) {
	for _, change := range plan.Changes {
		var key string
		if change.Action == adapters.Update {
			key, _, _ = strings.Cut(change.Fields[0].Field, ".")
		}
		f.add(f.Config.NameOf(change.Key), key, true, strings.Join(describe(change, ""), "\n"))
	}
	if left := plan.Pending() - len(plan.Changes); left > 0 {
		f.add("", "", true, "an old host still holds "+text.Count(left, "job"))
	}
}

// AddWarnings adds those of a result. about has the name of the job that a warning is about, if there is one.
func (f *Findings) AddWarnings(result cli.Result, about map[string]string, isStrict bool) {
	for _, warning := range result.Warnings {
		f.add(about[warning], "", isStrict && !slices.Contains(result.Excused, warning), warning)
	}
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations are the lines that make GitHub Actions show each finding beside its line.
func (f *Findings) Annotations() (lines []string) {
	for _, one := range f.all {
		level := "warning"
		if one.fails {
			level = "error"
		}
		lines = append(lines, fmt.Sprintf("::%s file=%s,line=%d,title=reconcile %s::%s",
			level, escapeProperty.Replace(f.File), max(1, one.line), f.Command, escapeMessage.Replace(one.message)))
	}
	return lines
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class    string        `xml:"classname,attr"`
	Name     string        `xml:"name,attr"`
	File     string        `xml:"file,attr"`
	Line     int           `xml:"line,attr"`
	Failure  *junitFailure `xml:"failure"`
	Warnings string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a report with one test for the file as a whole, and one for each job.
func (f *Findings) JUnit() ([]byte, error) {
	names, byJob := []string{""}, map[string][]finding{}
	if f.Config != nil {
		names = append(names, f.Config.JobNames()...)
	}
	for _, one := range f.all {
		if byJob[one.job] = append(byJob[one.job], one); !slices.Contains(names, one.job) {
			names = append(names, one.job)
		}
	}
	suite := junitSuite{Name: "reconcile " + f.Command, Tests: len(names)}
	for _, name := range names {
		test := junitCase{Class: suite.Name, Name: cmp.Or(name, "keeptime.yaml"), File: f.File, Line: f.Config.Line(name, "")}
		for _, one := range byJob[name] {
			located := fmt.Sprintf("%s:%d: %s\n", f.File, max(1, one.line), one.message)
			switch {
			case !one.fails:
				test.Warnings += located
			case test.Failure == nil:
				test.Line, test.Failure = max(1, one.line), &junitFailure{text.OneLine(one.message), located}
				suite.Failures++
			default:
				test.Failure.Text += located
			}
		}
		suite.Cases = append(suite.Cases, test)
	}
	body, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}
