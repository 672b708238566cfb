package checkout

import (
	"sync"
	"testing"

	"bottega/backend/internal/bus"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/config"
	"bottega/backend/internal/home"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

type forgetful struct {
	Mcp
	forgotten sync.Map
}

func (f *forgetful) Forget(chat string) { f.forgotten.Store(chat, true) }

func TestALongIdleChatIsForgotten(t *testing.T) {
	dir, servers := t.TempDir(), &forgetful{}
	chats, err := store.OpenChats(dir)
	testkit.Must(t, err)
	defer chats.Close()
	project := &Project{Home: home.New(config.HomeAt(t.TempDir(), nil)), DataDir: dir, Store: chats, Bus: &bus.Bus{}, Keys: &home.Keys{}, Mcp: servers}
	c, err := Open(project, Place{Files: workspacetest.New(t).Workspace, DataDir: dir, Drafts: chats})
	testkit.Must(t, err)
	defer c.Close()
	c.terminals.Session("idle")
	c.Languages.follower("idle")
	c.host.workingSet("idle")
	for range 100 {
		c.terminals.Session(chat.NewID())
	}
	testkit.Eventually(t, "the chat to be forgotten", func() bool {
		_, followed := c.Languages.followers.Load("idle")
		_, working := c.host.working.Load("idle")
		_, forgotten := servers.forgotten.Load("idle")
		return !followed && !working && forgotten
	})
}
