package event

// Access is what a command may reach.
type Access string

// The kinds of access.
const (
	// ReadAccess is a fresh shell with none of the chat's state, for a command that is known only to read.
	ReadAccess    Access = "read"
	SandboxAccess Access = "sandbox"
	NetworkAccess Access = "network" // the sandbox, with the network
	// GitAccess is a fresh shell in the sandbox, in which git can stage, commit and create branches.
	GitAccess  Access = "git"
	FullAccess Access = "full"
)

// Confined reports whether a command with this access runs in the sandbox.
func (a Access) Confined() bool { return a == SandboxAccess || a == NetworkAccess || a == GitAccess }

// Fresh reports whether a command with this access gets none of the chat's shell state but its folder.
func (a Access) Fresh() bool { return a == ReadAccess || a == GitAccess }

// Approval is a question that must be answered before a call runs.
type Approval struct {
	Reason string `json:"reason"`
	// Detail says more about the reason, such as which part of a command it concerns.
	Detail string `json:"detail,omitempty"`
	// Subject is the exact command, or the paths one a line.
	Subject string `json:"subject"`
	// Dir is the folder in which a command would run, unless that is the root.
	Dir string `json:"dir,omitempty"`
	// Inherited is what earlier commands have changed in the shell that this one would get.
	Inherited []string `json:"inherited,omitempty"`
	// Diff is what a git commit would record, as a unified diff that is cut when long.
	Diff string `json:"diff,omitempty"`
	// Always is the rule that would avoid this question in future, if there is a sensible one.
	Always *Rule `json:"always,omitempty"`
	// MoreRules go with Always, for the other parts of a chain of commands.
	MoreRules []Rule `json:"more_rules,omitempty"`
}

// Offer sets the rules that "Always allow" would store. With none, it is not offered.
func (a *Approval) Offer(rules ...Rule) {
	if a.Always, a.MoreRules = nil, nil; len(rules) > 0 {
		a.Always, a.MoreRules = &rules[0], rules[1:]
	}
}

// Offered are the rules that "Always allow" would store.
func (a *Approval) Offered() []Rule {
	if a == nil || a.Always == nil {
		return nil
	}
	return append([]Rule{*a.Always}, a.MoreRules...)
}

// RuleKind is what a rule allows.
type RuleKind string

// The kinds of rule.
const (
	CommandRule RuleKind = "command" // a command, outside the sandbox
	NetworkRule RuleKind = "network" // a command, in the sandbox with the network
	GitRule     RuleKind = "git"     // staging, committing and creating branches; its pattern is *
	ReadRule    RuleKind = "read"
	WriteRule   RuleKind = "write"
	McpRule     RuleKind = "mcp"  // a tool of an MCP server, as server/tool or server/*
	HostRule    RuleKind = "host" // a public host, as example.com or *.example.com
	// PrivateHostRule is a port on this machine or a private network, as localhost:3000 or localhost:*.
	PrivateHostRule RuleKind = "private_host"
)

// Rule is a saved approval for one workspace.
type Rule struct {
	Kind RuleKind `json:"kind"`
	// Pattern is a command, in which a last word of * stands for any further ones, or an absolute path.
	Pattern string `json:"pattern"`
}

// Sandbox says whether commands can be confined on this machine.
type Sandbox struct {
	// Problem is empty when they can.
	Problem string `json:"problem,omitempty"`
}

// Trust is what a workspace defines that would start programs, and whether the user has agreed to it.
type Trust struct {
	Programs []Program `json:"programs,omitempty"`
	// Fingerprint changes whenever the definitions do.
	Fingerprint string `json:"fingerprint"`
	Trusted     bool   `json:"trusted"`
	// Decided is set when the user has answered for this fingerprint, and Changed when for another.
	Decided bool `json:"decided"`
	Changed bool `json:"changed,omitempty"`
	// Changes describe, in one sentence per program, what has changed since that answer.
	Changes []string `json:"changes,omitempty"`
	// Problems name the files that could not be understood.
	Problems []string `json:"problems,omitempty"`
}

// Program is one thing that a workspace's files would start.
type Program struct {
	// Source is the kind of definition, such as "Hook". Name distinguishes it from others of that kind.
	Source  string `json:"source"`
	Name    string `json:"name"`
	Command string `json:"command"`
}
