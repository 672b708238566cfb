package mcp

import (
	"path/filepath"
	"slices"

	"bottega/backend/event"
)

// Describe says how each server is doing.
func (s *Set) Describe() (described event.McpServers) {
	s.mu.Lock()
	servers := s.servers
	described.Problems = s.problems
	s.mu.Unlock()
	for _, v := range servers {
		described.Servers = append(described.Servers, v.describe())
	}
	return described
}

func (v *server) describe() event.McpServer {
	s, _ := v.now()
	described := event.McpServer{Name: v.Name, Source: v.Source, File: v.File, Definition: v.McpDefinition, State: s.state, Problem: s.problem}
	if c := s.catalog; c != nil {
		described.Version, described.Resources = c.version, len(c.resources)+len(c.templates)
		for _, tool := range c.tools {
			described.Tools = append(described.Tools, event.McpValue{Name: tool.Name, Value: oneLine(tool.Description)})
		}
		for _, prompt := range c.prompts {
			described.Prompts = append(described.Prompts, event.McpValue{Name: v.command(prompt), Value: usage(prompt)})
		}
	}
	if s.account != nil {
		var challenged bool
		if described.SignedIn, challenged = s.account.signInState(); challenged && s.state == event.McpReady {
			described.State = event.McpNeedsSignIn
		}
	}
	if s.problem == errSignIn.Error() {
		described.Problem = "" // the state says so
	}
	if s.signIn != nil {
		described.SignInURL = s.signIn.url
	}
	return described
}

// Roster returns a line for the model about each server that is not turned off, and any warnings for the user.
func (s *Set) Roster() (lines, warnings []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	warnings = slices.Clone(s.problems)
	for _, v := range s.servers {
		line := "- " + oneLine(v.Name)
		switch folder := filepath.Base(v.folder); {
		case v.Held == event.McpOff:
			continue
		case v.Held != "":
			line += " (" + string(v.Held) + ", so it cannot be used)"
			warnings = append(warnings, v.unusable(v.Why).Error())
		case folder != v.Name:
			line += " (in the folder " + folder + ")"
		}
		lines = append(lines, line)
	}
	return lines, warnings
}

// Failures say why each server that should be running is not.
func (s *Set) Failures() (failures []string) {
	for _, v := range s.list() {
		if now, _ := v.now(); now.state == event.McpFailed || now.state == event.McpNeedsSignIn {
			failures = append(failures, v.unusable(now.problem).Error())
		}
	}
	return failures
}

// Log is the start and the end of what a server has written to stderr or logged, and of what has happened to it.
func (s *Set) Log(name string) (string, error) {
	v, err := s.find(name)
	if err != nil {
		return "", err
	}
	return v.log.String(), nil
}
