package child

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// cmdSpecial are the characters that cmd.exe may act on in an argument.
const cmdSpecial = "\"%!^&|<>\r\n"

// Shell returns the arguments that have the system's shell run a line. /d skips the user's start-up commands, and /s
// keeps the quotes inside the line.
func Shell(line string) []string {
	program := filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "cmd.exe")
	return []string{program, "/d", "/s", "/c", line}
}

// prepareForCmdExe deals with cmd.exe, which does not understand the quoting that other programs use. A Shell line is
// passed as it is written. A batch file is run by cmd.exe too, so an argument that could become a command is refused.
func prepareForCmdExe(cmd *exec.Cmd) error {
	if line := cmd.Args[len(cmd.Args)-1]; slices.Equal(cmd.Args, Shell(line)) {
		giveToCmdExe(cmd, line)
		return nil
	}
	program := cmd.Path
	if filepath.VolumeName(program) == "" && !os.IsPathSeparator(program[0]) {
		program = filepath.Join(cmd.Dir, program)
	}
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	if found, err := exec.LookPath(program); err == nil { // adds the extension, if that was left out
		program = found
	}
	if extension := strings.ToLower(filepath.Ext(program)); extension != ".bat" && extension != ".cmd" {
		return nil
	}
	words := []string{`"` + program + `"`} // the quotes keep cmd.exe from acting on a & or ( in the path
	for _, argument := range cmd.Args[1:] {
		if i := strings.IndexAny(argument, cmdSpecial); i >= 0 {
			return fmt.Errorf("a batch file cannot safely be given an argument with %q; name the program that it starts", argument[i])
		}
		words = append(words, syscall.EscapeArg(argument))
	}
	if _, err := os.Stat(program); err != nil {
		return err
	}
	giveToCmdExe(cmd, strings.Join(words, " "))
	return nil
}

// giveToCmdExe has cmd start cmd.exe, which gets the line as it is written.
func giveToCmdExe(cmd *exec.Cmd, line string) {
	cmd.Args = Shell(line)
	cmd.Path = cmd.Args[0]
	flags := cmd.Args[1 : len(cmd.Args)-1]
	cmd.SysProcAttr.CmdLine = fmt.Sprintf(`%s %s "%s"`, syscall.EscapeArg(cmd.Path), strings.Join(flags, " "), line)
}
