package arrange

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"bottega/backend/internal/workspace/workspacetest"
)

const describe = `; find . -printf '%p %y %m %l\n' -type f -printf '%T@\n' -exec cat {} \; | sort`

func TestAMoveBetweenDisksKeepsEverything(t *testing.T) {
	f := workspacetest.New(t)
	before := f.Run(`mkdir -p a/b a/empty; echo x > a/b/run; chmod 750 a/b/run a/b; ln -s gone a/link; touch -t 200101010000 a/b/run; cd a` + describe)
	if err := moveByCopy(f.Abs("a"), f.Abs("c")); err != nil || f.Run("cd c"+describe) != before || f.Run("ls -A") != "c" {
		t.Fatal(err, f.Run("true"+describe))
	}
	f.Run("mkfifo c/pipe")
	if err := moveByCopy(f.Abs("c"), f.Abs("d")); err == nil || !strings.Contains(err.Error(), "pipe") || f.Run("ls -A; cat c/b/run") != "c\nx" {
		t.Fatal(err, f.Run("ls -A"))
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	f := workspacetest.New(t)
	before := f.Run("echo a > a; echo b > b; mkdir empty d; ln -s gone link" + describe)
	for _, taken := range []string{"b", "empty", "link"} {
		to := f.Abs(taken)
		for n, err := range []error{Move(f.Abs("a"), to), Move(f.Abs("d"), to), rename(f.Abs("a"), to), Copy(f.Abs("a"), to), Create(to, false), Create(to, true)} {
			if !errors.Is(err, fs.ErrExist) {
				t.Errorf("call %d onto %s: %v", n, taken, err)
			}
		}
	}
	if after := f.Run("true" + describe); after != before {
		t.Error(after)
	}
}

func TestOnlyWhatIsOldAndUnderstoodExpires(t *testing.T) {
	f := workspacetest.New(t)
	f.Run(`touch fresh; mkdir -p trash/old/content trash/newer/content
		echo '{"version": 1, "path": "a", "time": 1}' > trash/old/deleted.json; echo '{"version": 2, "time": 1}' > trash/newer/deleted.json`)
	trash := Trash(f.Abs("trash"))
	if _, err := trash.Put(f.Abs("fresh"), "fresh"); err != nil {
		t.Fatal(err)
	}
	trash.Expire()
	if items, _ := trash.List(); len(items) != 2 || items[0].Path != "fresh" || !strings.Contains(items[1].Problem, "newer version") {
		t.Errorf("got %+v", items)
	}
}

func TestAReadOnlyFolderIsCopied(t *testing.T) {
	f := workspacetest.New(t)
	before := f.Run("mkdir a; echo x > a/b; chmod 555 a; cd a" + describe)
	defer f.Run("chmod -R u+w .")
	if err := Copy(f.Abs("a"), f.Abs("c")); err != nil || f.Run("cd c"+describe) != before {
		t.Fatal(err, f.Run("true"+describe))
	}
}
