package testhost

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Wine is a scratch Windows: a Wine prefix, and the server that runs its programs.
type Wine struct {
	// Program is the path of wine, which goes before a Windows program and its arguments.
	Program string
	// Env is the whole environment that wine needs.
	Env []string
	// Drive is the folder that Windows programs see as C:\.
	Drive string
}

// StartWine makes a Windows whose clock is set to an IANA zone. All of its processes end with the test.
func StartWine(t testing.TB, zone string) *Wine {
	t.Helper()
	NotShort(t)
	for _, program := range []string{"wine", "wineserver", "as", "objcopy", "ld"} {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
			Missing(t, "Wine, on Linux for amd64", "sudo apt-get install --no-install-recommends wine wine64 binutils")
		}
	}
	home := t.TempDir()
	prefix := filepath.Join(home, "prefix")
	program, _ := exec.LookPath("wine")
	w := &Wine{Program: program, Drive: filepath.Join(prefix, "drive_c"), Env: []string{
		"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "TZ=" + zone,
		"WINEPREFIX=" + prefix, "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // offer no downloads, and make no desktop menus
	}}
	if err := os.Mkdir(prefix, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { // WINEPREFIX keeps both to our own server
		_ = w.run(home, "wineserver", "--kill")
		_ = w.run(home, "wineserver", "--wait")
	})
	for _, step := range [][]string{
		{"wineserver", "--persistent=900"}, // it outlasts any test, and still leaves by itself if the test is killed
		{"wine", "wineboot", "--init"},     // also starts Wine's services, which would hold a later command's pipes open
		{"wine", "winecfg", "-v", "win10"},
	} {
		if err := w.run(home, step...); err != nil {
			t.Fatalf("%q: %v", step, err)
		}
	}
	if err := w.addRandomNumbers(home); err != nil {
		t.Fatalf("cannot make bcryptprimitives.dll: %v", err)
	}
	return w
}

// run collects output in a file, because the processes that stay behind would keep a pipe open.
func (w *Wine) run(dir string, argv ...string) error {
	log, err := os.CreateTemp(dir, "log")
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, w.Env
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Run(); err != nil {
		said, _ := os.ReadFile(log.Name())
		return errors.Join(err, errors.New(string(said)))
	}
	return nil
}

// addRandomNumbers supplies bcryptprimitives.dll, which every Go program needs and Wine 8 lacks. The DLL has no code,
// and only forwards ProcessPrng to RtlGenRandom. Debian's own ld can write one.
func (w *Wine) addRandomNumbers(dir string) error {
	dll := filepath.Join(w.Drive, "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(dll); err == nil {
		return nil
	}
	const exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "exports.def"), []byte(exports), 0o600),
		w.run(dir, "as", "-o", "empty.o", os.DevNull),
		w.run(dir, "objcopy", "-O", "pe-x86-64", "empty.o", "empty.obj"),
		w.run(dir, "ld", "-m", "i386pep", "--shared", "-e", "0", "-o", dll, "empty.obj", "exports.def"),
	)
}
