//go:build unix

package sourcecontrol

import "testing"

func TestBlameFollowsARenameAndStartsNoProgram(t *testing.T) {
	b := newBench(t, `seq 4 >a; commit First; git mv a 'b c'; commit Move; sed -i.old 's/2/two/' 'b c'; rm *.old; commit Second
		git config diff.x.textconv 'touch ran'; echo '* diff=x' >.gitattributes; echo unsaved >>'b c'`)
	blame, err := b.Blame(t.Context(), "b c")
	b.must(err)
	var got string
	for _, commit := range blame.Lines {
		got += blame.Commits[commit].Message + " "
	}
	if got != "First Second First First " || blame.Commits[0].Author == "" || blame.Commits[0].TimeMs == 0 {
		t.Errorf("%+v", blame)
	}
	b.Run("test ! -e ran")
}
