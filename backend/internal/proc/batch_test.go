package proc

import "testing"

func TestABatchFilesArgumentsAreQuotedForCmd(t *testing.T) {
	got, err := batchLine(`C:\Program Files\npx.cmd`, []string{"-y", "@a/b", `C:\My Docs\`, "", `a&"b"`, "%PATH%"})
	want := `cmd.exe /d /e:on /v:off /s /c ""C:\Program Files\npx.cmd" -y @a/b "C:\My Docs\\" "" "a&""b""" "%%cd:~,%PATH%%cd:~,%""`
	if got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := batchLine("a.cmd", []string{"a\nb"}); err == nil {
		t.Error("a line break would cut the command short")
	}
}
