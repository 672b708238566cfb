package engine

// forgetChat drops what is held in memory for a chat that has long been idle. If it goes on, it does so as after a restart.
func (w *Workspace) forgetChat(chat string) {
	w.languages.followers.Delete(chat)
	w.working.Delete(chat)
	w.mcp.mu.Lock()
	defer w.mcp.mu.Unlock()
	delete(w.mcp.known, chat)
}
