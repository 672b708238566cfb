package modeltest

// Forget drops the requests so far and what is left of the script, for a test that runs long or cuts a turn short.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests, s.sideCalls, s.script = nil, nil, nil
	clear(s.branches)
}
