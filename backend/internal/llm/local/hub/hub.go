// Package hub downloads large files from Hugging Face or a mirror of it: resumably, and verified.
package hub

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"
)

const (
	listTimeout  = 30 * time.Second
	maxListBytes = 8 << 20
)

// Hub is the base address of a hub, as HF_ENDPOINT gives it.
type Hub string

// huggingFace is Hugging Face itself.
const huggingFace Hub = "https://huggingface.co"

// File is a file on a hub, as the hub describes it.
type File struct {
	URL    string
	Size   int64
	SHA256 string
	// GitID replaces SHA256 for a small file, which the hub knows only by git's hash.
	GitID string
}

// Refusal is the hub's answer that it does not have a file, or will not give it.
type Refusal struct{ error }

// ErrNoFile means that a repository does not list a file.
var ErrNoFile = errors.New("no longer has the file")

// FromEnvironment is the hub that HF_ENDPOINT names.
func FromEnvironment() Hub { return cmp.Or(Hub(os.Getenv("HF_ENDPOINT")), huggingFace) }

func (h Hub) base() string { return strings.TrimRight(string(h), "/") }

// Page is the address of a repository's page.
func (h Hub) Page(repository string) string { return h.base() + "/" + repository }

// Address is where a file of a repository is, at a branch or a commit.
func (h Hub) Address(repository, revision, name string) string {
	return h.Page(repository) + "/resolve/" + revision + "/" + (&url.URL{Path: name}).EscapedPath()
}

// Find looks up a file of a repository by its path. Case is ignored, since publishers change it.
func (h Hub) Find(ctx context.Context, repository, name string) (File, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	response, err := get(ctx, h.base()+"/api/models/"+repository+path.Join("/tree/main", path.Dir(name)), 0)
	if err != nil {
		return File{}, err
	}
	defer response.Body.Close()
	var entries []struct {
		Path string
		OID  string
		Size int64
		LFS  struct{ OID string }
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxListBytes)).Decode(&entries); err != nil {
		return File{}, fmt.Errorf("%s did not respond like a model hub (%w); check HF_ENDPOINT", h, err)
	}
	for _, entry := range entries {
		if !strings.EqualFold(entry.Path, name) {
			continue
		}
		file := File{URL: h.Address(repository, "main", entry.Path), Size: entry.Size, SHA256: strings.ToLower(entry.LFS.OID)}
		if file.SHA256 == "" {
			file.GitID = strings.ToLower(entry.OID)
		}
		if sum, err := hex.DecodeString(file.checksum()); err != nil || len(sum) != file.newSum().Size() || entry.Size <= 0 {
			return File{}, fmt.Errorf("%s gives no size and checksum for %s, so it cannot be verified", h, name)
		}
		return file, nil
	}
	return File{}, fmt.Errorf("%s %w %s", h.Page(repository), ErrNoFile, name)
}

// get asks for the bytes from an offset on. The answer may still be the whole file.
func get(ctx context.Context, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fmt.Errorf("HF_ENDPOINT is not a web address: %w", err)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s (%w); check the connection, or set HF_ENDPOINT to a mirror", request.URL.Host, errors.Unwrap(err))
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		_ = response.Body.Close()
		err := fmt.Errorf("the hub returned %s for %s", response.Status, request.URL.Redacted())
		if code := response.StatusCode; code == http.StatusUnauthorized || code == http.StatusForbidden || code == http.StatusNotFound {
			err = Refusal{err}
		}
		return nil, err
	}
	return response, nil
}
