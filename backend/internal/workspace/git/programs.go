package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxNesting bounds the search through submodules, which links can make endless.
const maxNesting = 8

// Program is a setting of the repository's own config that makes git start something.
type Program struct{ Key, Command string }

var programKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(core\.(fsmonitor|hookspath|pager|editor|askpass|sshcommand|gitproxy|alternaterefscommand)|` +
		`filter\..*\.(clean|smudge|process)|diff\.external|diff\..*\.(command|textconv)|merge\..*\.driver|hook\..*\.command|` +
		`(difftool|mergetool|browser|man|trailer)\..*\.(cmd|path|command)|gpg\.(.*\.)?(program|defaultkeycommand)|credential\.(.*\.)?helper|` +
		`pager\..*|sequence\.editor|interactive\.difffilter|remote\..*\.(uploadpack|receivepack))$`)
})

// StartsOnRead reports whether a command that only reads, such as diff, can start the program
// in spite of Inert.
func (p Program) StartsOnRead() bool {
	section, _, _ := strings.Cut(p.Key, ".")
	return section == "filter" || section == "diff" || section == "gpg" || section == "merge"
}

// StartsImplicitly reports whether status or diff can start the program, when git is not Inert.
func (p Program) StartsImplicitly() bool { return p.StartsOnRead() || p.Key == "core.fsmonitor" }

// StartsOnTransfer reports whether a fetch, a pull or a push can start the program. Hooks are apart, as for a commit.
func (p Program) StartsOnTransfer() bool {
	section, _, _ := strings.Cut(p.Key, ".")
	return p.StartsOnRead() || section == "credential" || section == "remote" ||
		slices.Contains([]string{"core.sshcommand", "core.gitproxy", "core.alternaterefscommand"}, p.Key)
}

// Programs lists the programs that the repository's own config names.
func (r *Repo) Programs(ctx context.Context) ([]Program, error) {
	own, err := r.ownSettings(ctx)
	var programs []Program
	for _, s := range own {
		isSwitch := slices.Contains([]string{"", "true", "false"}, s.value)
		if !isSwitch && programKey().MatchString(s.key) || strings.HasPrefix(s.value, "!") {
			programs = append(programs, Program{s.key, s.value})
		}
	}
	return programs, err
}

// Survey is what git can reach when it is asked to read in a folder.
type Survey struct {
	// Programs are those of the repository and of its submodules.
	Programs []Program
	// Tracked are the absolute paths of the files in their indexes.
	Tracked []string
}

// SurveyFrom asks git itself which repository dir belongs to, since dir may pose as a bare one.
func SurveyFrom(ctx context.Context, dir string) (Survey, error) {
	var survey Survey
	if Open(dir) == nil {
		programs, err := (&Repo{dir: dir}).Programs(ctx)
		return Survey{Programs: programs}, err
	}
	err := survey.add(ctx, dir, maxNesting)
	return survey, err
}

func (s *Survey) add(ctx context.Context, dir string, levelsLeft int) error {
	if levelsLeft == 0 {
		return errors.New("the submodules are nested too deeply")
	}
	repo := &Repo{dir: dir}
	programs, err := repo.Programs(ctx)
	if err != nil {
		return err
	}
	s.Programs = append(s.Programs, programs...)
	if repo.line("rev-parse", "--is-inside-work-tree") != "true" {
		return errors.New("its work tree is elsewhere")
	}
	index, err := repo.run(ctx, nil, "ls-files", "--stage", "-z", "--", ":/")
	if err != nil {
		return err
	}
	for entry := range strings.FieldsFuncSeq(string(index), func(c rune) bool { return c == 0 }) {
		about, name, _ := strings.Cut(entry, "\t")
		path := filepath.Join(dir, name)
		if !strings.HasPrefix(about, "160000") {
			s.Tracked = append(s.Tracked, path)
		} else if _, missing := os.Stat(filepath.Join(path, ".git")); missing == nil {
			err = errors.Join(err, s.add(ctx, path, levelsLeft-1))
		}
	}
	return err
}
