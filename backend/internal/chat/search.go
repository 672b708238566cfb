package chat

import (
	"slices"
	"strings"
	"unicode/utf8"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

// An excerpt's length, and how much of it comes before the match, in characters.
const (
	maxExcerpt  = 140
	excerptLead = 24
)

// SearchChats lists the chats that hold every word of a query, in any case, in their titles or in what was said.
func (s *Set) SearchChats(query string) ([]event.Chat, error) {
	chats, err := s.Chats()
	words := strings.Fields(strings.ToLower(query))
	if err != nil || len(words) == 0 {
		return chats, err
	}
	missing, excerpts := map[string][]string{}, map[string]string{}
	for _, chat := range chats {
		title := strings.ToLower(chat.Title)
		missing[chat.ID] = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(title, word) })
	}
	err = s.options.Store.EachSaid(func(chat, text string) {
		if len(missing[chat]) == 0 {
			return
		}
		folded := strings.ToLower(text)
		missing[chat] = slices.DeleteFunc(missing[chat], func(word string) bool {
			at := strings.Index(folded, word)
			if at >= 0 && excerpts[chat] == "" {
				excerpts[chat] = excerpt(text, utf8.RuneCountInString(folded[:at]))
			}
			return at >= 0
		})
	})
	chats = slices.DeleteFunc(chats, func(chat event.Chat) bool { return len(missing[chat.ID]) > 0 })
	for n := range chats {
		chats[n].Excerpt = excerpts[chats[n].ID]
	}
	return chats, err
}

// excerpt counts in characters, because lowercasing preserves the character count but not the byte count.
func excerpt(text string, at int) string {
	if at > excerptLead {
		text = "…" + string([]rune(text)[at-excerptLead:])
	}
	return clip.Line(text, maxExcerpt)
}
