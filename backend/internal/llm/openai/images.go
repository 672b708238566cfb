package openai

import (
	"context"
	"encoding/base64"
	"errors"
	"regexp"
	"strings"

	"bottega/backend/internal/config/setting"

	goopenai "github.com/sashabaranov/go-openai"

	"bottega/backend/internal/llm/transport"
)

// Drawing is a generated image: its bytes, or the address at which the provider has left it.
type Drawing struct {
	Data []byte
	URL  string
}

// Draw generates one image through the Images API. Only some models honour the requested format, such as "webp".
func (e Endpoint) Draw(ctx context.Context, model, description, format string) (drawn Drawing, _ error) {
	request := goopenai.ImageRequest{Model: model, Prompt: description, N: 1}
	// GPT Image models always answer in base64, and refuse to be asked for it. On Azure one may go by any name.
	if !strings.Contains(model, "gpt-image") {
		request.ResponseFormat = goopenai.CreateImageResponseFormatB64JSON
	} else if format != goopenai.CreateImageOutputFormatPNG {
		request.OutputFormat = format
	}
	for {
		call := e.transport().Begin(setting.ImagesAPI)
		reply, cause := clientOf(call).CreateImage(ctx, request)
		record := call.End(ctx, cause)
		record.Response = withoutImages(record.Response)
		Count(record)
		if cause == nil {
			drawn, record.Err = firstImage(reply)
		}
		e.transport().Report(ctx, description, record)
		if refused, ok := errors.AsType[*transport.Refusal](cause); !ok || request.ResponseFormat == "" || !refused.Mentions("response_format") {
			return drawn, record.Err
		}
		request.ResponseFormat = ""
	}
}

func firstImage(reply goopenai.ImageResponse) (Drawing, error) {
	if len(reply.Data) > 0 {
		image := reply.Data[0]
		if data, err := base64.StdEncoding.DecodeString(image.B64JSON); err == nil && (len(data) > 0 || image.URL != "") {
			return Drawing{data, image.URL}, nil
		}
	}
	return Drawing{}, errors.New("the provider's response contains no image")
}

// withoutImages keeps megabytes of base64 out of a call's record. The image is in the workspace.
func withoutImages(response []byte) []byte {
	return regexp.MustCompile(`("b64_json"\s*:\s*")[^"]+`).ReplaceAll(response, []byte("$1[the image]"))
}
