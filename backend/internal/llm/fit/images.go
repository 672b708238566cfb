package fit

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// maxTriedAlone is the most new images that are left out one at a time, to find the bad one.
const maxTriedAlone = 4

var (
	blindPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(supports?|accepts?|takes?|allows?|enabled for) \W?(images?|image_url|vision|multi-?modal)\W*( inputs?| content| messages?|$|[.,;])` +
			`|(images|image inputs?|image_url|image content|vision)\W? (is |are )?(not|only) (supported|allowed|enabled)` +
			`|not a (multi-?modal|vision)|non-vision|text-only|unknown variant \Wimage_url|mmproj|at most 0 image`)
	})
	tooManyPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`too many|\d+ image\(?s|number of images|many-image|images per|total image|max\w*[ _]images`)
	})
)

// imageSearch holds the sets of images that are still to be left out, in turn, in search of one that the server cannot read.
type imageSearch struct {
	searching bool
	sets      [][]llm.ImageRef
	// tried is how many of the omitted images are the set that is being tried.
	tried int
}

// answerImages omits as few images as possible. A model is assumed to lack vision only if its server says so.
func (c *changes) answerImages(refusal *transport.Refusal, sent *Request) (reason string) {
	tooLarge := refusal.Status == http.StatusRequestEntityTooLarge
	// OpenRouter refuses images with 404, and llama.cpp with 500.
	statuses := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity, http.StatusInternalServerError}
	aboutImages := slices.Contains(statuses, refusal.Status) && !refusal.Overflows() && refusal.Mentions("image", " vision", "-vision", "multimodal")
	switch said := strings.ToLower(refusal.Said()); {
	case len(sent.images) == 0 || !tooLarge && !aboutImages:
		return ""
	case aboutImages && blindPattern().MatchString(said):
		c.refused |= anyImages
		return "does not support images, so the request is sent again without them"
	case tooLarge || tooManyPattern().MatchString(said):
		c.omitted.Images, c.tried = append(c.omitted.Images, sent.images[:(len(sent.images)+1)/2]...), 0
		return "does not accept this many images or images this large, so the request is sent again without the oldest"
	case !c.searching:
		c.searching, c.sets = true, imageSets(sent)
	case len(c.sets) == 0:
		return ""
	}
	c.omitted.Images = append(c.omitted.Images[:len(c.omitted.Images)-c.tried], c.sets[0]...)
	c.tried, c.sets = len(c.sets[0]), c.sets[1:]
	return "rejected an image, so the request is sent again without it"
}

// imageSets starts with each image that the server has not taken before, then has all of those, and then all.
func imageSets(sent *Request) (sets [][]llm.ImageRef) {
	fresh := sent.images[sent.seen:]
	for n := len(fresh) - 1; n >= 0 && len(fresh) > 1 && len(fresh) <= maxTriedAlone; n-- {
		sets = append(sets, fresh[n:n+1])
	}
	if len(fresh) > 0 && sent.seen > 0 {
		sets = append(sets, fresh)
	}
	return append(sets, sent.images)
}
