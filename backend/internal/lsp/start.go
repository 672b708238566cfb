package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
)

// search says where a definition's program may come from, and whether it would be sandboxed.
// The agent can modify the project's own programs, so they get no more access than its commands.
func (s *Set) search(d catalog.Definition, root string, env []string, confine bool) (_ catalog.Search, confined bool) {
	confined = confine && !d.Unsandboxed && s.options.Sandbox.Check() == nil
	return catalog.Search{Top: s.options.Workspace.Root(), Root: root, Env: env, Local: confined || !confine}, confined
}

func (sv *server) start(ctx context.Context, confine bool) (*rpc.Peer, error) {
	s := sv.set
	env, err := s.options.Environment(ctx)
	if err != nil {
		return nil, err
	}
	search, confined := s.search(sv.Definition, sv.root, env, confine)
	words, err := sv.Find(search)
	if err != nil {
		return nil, sv.withInstall(err)
	}
	s.locked(func() {
		sv.found, sv.python = true, search.Python()
		s.makeRoom()
		s.announce(event.LanguagesChanged)
		s.announce(event.ProblemsChanged) // it owes a report now
	})
	sv.log.Note(fmt.Sprintf("Starting %s in %s", strings.Join(words, " "), sv.root))
	path := search.Path()
	env = withPath(env, path)
	for name, value := range sv.Env {
		env = append(env, name+"="+value)
	}
	if confined {
		// The sandbox keeps the folders of the PATH visible, wherever they are.
		wrapper, err := s.options.Sandbox.Wrap(false, withPath(env, append(path, linkedDirs(words[0])...)))
		if err != nil {
			return nil, err
		}
		words = append(wrapper, words...)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = sv.root, env
	peer, err := rpc.Start(cmd, sv.log, sv.handle)
	if err != nil {
		return nil, fmt.Errorf("%s cannot start: %w", sv.Name, err)
	}
	return peer, nil
}

// makeRoom stops the server that has been unused for longest, if there are too many.
func (s *Set) makeRoom() {
	started := slices.DeleteFunc(slices.Clone(s.servers), func(sv *server) bool { return !sv.found })
	if len(started) > maxServers {
		slices.MinFunc(started, func(a, b *server) int { return a.used.Compare(b.used) }).retire(errStopped)
	}
}

func withPath(env, dirs []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(strings.ToUpper(entry), "PATH=") })
	return append(env, "PATH="+strings.Join(dirs, string(os.PathListSeparator)))
}

// linkedDirs lists the folder of a program, and of each link that it leads through.
func linkedDirs(path string) (dirs []string) {
	for range 8 {
		dirs = append(dirs, filepath.Dir(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return dirs
}

func (sv *server) folders() []protocol.Object {
	return []protocol.Object{{"uri": protocol.URI(sv.root), "name": filepath.Base(sv.root)}}
}

func (sv *server) initialise(ctx context.Context, peer *rpc.Peer) error {
	ctx, cancel := context.WithTimeout(ctx, sv.set.waits.start)
	defer cancel()
	params := protocol.Object{
		"processId":  nil, // our process is not visible from the sandbox, so a server would think that we had exited
		"clientInfo": protocol.Object{"name": "Bottega"}, "capabilities": json.RawMessage(protocol.ClientCapabilities),
		"rootUri": protocol.URI(sv.root), "workspaceFolders": sv.folders(),
	}
	if sv.Options != nil {
		params["initializationOptions"] = sv.Options
	}
	var result struct{ Capabilities protocol.Capabilities }
	if err := peer.Ask("initialize", params)(ctx, &result); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s did not finish starting within %s", sv.Name, sv.set.waits.start)
	} else if err != nil {
		return fmt.Errorf("%s cannot start: %w", sv.Name, err)
	}
	peer.Notify("initialized", protocol.Object{})
	if sv.Settings != nil {
		peer.Notify("workspace/didChangeConfiguration", protocol.Object{"settings": sv.Settings})
	}
	sv.set.locked(func() {
		result.Capabilities.DiagnosticProvider = result.Capabilities.DiagnosticProvider || sv.can.DiagnosticProvider // it may have registered already
		sv.peer, sv.can, sv.silent = peer, result.Capabilities, false
		sv.sync()
		sv.set.announce(event.LanguagesChanged)
	})
	return nil
}
