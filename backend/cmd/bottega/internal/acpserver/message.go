package acpserver

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/event"
)

// messageOf converts a linked file to a mention, and an image or embedded resource to an upload.
func (s *session) messageOf(blocks []acp.ContentBlock) (message event.Message, err error) {
	attach := func(name string, data []byte, err error) (string, error) {
		if err != nil {
			return "", fmt.Errorf("%s is not valid base64: %w", name, err)
		}
		upload, err := s.folder.Upload(name, data)
		message.Uploads = append(message.Uploads, upload)
		return "[" + name + "]", err
	}
	for n, block := range blocks {
		var piece string
		switch {
		case block.Text != nil:
			piece = block.Text.Text
		case block.ResourceLink != nil:
			piece = block.ResourceLink.Uri
			if path, lines, isFile := s.place(piece); isFile {
				piece = `@"` + path + `"` + lines
			}
		case block.Image != nil:
			data, undecoded := base64.StdEncoding.DecodeString(block.Image.Data)
			piece, err = attach(fmt.Sprint("image ", len(message.Uploads)+1), data, undecoded)
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			resource := block.Resource.Resource.TextResourceContents
			path, lines, _ := s.place(resource.Uri)
			piece, err = attach(path+lines, []byte(resource.Text), nil)
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			resource := block.Resource.Resource.BlobResourceContents
			path, _, _ := s.place(resource.Uri)
			data, undecoded := base64.StdEncoding.DecodeString(resource.Blob)
			piece, err = attach(path, data, undecoded)
		default:
			err = errors.New("a prompt can contain only text, images and resources")
		}
		if err != nil {
			return message, err
		}
		if n > 0 && strings.TrimRight(message.Text, " \n") == message.Text && strings.TrimLeft(piece, " \n") == piece {
			message.Text += " "
		}
		message.Text += piece
	}
	if strings.TrimSpace(message.Text) == "" {
		return message, errors.New("the prompt is empty")
	}
	return message, nil
}

// place parses a file URI, whose fragment may select lines, as in #L10:20. Any other URI is returned as the name.
func (s *session) place(uri string) (path, lines string, isFile bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Path == "" {
		return uri, "", false
	}
	if path = filepath.FromSlash(parsed.Path); filepath.VolumeName(path[1:]) != "" { // /C:/shop
		path = path[1:]
	}
	if rel, err := filepath.Rel(s.cwd, path); err == nil && filepath.IsLocal(rel) {
		path = filepath.ToSlash(rel)
	}
	var first, last int
	if found, _ := fmt.Sscanf(strings.NewReplacer("L", "", ":", " ", "-", " ").Replace(parsed.Fragment), "%d %d", &first, &last); found > 0 {
		lines = fmt.Sprintf(":%d-%d", first, cmp.Or(last, first))
	}
	return path, lines, true
}
