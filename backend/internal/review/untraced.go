package review

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/review/ledger"
)

// quickCommand is short enough that the user is unlikely to save a file while it runs.
const quickCommand = 2 * time.Second

// confirm attributes the changes made during an untraced command to that command, if no other author is likely.
func (o *outcome) confirm(ended time.Time) error {
	if o.Phase != ledger.Foreground || o.Crowded || o.userBusy != nil && o.userBusy(o.Started()) {
		return nil
	}
	quick, words := ended.Sub(o.Started()) < o.quick, wordsOf(o.Text)
	if own := o.ownCommand(o.ID); own != nil {
		for text := range own.named.Range {
			words = append(append(words, filepath.ToSlash(text.(string))), wordsOf(text.(string))...)
		}
	}
	for _, change := range o.changes {
		if change.Provisional && (quick || names(words, filepath.ToSlash(o.ws.Abs(change.Path)))) {
			if err := o.confirmChange(change); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *outcome) confirmChange(change ledger.Entry) error {
	file, err := o.ledger.File(change.Path)
	if err != nil || file.LastCommand != o.ID || file.Disk != change.After {
		return err
	}
	since, err := o.ledger.History(change.Path, change.ID)
	if err != nil || file.Base != change.Before.Base || slices.ContainsFunc(since, func(e ledger.Entry) bool { return e.Command != o.ID }) {
		return err
	}
	if err := o.ledger.Withdraw(o.ID, change.Path); err != nil {
		return err
	}
	tracker := o.tracker(change.Path)
	file.Record, change.Author, change.Provisional = change.Before, ledger.ByCommand, false
	return o.record(tracker, agentStep(tracker, file, change.After, change))
}

// wordsOf splits a command at the characters that shells and scripts put around a file name.
func wordsOf(command string) []string {
	command = strings.NewReplacer(`\ `, "\x00", `\`, "/").Replace(command)
	words := strings.FieldsFunc(command, func(c rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()=,'\"`", c) })
	for n, word := range words {
		words[n] = strings.ReplaceAll(word, "\x00", " ")
	}
	for _, quote := range []string{`"`, `'`} { // a quoted name may hold spaces
		for n, part := range strings.Split(command, quote) {
			if n%2 == 1 {
				words = append(words, part)
			}
		}
	}
	return words
}

// names reports whether a word is the end of a file's path.
func names(words []string, abs string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.HasSuffix("/"+abs, path.Clean("/"+word)) && path.Base(word) == path.Base(abs)
	})
}

// movesUncovered reports whether a command seems to move a file from a place of which review has no copy.
func (o *outcome) movesUncovered() bool {
	words := wordsOf(o.Text)
	moves := slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"mv", "move", "move-item", "ren", "rename", "rename-item", "rsync"}, strings.ToLower(path.Base(word)))
	})
	return moves && slices.ContainsFunc(words, func(word string) bool {
		abs := o.ws.Abs(word)
		_, inside := o.ws.Rel(abs)
		return strings.HasPrefix(word, "~/") || strings.HasPrefix(word, "$HOME/") || !inside && !strings.HasPrefix(word, "/dev/") ||
			inside && (o.rules().Ignored(filepath.Dir(abs), true) || o.rules().Ignored(abs, true))
	})
}
