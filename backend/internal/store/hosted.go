package store

import (
	"database/sql"
	"encoding/json"
	"errors"

	"bottega/backend/event"
)

// AgentSession is the state of a chat's session with a hosted agent.
type AgentSession struct {
	Agent string `json:"agent"`
	// ID is the agent's name for the session, and Dir the folder in which it runs.
	ID  string `json:"id"`
	Dir string `json:"dir"`
	// Seen counts the messages of the history that it has been sent, and Digest identifies them.
	Seen   int    `json:"seen"`
	Digest string `json:"digest"`
	// Defaults are the values with which its options began.
	Defaults map[string]string `json:"defaults,omitempty"`
	// Cost is what it has reported so far, in US dollars.
	Cost float64 `json:"cost,omitempty"`
}

// AgentSession is empty for a chat that no hosted agent has answered.
func (c *Chats) AgentSession(chat string) (session AgentSession, err error) {
	err = c.readJSON(&session, "SELECT json FROM agent_sessions WHERE chat = ?", chat)
	return session, err
}

// SetAgentSession needs the chat to have a turn.
func (c *Chats) SetAgentSession(chat string, session AgentSession) error {
	return Transact(c.db, func(tx Tx) error {
		return insertJSON(tx, "REPLACE INTO agent_sessions (json, chat) VALUES (?, ?)", session, chat)
	})
}

// AgentOffer is what an agent last offered in this workspace.
func (c *Chats) AgentOffer(agent string) (offer event.AgentOffer, err error) {
	err = c.readJSON(&offer, "SELECT json FROM agent_offers WHERE agent = ?", agent)
	return offer, err
}

// SetAgentOffer keeps an offer, so that the window can show it without starting the agent.
func (c *Chats) SetAgentOffer(agent string, offer event.AgentOffer) error {
	return Transact(c.db, func(tx Tx) error {
		return insertJSON(tx, "REPLACE INTO agent_offers (json, agent) VALUES (?, ?)", offer, agent)
	})
}

func (c *Chats) readJSON(into any, query, key string) error {
	var data []byte
	if err := c.db.QueryRow(query, key).Scan(&data); errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
