package store

import "bottega/backend/event"

// SetPullRequest remembers the latest pull request that came from a chat.
func (c *Chats) SetPullRequest(chat string, request event.PullRequest) error {
	_, err := c.db.Exec("UPDATE chats SET pull_request = ?, pull_request_url = ? WHERE id = ?", request.Number, request.URL, chat)
	return err
}
