package browser

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/clip"
)

const (
	maxName = 200
	maxText = 2000
	// maxFrameDepth is how far frames within frames are read.
	maxFrameDepth = 3
	maxIndent     = 20
)

type axValue struct {
	Value any
	// Sources are where a name could come from, the one that counts first.
	Sources []axSource
}

type axSource struct {
	Type  string
	Value *struct{}
}

// isOfContents reports whether a name is its element's text, and not a label.
func (v axValue) isOfContents() bool {
	at := slices.IndexFunc(v.Sources, func(source axSource) bool { return source.Value != nil })
	return at >= 0 && v.Sources[at].Type == "contents"
}

func (v axValue) String() string {
	if v.Value == nil {
		return ""
	}
	return fmt.Sprint(v.Value)
}

// axNode is a node of the accessibility tree.
type axNode struct {
	NodeID            string
	Ignored           bool
	Role, Name, Value axValue
	Properties        []struct {
		Name  string
		Value axValue
	}
	ChildIDs         []string
	BackendDOMNodeID int
}

// states are what a node's properties say, as far as it matters to someone who uses the page.
func (n axNode) states() (states []string, focusable bool) {
	for _, property := range n.Properties {
		switch name, value := property.Name, property.Value.String(); {
		case name == "focusable":
			focusable = value == "true"
		case name == "level" && n.Role.String() == "heading", name == "url" && n.Role.String() == "link":
			states = append(states, name+"="+clip.Line(value, maxName))
		case slices.Contains([]string{"checked", "pressed", "expanded"}, name):
			states = append(states, name+"="+value)
		case slices.Contains([]string{"disabled", "selected", "required", "invalid", "readonly", "focused", "modal"}, name) && value != "false":
			states = append(states, name)
		}
	}
	return states, focusable
}

// says reports whether the node's own line already includes a text inside it.
func (n axNode) says(text string) bool {
	name := clip.Line(n.Name.String(), maxText)
	return name == text || n.Name.isOfContents() && strings.Contains(name, text) || strings.Contains(clip.Line(n.Value.String(), maxText), text)
}

// outline writes the tree of one frame.
type outline struct {
	step   *Step
	out    *strings.Builder
	nodes  map[string]axNode
	frames int
}

// snapshot returns the current page as indented lines, each with a ref that lasts as long as the page.
func (s *Step) snapshot() (string, error) {
	o := outline{step: s, out: &strings.Builder{}}
	err := o.frame(s.tab().id, 0)
	return o.out.String(), err
}

func (o outline) frame(id string, depth int) error {
	var tree struct{ Nodes []axNode }
	if err := o.step.call("Accessibility.getFullAXTree", params{"frameId": id}, &tree); err != nil || len(tree.Nodes) == 0 {
		return err
	}
	o.nodes, o.frames = map[string]axNode{}, o.frames+1
	for _, node := range tree.Nodes {
		o.nodes[node.NodeID] = node
	}
	o.children(tree.Nodes[0], depth, axNode{})
	return nil
}

// children leaves out the text that the line above has said already.
func (o outline) children(parent axNode, depth int, above axNode) {
	for _, id := range parent.ChildIDs {
		if node, found := o.nodes[id]; found {
			delete(o.nodes, id)
			o.node(node, depth, above)
		}
	}
}

func (o outline) node(node axNode, depth int, above axNode) {
	role, name, value := node.Role.String(), clip.Line(node.Name.String(), maxText), clip.Line(node.Value.String(), maxText)
	states, focusable := node.states()
	wraps := slices.Contains([]string{"generic", "none", "LabelText", "MenuListPopup", "paragraph", "strong", "emphasis", "code", "rowgroup"}, role)
	switch {
	case role == "InlineTextBox" || role == "LineBreak" || role == "ListMarker" || role == "StaticText" && above.says(name):
		return
	case node.Ignored || wraps && name == "" && !focusable:
		o.children(node, depth, above)
		return
	}
	line := []string{cmp.Or(map[string]string{"StaticText": "text"}[role], strings.ToLower(role))}
	if name != "" {
		line = append(line, strconv.Quote(name))
	}
	if node.BackendDOMNodeID != 0 {
		line = append(line, "["+o.step.refOf(node.BackendDOMNodeID)+"]")
	}
	if value != "" {
		line = append(line, "value="+strconv.Quote(value))
	}
	indent := strings.Repeat("  ", min(depth, maxIndent))
	fmt.Fprintf(o.out, "%s- %s\n", indent, strings.Join(append(line, states...), " "))
	if role == "StaticText" && strings.HasSuffix(name, "…") { // a long text, such as a log, goes on in further lines
		rest := strings.TrimPrefix(clip.Line(node.Name.String(), math.MaxInt), name)
		for more := range slices.Chunk([]rune(strings.TrimPrefix(rest, strings.TrimSuffix(name, "…"))), maxText) {
			fmt.Fprintf(o.out, "%s- text %q\n", indent, "…"+string(more))
		}
	}
	if !slices.Contains([]string{"Date", "DateTime", "InputTime"}, role) { // their parts are the browser's own
		o.children(node, depth+1, node)
	}
	if strings.HasPrefix(role, "Iframe") && o.frames <= maxFrameDepth {
		var owner struct{ Node struct{ FrameID string } }
		if o.step.call("DOM.describeNode", params{"backendNodeId": node.BackendDOMNodeID}, &owner) == nil && owner.Node.FrameID != "" {
			_ = o.frame(owner.Node.FrameID, depth+1) // one that cannot be read shows as empty
		}
	}
}

func (s *Step) refOf(node int) string {
	t := s.tab()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.refs[node] == "" {
		s.browser.refs++
		ref := "e" + strconv.Itoa(s.browser.refs)
		t.refs[node], t.nodes[ref] = ref, node
	}
	return t.refs[node]
}
