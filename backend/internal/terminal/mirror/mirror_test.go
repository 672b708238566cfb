package mirror

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func claim(t *testing.T, dir string) *Folder {
	t.Helper()
	folder, err := Claim(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Release)
	return folder
}

func sync(t *testing.T, file *File, header Header, live string) (top, text string) {
	t.Helper()
	if err := file.Sync(header, []byte(live)); err != nil {
		t.Fatal(err)
	}
	top, text, _ = strings.Cut(read(file), "\n---\n")
	return top, text
}

func read(file *File) string {
	data, _ := os.ReadFile(file.Path())
	return string(data)
}

func TestTheFileFollowsHeaderTextAndLiveText(t *testing.T) {
	_, file := claim(t, t.TempDir()).NewFile()
	final := ""
	for i, live := range []string{"a long bar\n", "short\n", "", "again\n", "x\n"} {
		line := fmt.Sprintln("line", i)
		file.Append([]byte(line))
		final += line
		if i == 4 {
			_ = os.WriteFile(file.Path(), []byte("someone else's"), 0o600)
		}
		header := Header{PID: 7, Cwd: "/a\nb", Command: "a\n<" + strings.Repeat("x", i%3*300), ExitCode: &i, Status: Idle}
		top, text := sync(t, file, header, live)
		if text != final+live || strings.Count(top, "\n") != 5 || !strings.Contains(top, `last_command: "a\n<`) ||
			!strings.Contains(top, fmt.Sprintf("last_exit_code: %d\n", i)) {
			t.Errorf("step %d: got %q and %q", i, top, text)
		}
	}
}

func TestAFileIsCappedAndKeepsBothEnds(t *testing.T) {
	_, file := claim(t, t.TempDir()).NewFile()
	file.Append([]byte("first\n"))
	for i := range 12 {
		file.Append([]byte(strings.Repeat("filler\n", 100_000) + fmt.Sprintln("end", i)))
		_, text := sync(t, file, Header{}, "")
		if len(text) > maxText || !strings.HasPrefix(text, "first\n") || !strings.HasSuffix(text, fmt.Sprintln("end", i)) {
			t.Fatalf("step %d: got %d bytes", i, len(text))
		}
	}
}

func TestSweepTouchesOnlyTheFilesOfEndedProcesses(t *testing.T) {
	dir := t.TempDir()
	living, crashed := claim(t, dir), claim(t, dir)
	var files []*File
	for _, folder := range []*Folder{living, crashed, crashed, crashed} {
		_, file := folder.NewFile()
		sync(t, file, Header{Status: []Status{Running, Idle}[len(files)%2]}, "status: running\n")
		files = append(files, file)
	}
	_ = crashed.lock.Close()
	longAgo := time.Now().Add(-keptFor - time.Hour)
	for _, path := range []string{files[0].Path(), files[3].Path(), living.Private(), crashed.Private()} {
		_ = os.Chtimes(path, longAgo, longAgo)
	}

	Sweep(dir)
	for i, status := range []string{"running", "exited", "exited"} {
		if text := regexp.MustCompile(` +\n`).ReplaceAllString(read(files[i]), "\n"); !strings.HasSuffix(text, "\nstatus: "+status+"\n---\nstatus: running\n") {
			t.Errorf("file %d is %q", i, text)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 4 {
		t.Errorf("left %v", left)
	}
}

func TestAFolderThatCannotBeMadeIsAnError(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "file")
	_ = os.WriteFile(blocker, nil, 0o600)
	if _, err := Claim(filepath.Join(blocker, "terminals")); err == nil || !strings.Contains(err.Error(), "terminals folder") {
		t.Errorf("got %v", err)
	}
}
