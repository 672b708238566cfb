//go:build unix

package sourcecontrol

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"golang.org/x/crypto/ssh"

	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/internal/testkit"
)

// exchange is a prompt that is expected, and its answer. With none, the user cancels.
type exchange struct {
	kind         gitapi.GitPromptKind
	text, answer string
}

func (b *bench) pushAnswering(exchanges ...exchange) error {
	b.t.Helper()
	ctx, cancel := context.WithCancel(b.t.Context())
	defer cancel()
	pushed := make(chan error, 1)
	go func() { pushed <- b.Remotes.Push(ctx, pushMain); cancel() }()
	for seen := 0; ; {
		prompt, err := b.Remotes.NextPrompt(ctx, seen)
		if seen = prompt.ID; err != nil {
			break
		} else if seen == 0 {
			continue
		} else if len(exchanges) == 0 || prompt.Kind != exchanges[0].kind {
			b.t.Fatalf("asked %+v, not %+v", prompt, exchanges)
		}
		testkit.Contains(b.t, prompt.Text, exchanges[0].text)
		answer := exchanges[0].answer
		if exchanges = exchanges[1:]; answer == "" {
			cancel()
			break
		}
		b.must(b.Remotes.AnswerPrompt(prompt.ID, answer))
	}
	err := <-pushed
	if len(exchanges) > 0 {
		b.t.Fatalf("never asked %+v: %v", exchanges, err)
	}
	return err
}

func TestAPasswordIsAskedForAndKeptNowhere(t *testing.T) {
	const password = `pä ss'$(word)"`
	b := newBench(t, withRemote+"touch c; commit Mine")
	backend := &cgi.Handler{
		Path: testkit.Program(t, "git"), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + b.Abs(".."), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ada"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user == "ada" && given == password {
			backend.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	b.Run("git config http.proxy ''; git remote set-url origin " + server.URL + "/remote")
	user := exchange{gitapi.GitAsksText, "Username for '" + server.URL, "ada"}

	b.fails(b.pushAnswering(user, exchange{gitapi.GitAsksSecret, "Password", "wrong"}), "did not accept your credentials")
	b.fails(b.pushAnswering(user, exchange{gitapi.GitAsksSecret, "Password", ""}), "git was stopped")
	b.must(b.pushAnswering(user, exchange{gitapi.GitAsksSecret, "Password", password}))
	b.prints("git -C ../remote log -1 --format=%s; grep -rlF '(word)' .. || true; ls "+b.Dir, "Mine")

	server.Close()
	b.fails(b.pushAnswering(), "cannot be reached")
}

// serveSSH runs the commands of whoever has the key, and gives its port.
func serveSSH(t *testing.T, hostKey ssh.Signer, allowed ssh.PublicKey) int {
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), allowed.Marshal()) {
			return nil, errors.New("unknown key")
		}
		return nil, nil
	}}
	config.AddHostKey(hostKey)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			if _, channels, requests, err := ssh.NewServerConn(connection, config); err == nil {
				go ssh.DiscardRequests(requests)
				for offered := range channels {
					runSession(offered)
				}
			}
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func runSession(offered ssh.NewChannel) {
	channel, requests, err := offered.Accept()
	if err != nil {
		return
	}
	defer channel.Close()
	for request := range requests {
		if _ = request.Reply(true, nil); request.Type == "exec" {
			command := exec.Command("sh", "-c", "git "+string(request.Payload[len("....git-"):]))
			input, _ := command.StdinPipe()
			go func() { _, _ = io.Copy(input, channel); _ = input.Close() }()
			command.Stdout = channel
			_ = command.Run()
			_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Code uint32 }{uint32(command.ProcessState.ExitCode())}))
			return
		}
	}
}

func TestSSHAsksAboutTheHostAndForThePassphrase(t *testing.T) {
	b := newBench(t, withRemote+"touch c; commit Mine; ssh-keygen -qt ed25519 -a 1 -N 'open sesame' -f ../key; ssh-keygen -qt ed25519 -N '' -f ../host")
	private, err := os.ReadFile(b.Abs("../host"))
	b.must(err)
	hostKey, err := ssh.ParsePrivateKey(private)
	b.must(err)
	allowed, _, _, _, err := ssh.ParseAuthorizedKey([]byte(b.Run("cat ../key.pub")))
	b.must(err)
	b.Run(fmt.Sprintf(`git remote set-url origin "ssh://git@127.0.0.1:%d$PWD/../remote"
		git config core.sshCommand "ssh -F none -o IdentityAgent=none -o IdentitiesOnly=yes -o UserKnownHostsFile=../known -i ../key"`, serveSSH(t, hostKey, allowed)))
	fingerprint := ssh.FingerprintSHA256(hostKey.PublicKey())

	b.fails(b.pushAnswering(exchange{gitapi.GitAsksConsent, fingerprint, ""}), "git was stopped")
	b.Run("test ! -s ../known")
	b.must(b.pushAnswering(exchange{gitapi.GitAsksConsent, fingerprint, "yes"},
		exchange{gitapi.GitAsksSecret, "passphrase", "wrong"}, exchange{gitapi.GitAsksSecret, "passphrase", "open sesame"}))
	b.prints("git -C ../remote log -1 --format=%s", "Mine")
}
