import type { RuleKind } from "../../api";

export const ruleKinds: Record<RuleKind, { label: string; example: string }> = {
  network: { label: "Run with network access", example: "npm install *" },
  command: { label: "Run unsandboxed", example: "git push *" },
  git: { label: "Stage, commit and branch", example: "*" },
  read: { label: "Read in", example: "/path/to/folder" },
  write: { label: "Read and write in", example: "/path/to/folder" },
  mcp: { label: "Call the MCP tool", example: "server/tool or server/*" },
  host: { label: "Connect to the host", example: "go.dev or *.github.com" },
  private_host: { label: "Connect to the private host", example: "localhost:3000 or localhost:*" },
};
