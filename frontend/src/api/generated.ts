// Generated from the Go sources by `make generate`. Do not edit.

export type API = "acp" | "chat" | "responses" | "messages" | "images";

export type Access = "read" | "sandbox" | "network" | "git" | "full";

export interface AgentDefinition {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface AgentOffer {
  modes?: Mode[];
  models?: Option[];
  efforts?: Option[];
  commands?: Mention[];
  sign_ins?: Option[];
}

export interface Applied {
  files?: string[];
  conflicts?: string[];
  left_out?: string[];
}

export interface Approval {
  reason: string;
  detail?: string;
  subject: string;
  dir?: string;
  inherited?: string[];
  diff?: string;
  always?: Rule;
  more_rules?: Rule[];
}

export type Approve = "ask" | "auto" | "all";

export interface Attached {
  mentions?: Mention[];
  uploads?: Upload[];
}

export type Attempt = "retry" | "fallback";

export interface Branched {
  conflicts?: string[];
  mine?: string[];
  left_out?: string[];
}

export interface BufferProblems {
  revision: number;
  list?: Problem[];
}

export type BugSeverity = "high" | "medium" | "low";

export type CallPurpose = "agent" | "summary" | "subagent" | "title" | "inline" | "commit" | "pull request" | "search" | "image";

export type CallStatus = "streaming" | "waiting" | "running" | "done" | "failed" | "denied" | "stopped";

export interface Candidate {
  chat: string;
  group: string;
  title: string;
  label: string;
  worktree: string;
  start: string;
  outcome?: Outcome;
  duration_ms: number;
  cost?: number;
  command?: string;
  check?: Check;
}

export interface CellChange {
  index: number;
  type: string;
  status: FileStatus;
  before: string;
  after: string;
  lines?: LineChange[];
  note?: string;
}

export interface Chat {
  id: string;
  title: string;
  updated_ms: number;
  running?: boolean;
  worktree?: string;
  agent?: string;
  waiting?: boolean;
  needs?: string;
  failed?: boolean;
  subagents?: string[];
  pull_request?: PullRequest;
  excerpt?: string;
}

export interface ChatAgent {
  title: string;
  offer: AgentOffer;
}

export interface ChatModels {
  choice: ModelChoice;
  chain?: ModelChoice[];
  providers?: string[];
  hosted?: ChatAgent;
}

export type Check = "passed" | "failed";

export interface Choice {
  question: string;
  options?: string[];
  text?: string;
}

export interface CodeAction {
  title: string;
  kind: string;
}

export interface CodeSymbol {
  name: string;
  kind: string;
  qualified: string;
  path: string;
  at: Position;
  range: TextRange;
  depth: number;
}

export interface Comment {
  path: string;
  start_line: number;
  end_line: number;
  removed?: boolean;
  code: string;
  text: string;
}

export interface Committed {
  id?: string;
  text?: string;
}

export interface Completion {
  label: string;
  kind?: string;
  detail?: string;
  docs?: string;
  filter: string;
  text: string;
  snippet?: boolean;
  range?: TextRange;
  also?: TextChange[];
  token?: string;
}

export interface Completions {
  items?: Completion[];
  incomplete?: boolean;
}

export type Conflict = "edit" | "unknown" | "other";

export interface Conflicts {
  marked?: string[];
  whole?: string[];
  prompt?: string;
}

export interface Connection {
  base_url: string;
  model: string;
  preset?: string;
  corrects?: string;
  key?: string;
}

export type ContentKind = "text" | "notebook" | "image" | "binary" | "link" | "large";

export interface ContextUse {
  used: number;
  window: number;
}

export interface Cursor {
  path: string;
  start_line: number;
  end_line: number;
  selection?: string;
}

export interface Decided {
  id?: number;
  paths?: string[];
  refused?: Refusal[];
  warnings?: string[];
}

export interface Deleted {
  id: string;
  path: string;
  is_dir?: boolean;
  time: number;
  problem?: string;
}

export interface Document {
  path: string;
  kind: ContentKind;
  size: number;
  content: string;
  encoding?: string;
  ending?: string;
  mixed?: boolean;
  version?: string;
  unchanged?: boolean;
  missing?: boolean;
  read_only?: boolean;
  style?: TextStyle;
}

export interface DocumentEdit {
  path: string;
  revision: number;
  text?: string;
  version?: string;
  changes?: TextChange[];
  clean?: boolean;
  base?: string;
  encoding?: string;
  ending?: string;
  served?: boolean;
}

export type EditFormat = "patch" | "replace";

export interface Editor {
  open?: string[];
  recent?: string[];
  cursor?: Cursor;
}

export interface Embedding {
  model: string;
  base_url: string;
  off: boolean;
  overridden?: boolean;
}

export interface Entry {
  path: string;
  name: string;
  is_dir?: boolean;
  ignored?: boolean;
}

export interface Event {
  seq: number;
  type: Type;
  chat?: string;
  checkout?: string;
  parent?: string;
  item?: Item;
  item_id?: number;
  text?: string;
  outcome?: Outcome;
  paths?: string[];
  terminal?: Terminal;
  call?: ModelCall;
}

export interface Fault {
  line?: number;
  message: string;
}

export interface FileDiff {
  file: PendingFile;
  before: string;
  after: string;
  before_size: number;
  after_size: number;
  hunks?: Hunk[];
  cells?: CellChange[];
  notes?: string[];
}

export interface FileEdit {
  path: string;
  before: string;
  changes: TextChange[] | null;
  create?: boolean;
}

export interface FileLink {
  path: string;
  line?: number;
  status?: FileStatus;
  added?: number;
  removed?: number;
  patch?: string;
}

export interface FileMatch {
  path: string;
  marks?: number[];
  recent?: boolean;
}

export type FileStatus = "added" | "modified" | "deleted";

export interface Finding {
  id: string;
  path: string;
  line: number;
  code: string;
  severity: BugSeverity;
  title: string;
  body: string;
  outdated?: boolean;
  closed?: FindingDone;
}

export type FindingDone = "dismissed" | "sent";

export interface Folder {
  path: string;
  name: string;
  branch?: string;
  problem?: string;
}

export interface Forked {
  chat: string;
  worktree: Worktree;
}

export interface FoundFile {
  path: string;
  hash: string;
  matches?: TextMatch[];
}

export interface FoundSnippets {
  items?: Completion[];
  problems?: string[];
}

export interface Frame {
  width: number;
  height: number;
  maximised: boolean;
  zoom: number;
}

export type GitArea = "staged" | "unstaged" | "conflicts" | "commit" | "branch";

export interface GitBlame {
  commits?: GitCommit[];
  lines?: number[];
}

export interface GitBranch {
  name: string;
  remote?: boolean;
  current?: boolean;
  time_ms: number;
}

export interface GitBranchChanges {
  base: string;
  commits: number;
  changes: GitChanges;
}

export interface GitChange {
  path: string;
  from?: string;
  mark: string;
}

export interface GitChanges {
  files?: GitChange[];
  total: number;
}

export interface GitChatChanges {
  chat: string;
  files?: string[];
  shared?: string[];
}

export interface GitCommit {
  id: string;
  author: string;
  time_ms: number;
  message: string;
}

export interface GitPrompt {
  id: number;
  kind?: GitPromptKind;
  text?: string;
}

export type GitPromptKind = "text" | "secret" | "consent" | "notice";

export interface GitPulled {
  upstream: string;
  commits: number;
  diverged?: boolean;
  conflicts?: number;
}

export interface GitPush {
  branch: string;
  remote?: string;
  overwrite?: string;
}

export type GitReconcile = "configured" | "merge" | "rebase";

export interface GitStatus {
  repository: boolean;
  no_git?: boolean;
  branch?: string;
  head?: string;
  upstream?: string;
  ahead?: number;
  behind?: number;
  operation?: string;
  message?: string;
  conflicts: GitChanges;
  staged: GitChanges;
  unstaged: GitChanges;
  can_undo?: boolean;
}

export interface GitTracking {
  remotes?: string[];
  branch?: string;
  remote?: string;
  remote_branch?: string;
  tip?: string;
  ahead?: number;
  behind?: number;
  can_propose?: boolean;
}

export interface Guide {
  kind: GuideKind;
  name: string;
  path: string;
  personal?: boolean;
  description?: string;
  globs?: string[];
  folder?: string;
  unlisted?: boolean;
  broken?: boolean;
  faults?: Fault[];
  skipped?: Fault[];
}

export type GuideKind = "always" | "globs" | "nested" | "described" | "manual" | "skill" | "command" | "subagent" | "settings" | "unread";

export interface HostedAgent {
  name: string;
  title: string;
  program?: string;
  problem?: string;
  package?: string;
  install_mb?: number;
  installed?: boolean;
  outdated?: boolean;
  definition?: AgentDefinition;
}

export interface Hunk {
  lines: LineChange;
  cell?: CellChange;
  mode?: boolean;
  mixed?: boolean;
}

export type IndexState = "off" | "waiting" | "downloading" | "building" | "ready";

export interface IndexStatus {
  state: IndexState;
  done: number;
  total: number;
  files: number;
  passages: number;
  bytes: number;
  model?: string;
  spare?: boolean;
  problem?: string;
}

export interface InlineEdit {
  id: number;
  chat: string;
  path: string;
  before: string;
  lines: string;
  after: string;
  instruction: string;
  earlier?: InlineRound[];
}

export interface InlineRound {
  instruction: string;
  proposal: string;
}

export interface Item {
  id: number;
  turn: number;
  kind: ItemKind;
  text?: string;
  attached?: Attached;
  comments?: Comment[];
  tool?: ToolCall;
  paused?: boolean;
  sign_in?: boolean;
  retry_at_ms?: number;
  mode?: Mode;
  plan?: boolean;
}

export type ItemKind = "user" | "assistant" | "reasoning" | "tool" | "notice" | "error";

export type KeyPlace = "none" | "keychain" | "file" | "environment";

export interface LanguageServer {
  name: string;
  extensions?: string[];
  state: LanguageState;
  command?: string;
  roots?: string[];
  sandboxed?: boolean;
  wanted?: boolean;
  problem?: string;
  install?: string;
}

export type LanguageState = "off" | "missing" | "idle" | "starting" | "running" | "failed";

export interface Languages {
  servers?: LanguageServer[];
  trusted: boolean;
  decided: boolean;
  problem?: string;
}

export interface LineChange {
  old_start: number;
  old_count: number;
  new_start: number;
  new_count: number;
}

export interface LocalLibrary {
  installed: boolean;
  folder: string;
  models?: LocalModel[];
}

export interface LocalModel {
  id: string;
  name: string;
  summary?: string;
  state: LocalState;
  page?: string;
  size: number;
  received?: number;
  base_url?: string;
  problem?: string;
  log?: string;
}

export interface LocalServer {
  name: string;
  base_url: string;
  models?: string[];
  preset?: string;
  needs_key?: boolean;
}

export type LocalState = "absent" | "downloading" | "ready" | "starting" | "running";

export interface Location {
  path: string;
  range: TextRange;
  preview: string;
}

export interface Locations {
  list?: Location[];
  total: number;
}

export interface McpAuth {
  CLIENT_ID?: string;
  CLIENT_SECRET?: string;
  scopes?: string[];
  port?: number;
}

export interface McpCall {
  server: string;
  tool?: string;
  resource?: string;
  arguments?: McpValue[];
  progress?: McpProgress;
  form?: McpForm;
  structured?: McpValue[];
  saved?: string;
}

export interface McpDefinition {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  envFile?: string;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  auth?: McpAuth;
  timeout?: number;
  disabled?: boolean;
}

export interface McpField {
  question: Question;
  required?: boolean;
  hint?: string;
  format?: string;
  answer: Choice;
  problem?: string;
}

export interface McpForm {
  serial: number;
  message: string;
  url?: string;
  fields?: McpField[];
}

export interface McpProgress {
  done: number;
  total?: number;
  message?: string;
}

export interface McpServer {
  name: string;
  source: McpSource;
  file: string;
  definition: McpDefinition;
  state: McpState;
  problem?: string;
  version?: string;
  signed_in?: boolean;
  sign_in_url?: string;
  tools?: McpValue[];
  prompts?: McpValue[];
  resources?: number;
}

export interface McpServers {
  servers?: McpServer[];
  shadowed?: McpServer[];
  problems?: string[];
}

export type McpSource = "settings" | "home" | "workspace";

export type McpState = "off" | "untrusted" | "invalid" | "starting" | "ready" | "needs_sign_in" | "failed";

export interface McpValue {
  name: string;
  value: string;
}

export interface Mention {
  kind: MentionKind;
  text: string;
  path?: string;
  detail?: string;
  problem?: string;
}

export type MentionKind = "prompt" | "file" | "folder" | "symbol" | "rule" | "terminal" | "diff" | "command" | "skill" | "action";

export interface Merged {
  mine: string;
  conflict?: boolean;
  theirs?: string;
  both?: string;
}

export interface Message {
  text: string;
  comments?: Comment[];
  uploads?: Upload[];
  editor?: Editor;
}

export type Mode = "agent" | "plan" | "debug" | "ask";

export interface ModelCall {
  id: number;
  turn: number;
  purpose: CallPurpose;
  agent?: string;
  provider: string;
  model: string;
  answered_by?: string;
  api: API;
  attempt?: Attempt;
  error?: string;
  started_ms: number;
  first_token_ms?: number;
  duration_ms: number;
  usage: Usage;
  cost?: number;
  saved?: number;
  parts?: RequestPart[];
  change?: RequestChange;
  request?: unknown;
  reply?: ModelReply;
  response?: string;
}

export interface ModelChoice {
  provider: string;
  model: string;
  effort?: string;
  agent?: string;
}

export interface ModelFacts {
  provider: string;
  model: string;
  profile: Profile;
  warning?: string;
}

export interface ModelOffer {
  model: string;
  window?: number;
  prices?: Prices;
  efforts?: string[];
  effort?: string;
}

export interface ModelOffers {
  models?: ModelOffer[];
  problem?: string;
}

export interface ModelReply {
  reasoning?: string;
  text?: string;
  calls?: ReplyCall[];
}

export interface NewBranch {
  branch: string;
  message: string;
  include_mine?: boolean;
}

export interface NewComparison {
  message: Message;
  entrants: string[] | null;
  command?: string;
  mode?: Mode;
}

export interface NewWorktree {
  name?: string;
  topic?: string;
  from?: string;
  chat?: string;
  group?: string;
}

export interface OnSave {
  organize_imports?: boolean;
  format?: boolean;
}

export interface Option {
  id: string;
  label: string;
}

export type Outcome = "done" | "stopped" | "failed";

export type PartGroup = "prompt" | "tools" | "context" | "history";

export interface Passage {
  path: string;
  start_line: number;
  end_line: number;
  score: number;
  text: string;
}

export interface Passages {
  passages?: Passage[];
  note?: string;
}

export interface PendingFile {
  path: string;
  status: FileStatus;
  kind: ContentKind;
  hunks: number;
  added: number;
  removed: number;
  version: string;
  commands?: string[];
  mixed?: boolean;
  unknown?: boolean;
  committed?: boolean;
  sources?: Source[];
  last_turn?: boolean;
  moved_from?: string;
  moved_to?: string;
  old_mode?: string;
  new_mode?: string;
}

export interface Position {
  line: number;
  column: number;
}

export interface Predicted {
  suggestion?: SuggestedEdit;
  asked?: boolean;
  problem?: string;
}

export interface Prediction {
  off?: boolean;
  off_for?: string[];
  format?: PredictionFormat;
  base_url?: string;
  model?: string;
}

export interface PredictionExchange {
  request: string;
  response: string;
  milliseconds: number;
}

export type PredictionFormat = "llamacpp" | "ollama" | "completions" | "codestral" | "deepseek" | "sweep" | "chat";

export interface PredictionPlace {
  path: string;
  revision: number;
  line: number;
  column: number;
  open?: string[];
}

export interface PredictionSpending {
  day: string;
  requests: number;
  cost: number;
  unpriced: number;
}

export interface Preset {
  id: string;
  name: string;
  base_url: string;
  key_variable?: string;
  default_model?: string;
}

export interface PreviewBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PreviewDialog {
  kind: string;
  message: string;
  answer: string;
}

export type PreviewFailure = "ended" | "unreachable" | "crashed" | "hung";

export interface PreviewFrame {
  jpeg: string | null;
  width: number;
  height: number;
}

export interface PreviewInput {
  kind: PreviewInputKind;
  x?: number;
  y?: number;
  delta_x?: number;
  delta_y?: number;
  button?: string;
  buttons?: number;
  clicks?: number;
  modifiers?: number;
  key?: string;
  code?: string;
  key_code?: number;
  command?: string;
  text?: string;
  index?: number;
}

export type PreviewInputKind = "mouseMoved" | "mousePressed" | "mouseReleased" | "mouseWheel" | "keyDown" | "keyUp" | "compose" | "insert" | "paste" | "choose" | "accept" | "dismiss";

export interface PreviewList {
  box: PreviewBox;
  options?: PreviewOption[];
}

export type PreviewMove = "back" | "forward" | "reload" | "close_popup";

export interface PreviewOption {
  index: number;
  label: string;
  group?: string;
  selected?: boolean;
}

export interface PreviewSize {
  width: number;
  height: number;
  density: number;
}

export interface PreviewState {
  address?: string;
  failure?: PreviewFailure;
  loading?: boolean;
  back?: boolean;
  forward?: boolean;
  popup?: boolean;
  controlled?: boolean;
  errors?: string[];
  blocked?: string[];
  notice?: string;
  cursor?: string;
  dialog?: PreviewDialog;
  list?: PreviewList;
}

export interface PreviewTarget {
  box: PreviewBox;
  label: string;
}

export interface PreviewUpdate {
  serial: number;
  frame?: PreviewFrame;
  state?: PreviewState;
  copied?: string;
}

export interface Prices {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
}

export interface Problem {
  path: string;
  range: TextRange;
  severity: Severity;
  message: string;
  source?: string;
}

export interface Problems {
  list?: Problem[];
  errors: number;
  warnings: number;
  total: number;
  checking?: string[];
}

export interface Profile {
  window?: number;
  max_output?: number;
  prices?: Prices;
  vision?: boolean;
  effort?: string;
  edits?: EditFormat;
}

export interface Program {
  source: string;
  name: string;
  command: string;
}

export interface Provider {
  name: string;
  base_url: string;
  preset?: string;
  api?: API;
  idle_seconds?: number;
  headers?: Record<string, string>;
  profiles?: Record<string, Profile>;
  key?: KeyPlace;
}

export interface PullRequest {
  number: number;
  url: string;
}

export interface PullRequestPage {
  url: string;
  lacks_body?: boolean;
}

export interface PullRequestPlan {
  branch: string;
  base: string;
  repository: string;
  commits: number;
  text: PullRequestText;
  tool?: string;
  reason?: string;
  existing?: PullRequest;
}

export interface PullRequestText {
  title: string;
  body: string;
}

export interface Question {
  id: string;
  prompt: string;
  options: Option[] | null;
  allow_multiple?: boolean;
}

export interface Queued {
  id: number;
  message: Message;
  problem?: string;
}

export interface Refusal {
  path: string;
  reason: RefusalReason;
  message: string;
  conflict?: Conflict;
}

export type RefusalReason = "stale" | "conflict" | "failed";

export interface ReplaceTarget {
  path: string;
  hash: string;
  matches: number[] | null;
}

export interface Replaced {
  paths?: string[];
  refused?: string[];
}

export interface ReplyCall {
  name: string;
  arguments: string;
}

export interface RequestChange {
  since: number;
  kept: number;
  removed: number;
  added: number;
  setup?: boolean;
}

export interface RequestPart {
  group: PartGroup;
  name: string;
  tokens: number;
}

export interface RestoreFile {
  path: string;
  status: FileStatus;
  added: number;
  removed: number;
  conflict?: boolean;
  unknown?: boolean;
  patch?: string;
}

export interface RestorePlan {
  files?: RestoreFile[];
  branch?: string;
  current_branch?: string;
}

export interface Review {
  files?: PendingFile[];
  warnings?: string[];
  loss?: string;
  undo?: string;
}

export interface Rewrite {
  path: string;
  from?: string;
  to?: string;
}

export interface Routing {
  model: string;
  explore_model: string;
  side_model: string;
  spending_cap: number;
}

export interface Rule {
  kind: RuleKind;
  pattern: string;
}

export type RuleKind = "command" | "network" | "git" | "read" | "write" | "mcp" | "host" | "private_host";

export interface Sandbox {
  problem?: string;
}

export interface Saved {
  document?: Document;
  stale?: boolean;
  unencodable?: string;
}

export interface Saving {
  path: string;
  text: string;
  version?: string;
  encoding?: string;
  ending?: string;
  to_utf8?: boolean;
}

export interface Scope {
  chat?: string;
  checkpoint?: number;
  last_turn?: boolean;
  command?: number;
  edits?: boolean;
}

export type SearchService = "searxng" | "brave" | "tavily" | "model";

export interface Settings {
  base_url: string;
  key: KeyPlace;
  key_file: string;
  providers?: Provider[];
  model: string;
  explore_model: string;
  side_model: string;
  spending_cap: number;
  default_agent?: string;
  theme: Theme;
  approve: Approve;
  trace_writes: boolean;
  on_save: OnSave;
  prediction?: Prediction;
  overrides?: string[];
  problem?: string;
  file?: string;
  faults?: SettingsFault[];
}

export interface SettingsFault {
  line?: number;
  message: string;
}

export type Setup = "running" | "done" | "failed" | "stopped" | "untrusted";

export type Severity = "error" | "warning" | "info" | "hint";

export interface Signature {
  before: string;
  parameter: string;
  after: string;
  docs?: string;
  number: number;
  count: number;
}

export interface Source {
  chat: string;
  checkpoint?: number;
  turn?: number;
  last_turn?: boolean;
  command?: number;
  text?: string;
}

export interface Spending {
  chat: Tally;
  turns?: Record<string, Tally>;
  context: ContextUse;
}

export interface Start {
  version: string;
  settings: Settings;
  recent?: Folder[];
  folder?: Folder;
  problem?: string;
}

export interface Subagent {
  chat?: string;
  type: string;
  calls?: number;
  activity?: string;
  asking?: Item;
}

export interface SuggestedEdit {
  id?: number;
  path: string;
  line: number;
  column: number;
  old: string;
  text: string;
}

export interface Tally {
  calls: number;
  models?: string[];
  usage: Usage;
  cost?: number;
  saved?: number;
  unpriced?: number;
}

export interface Target {
  path: string;
  hunk?: number;
  version?: string;
  scope?: Scope;
}

export interface Terminal {
  id: string;
  chat?: string;
  shell: string;
  state: TerminalState;
  cwd: string;
  access?: Access;
  command?: string;
  exit_code?: number;
  started_ms?: number;
  ended_ms?: number;
  background?: boolean;
  ports?: number[];
  jobs?: boolean;
}

export interface TerminalOutput {
  data?: string;
  next: number;
  skipped?: boolean;
  closed?: boolean;
}

export type TerminalState = "idle" | "running" | "waiting" | "exited";

export interface TextChange {
  range: TextRange;
  text: string;
}

export interface TextMatch {
  line: number;
  column: number;
  end_column: number;
  before: string;
  text: string;
  after: string;
  replacement?: string;
}

export interface TextQuery {
  text: string;
  match_case: boolean;
  whole_word: boolean;
  regex: boolean;
  include: string;
  exclude: string;
  replacement: string;
}

export interface TextRange {
  start: Position;
  end: Position;
}

export interface TextResults {
  files?: FoundFile[];
  cut?: boolean;
  skipped?: string[];
}

export interface TextStyle {
  tabs?: boolean;
  width: number;
  tab_width: number;
  trim_space?: boolean;
  final_newline?: boolean;
  ending?: string;
}

export type Theme = "system" | "dark" | "light";

export interface Todo {
  id: string;
  content: string;
  status: TodoStatus;
}

export type TodoStatus = "pending" | "in_progress" | "completed" | "cancelled";

export interface ToolCall {
  name: string;
  status: CallStatus;
  view: ToolView;
  approval?: Approval;
  error?: string;
  duration_ms?: number;
}

export interface ToolView {
  kind?: ViewKind;
  subject?: string;
  detail?: string;
  files?: FileLink[];
  terminal?: string;
  output?: string;
  exit_code?: number;
  background?: boolean;
  access?: Access;
  todos?: Todo[];
  questions?: Question[];
  choices?: Choice[];
  agent?: Subagent;
  mcp?: McpCall;
  links?: WebLink[];
  problems?: Problem[];
  missing?: Access;
  dir?: string;
  lost?: string[];
  pictures?: string[];
}

export interface Transcript {
  seq: number;
  items?: Item[];
}

export interface Trust {
  programs?: Program[];
  fingerprint: string;
  trusted: boolean;
  decided: boolean;
  changed?: boolean;
  changes?: string[];
  problems?: string[];
}

export type Type = "candidates_changed" | "turn_started" | "item" | "text_delta" | "call_ended" | "turn_ended" | "chats_changed" | "steering_changed" | "review_changed" | "files_changed" | "terminal_changed" | "terminal_closed" | "findings_changed" | "agent_changed" | "mcp_changed" | "mcp_logged" | "settings_changed" | "inline_edit_delta" | "inline_edit_retried" | "unsaved_not_kept" | "index_changed" | "git_changed" | "problems_changed" | "languages_changed" | "worktrees_changed";

export interface Unsaved {
  path: string;
  base: string;
  text: string;
  writer?: string;
  encoding?: string;
  ending?: string;
}

export interface UnsavedPatch {
  path: string;
  writer: string;
  version?: string;
  length: number;
  head: number;
  tail: number;
  text: string;
}

export interface Upload {
  id: string;
  name: string;
  is_image?: boolean;
}

export interface Usage {
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
  reasoning_tokens: number;
  estimated?: boolean;
}

export type ViewKind = "read" | "search" | "edit" | "command" | "terminal" | "mode" | "todos" | "question" | "agent" | "mcp" | "fetch" | "links" | "image" | "browser" | "lints";

export interface WebChange {
  settings: WebSettings;
  brave_key?: string;
  tavily_key?: string;
}

export interface WebLink {
  url: string;
  title?: string;
  snippet?: string;
}

export interface WebSettings {
  search?: SearchService;
  searxng_url?: string;
  image_model?: string;
  browser_path?: string;
  browser_visible?: boolean;
}

export interface WebSetup {
  settings: WebSettings;
  searxng_override?: string;
  brave_key: KeyPlace;
  tavily_key: KeyPlace;
  search?: string;
  search_problem?: string;
  browser?: string;
  browser_problem?: string;
}

export interface Worktree {
  name: string;
  path: string;
  chat?: string;
  from?: string;
  branch?: string;
  setup?: Setup;
  check: Check;
  group?: string;
  created_ms: number;
  used_ms: number;
  applied_ms?: number;
  removed?: boolean;
}

export interface WorktreeFile {
  path: string;
  status: FileStatus;
  added: number;
  removed: number;
}

export interface CheckoutApi {
  accept(targets: Target[]): Promise<Decided>;
  activity(): Promise<string[]>;
  allowAlways(chat: string, item: number): Promise<void>;
  allowInPreview(agent: string, site: string): Promise<void>;
  answer(chat: string, item: number, allow: boolean, reason: string): Promise<void>;
  applyWorktree(name: string, fromStart: boolean): Promise<Applied>;
  attachPreviewErrors(agent: string): Promise<Upload>;
  attachSelection(cursor: Cursor): Promise<Upload>;
  backgroundTerminal(id: string): Promise<void>;
  busyTerminals(): Promise<Terminal[]>;
  candidates(): Promise<Candidate[]>;
  chatMarkdown(chat: string): Promise<string>;
  chatModels(chat: string): Promise<ChatModels>;
  chats(): Promise<Chat[]>;
  checkAgain(id: string): Promise<void>;
  checkOutput(chat: string): Promise<string>;
  choose(chat: string, item: number, choices: Choice[]): Promise<void>;
  closeDocument(path: string): Promise<void>;
  closeFinding(id: string, how: FindingDone): Promise<void>;
  closePreview(): Promise<void>;
  closeTerminal(id: string): Promise<void>;
  committed(name: string, known: string): Promise<Committed>;
  compact(chat: string): Promise<void>;
  compare(request: NewComparison): Promise<Candidate[]>;
  copyEntry(name: string, dir: string): Promise<string>;
  createEntry(name: string, isDir: boolean): Promise<void>;
  createWorktree(request: NewWorktree): Promise<Worktree>;
  createWorktreeBranch(name: string, request: NewBranch): Promise<Branched>;
  deleteChat(chat: string): Promise<void>;
  deleteEntry(name: string): Promise<Deleted>;
  deleteWorktree(name: string): Promise<void>;
  deletedEntries(): Promise<Deleted[]>;
  diff(path: string): Promise<FileDiff>;
  diffIn(path: string, scope: Scope): Promise<FileDiff>;
  discardEntry(id: string): Promise<void>;
  dismissLosses(): Promise<void>;
  dismissSuggestion(id: number): Promise<void>;
  document(name: string): Promise<Document>;
  documentSince(name: string, version: string): Promise<Document>;
  draftCommitMessage(chat: string, current: string): Promise<string>;
  dropUnsaved(path: string): Promise<void>;
  editDocument(edit: DocumentEdit): Promise<void>;
  enableMcpServer(name: string, enabled: boolean): Promise<void>;
  entries(dir: string): Promise<Entry[]>;
  exportChat(chat: string, path: string): Promise<void>;
  exportTrace(chat: string, path: string): Promise<void>;
  findBugs(id: string, base: string): Promise<void>;
  findFile(dir: string, name: string): Promise<string>;
  findings(): Promise<Finding[]>;
  folder(): Promise<Folder>;
  forkChat(id: string, turn: number): Promise<Forked>;
  forwardLink(address: string): Promise<string>;
  gitAbort(): Promise<void>;
  gitAnswerPrompt(id: number, answer: string): Promise<void>;
  gitBases(remoteOnly: boolean): Promise<string[]>;
  gitBlame(path: string): Promise<GitBlame>;
  gitBranchChanges(base: string): Promise<GitBranchChanges>;
  gitBranches(): Promise<GitBranch[]>;
  gitChanged(commit: string): Promise<GitChanges>;
  gitChatChanges(): Promise<GitChatChanges[]>;
  gitCommit(message: string, amend: boolean): Promise<void>;
  gitContinueRebase(): Promise<number>;
  gitCreateBranch(name: string): Promise<void>;
  gitCreatePullRequest(chat: string, base: string, text: PullRequestText, draft: boolean): Promise<PullRequest>;
  gitDiff(area: GitArea, commit: string, path: string): Promise<FileDiff>;
  gitDiscard(targets: Target[]): Promise<number>;
  gitDraftPullRequest(chat: string, base: string, current: PullRequestText): Promise<PullRequestText>;
  gitFetch(): Promise<void>;
  gitInit(): Promise<void>;
  gitLog(limit: number): Promise<GitCommit[]>;
  gitNextPrompt(seen: number): Promise<GitPrompt>;
  gitOverwritten(tip: string): Promise<GitCommit[]>;
  gitPlanPullRequest(chat: string, base: string): Promise<PullRequestPlan>;
  gitPull(how: GitReconcile): Promise<GitPulled>;
  gitPullRequestPage(base: string, text: PullRequestText): Promise<PullRequestPage>;
  gitPush(push: GitPush): Promise<void>;
  gitResolve(path: string, force: boolean): Promise<boolean>;
  gitStage(targets: Target[]): Promise<void>;
  gitStageChat(chat: string): Promise<GitChatChanges>;
  gitStatus(): Promise<GitStatus>;
  gitStop(): Promise<void>;
  gitSwitch(branch: GitBranch): Promise<void>;
  gitTracking(): Promise<GitTracking>;
  gitUndoDiscard(force: boolean): Promise<string[]>;
  gitUnstage(targets: Target[]): Promise<void>;
  guides(): Promise<Guide[]>;
  indexStatus(): Promise<IndexStatus>;
  inlineEdit(edit: InlineEdit): Promise<string>;
  inlineEditAt(edit: InlineEdit, revision: number, lines: TextRange): Promise<string>;
  keepAwake(): Promise<void>;
  keepUnsaved(unsaved: Unsaved): Promise<void>;
  languageBufferProblems(path: string): Promise<BufferProblems>;
  languageChangeBuffer(path: string, revision: number, changes: TextChange[]): Promise<void>;
  languageCloseBuffer(path: string): Promise<void>;
  languageCodeActionEdits(path: string, within: TextRange, chosen: CodeAction): Promise<FileEdit[]>;
  languageCodeActions(path: string, within: TextRange): Promise<CodeAction[]>;
  languageComplete(path: string, at: Position, explicit: boolean): Promise<Completions>;
  languageDefinition(path: string, at: Position): Promise<Locations>;
  languageFormat(path: string, indent: number, spaces: boolean): Promise<TextChange[]>;
  languageHover(path: string, at: Position): Promise<string>;
  languageLog(name: string): Promise<string>;
  languageOrganizeImports(path: string): Promise<FileEdit[]>;
  languageOutline(path: string): Promise<CodeSymbol[]>;
  languageProblems(): Promise<Problems>;
  languageReferences(path: string, at: Position): Promise<Locations>;
  languageRename(path: string, at: Position, name: string): Promise<FileEdit[]>;
  languageResolve(path: string, token: string): Promise<Completion>;
  languageRestart(name: string): Promise<void>;
  languageSetBuffer(path: string, revision: number, text: string): Promise<void>;
  languageSignature(path: string, at: Position): Promise<Signature>;
  languageSnippets(path: string): Promise<FoundSnippets>;
  languageSymbols(query: string): Promise<CodeSymbol[]>;
  languages(): Promise<Languages>;
  lastOutput(id: string): Promise<string>;
  lastPrediction(): Promise<PredictionExchange>;
  loss(): Promise<string>;
  matchFiles(query: string, recent: string[]): Promise<FileMatch[]>;
  mcpLog(name: string): Promise<string>;
  mcpServers(): Promise<McpServers>;
  merge(base: string, mine: string, theirs: string): Promise<Merged>;
  mergeIntoWorktree(name: string): Promise<Conflicts>;
  mode(chat: string): Promise<Mode>;
  modelCall(chat: string, id: number): Promise<ModelCall>;
  modelCalls(chat: string): Promise<ModelCall[]>;
  moveEntry(name: string, newName: string): Promise<void>;
  movePreview(agent: string, move: PreviewMove): Promise<void>;
  moveUnsaved(from: string, to: string): Promise<void>;
  newChatID(): Promise<string>;
  nextPreview(agent: string, seen: number): Promise<PreviewUpdate>;
  openCheckout(path: string): Promise<void>;
  openPreview(agent: string, address: string): Promise<void>;
  openTerminal(cols: number, rows: number): Promise<Terminal>;
  patchUnsaved(patch: UnsavedPatch): Promise<boolean>;
  pending(): Promise<Review>;
  pendingElsewhere(): Promise<string[]>;
  pendingIn(scope: Scope): Promise<Review>;
  pendingOverview(scope: Scope): Promise<Review>;
  pickInPreview(agent: string, box: PreviewBox): Promise<Upload[]>;
  planRestore(chat: string, turn: number): Promise<RestorePlan>;
  predict(place: PredictionPlace): Promise<Predicted>;
  previewTargetAt(agent: string, point: PreviewBox): Promise<PreviewTarget>;
  queue(chat: string): Promise<Queued[]>;
  rebuildIndex(): Promise<void>;
  reject(targets: Target[], force: boolean): Promise<Decided>;
  removeWorktree(name: string): Promise<void>;
  renameChat(chat: string, name: string): Promise<void>;
  reopenFinding(id: string): Promise<void>;
  replaceRule(old: Rule | null, fresh: Rule | null): Promise<void>;
  replaceText(query: TextQuery, targets: ReplaceTarget[]): Promise<Replaced>;
  resend(chat: string, turn: number, message: Message, force: boolean): Promise<void>;
  resizePreview(size: PreviewSize): Promise<void>;
  resizeTerminal(id: string, cols: number, rows: number): Promise<void>;
  restartMcpServer(name: string): Promise<void>;
  restartTerminal(id: string): Promise<void>;
  restore(chat: string, turn: number, force: boolean): Promise<Decided>;
  restoreEntry(id: string): Promise<void>;
  restoreWorktree(name: string): Promise<void>;
  resume(chat: string): Promise<void>;
  revealEntry(path: string): Promise<void>;
  reviewPath(path: string): Promise<string>;
  rewriteFiles(rewrites: Rewrite[]): Promise<void>;
  rules(): Promise<Rule[]>;
  runAgain(chat: string, item: number): Promise<void>;
  runWorktreeSetup(name: string): Promise<void>;
  sandbox(): Promise<Sandbox>;
  save(saving: Saving): Promise<Saved>;
  saveDocument(saving: Saving, revision: number, length: number): Promise<Saved>;
  searchByMeaning(query: string, limit: number, patience: number): Promise<Passages>;
  searchChats(query: string): Promise<Chat[]>;
  searchText(serial: number, query: TextQuery): Promise<TextResults>;
  send(chat: string, message: Message): Promise<void>;
  sendQueued(chat: string, id: number): Promise<void>;
  sendToPreview(agent: string, inputs: PreviewInput[]): Promise<void>;
  setChatModel(chat: string, choice: ModelChoice): Promise<void>;
  setMcpServer(old: string, name: string, definition: McpDefinition | null): Promise<void>;
  setMode(chat: string, mode: Mode): Promise<void>;
  setTrust(fingerprint: string, trusted: boolean): Promise<void>;
  setWindowState(state: string): Promise<void>;
  signInToAgent(chat: string, way: string): Promise<Terminal>;
  signInToMcp(name: string): Promise<string>;
  signOutOfMcp(name: string): Promise<void>;
  spending(chat: string): Promise<Spending>;
  startAgent(id: string): Promise<boolean>;
  startIndex(): Promise<IndexStatus>;
  stop(chat: string): Promise<void>;
  stopInlineEdit(id: number): Promise<void>;
  stopTerminal(id: string): Promise<void>;
  stopWorktreeSetup(name: string): Promise<void>;
  storeUnsaved(): Promise<string[]>;
  suggest(word: string): Promise<Mention[]>;
  takeDamage(): Promise<string[]>;
  takeOverPreview(agent: string): Promise<void>;
  terminalInput(id: string, data: string): Promise<void>;
  terminalOutput(id: string, from: number): Promise<TerminalOutput>;
  terminals(): Promise<Terminal[]>;
  testPrediction(): Promise<void>;
  transcript(chat: string): Promise<Transcript>;
  transcriptEnd(chat: string, count: number): Promise<Transcript>;
  trust(): Promise<Trust>;
  trustLanguages(trusted: boolean): Promise<void>;
  undo(force: boolean): Promise<Decided>;
  undoDecision(id: number, force: boolean): Promise<Decided>;
  undoReplace(): Promise<Replaced>;
  undoRestore(force: boolean): Promise<Decided>;
  unqueue(chat: string, id: number): Promise<void>;
  unsaved(path: string): Promise<Unsaved>;
  unsavedPaths(): Promise<string[]>;
  upload(name: string, data: string): Promise<Upload>;
  uploadFile(path: string): Promise<Upload>;
  uploadedImage(upload: Upload): Promise<string>;
  useWorktree(chat: string, name: string): Promise<void>;
  watchPreview(agent: string): Promise<void>;
  windowState(): Promise<string>;
  worktreeChanges(name: string): Promise<WorktreeFile[]>;
  worktreeDiskUse(name: string): Promise<number>;
  worktreeSetupLog(name: string): Promise<string>;
  worktrees(): Promise<Worktree[]>;
}

export interface HomeApi {
  cancelQuit(): Promise<void>;
  chooseChatFile(chat: string): Promise<string>;
  chooseFolder(): Promise<string>;
  chooseTraceFile(chat: string): Promise<string>;
  closeFolder(): Promise<void>;
  copy(text: string): Promise<void>;
  editSettings(): Promise<void>;
  embedding(): Promise<Embedding>;
  forget(folder: string): Promise<void>;
  frame(): Promise<Frame>;
  hostedAgents(): Promise<HostedAgent[]>;
  installAgent(name: string): Promise<void>;
  isFolder(path: string): Promise<boolean>;
  localModelDownload(id: string): Promise<void>;
  localModelPause(id: string): Promise<void>;
  localModelRemove(id: string): Promise<void>;
  localModelResume(): Promise<void>;
  localModelStart(id: string): Promise<string>;
  localModelStatus(): Promise<LocalLibrary>;
  localModelStop(): Promise<void>;
  localServers(): Promise<LocalServer[]>;
  logError(text: string): Promise<void>;
  logPath(): Promise<string>;
  modelFacts(): Promise<ModelFacts[]>;
  modelOffers(name: string): Promise<ModelOffers>;
  models(connection: Connection): Promise<string[]>;
  moveProvider(from: string, to: string): Promise<void>;
  newWindow(dir: string): Promise<void>;
  notify(title: string, body: string): Promise<void>;
  openFolder(path: string): Promise<Folder>;
  openLink(address: string): Promise<void>;
  paste(): Promise<string>;
  predictionModelDownload(id: string): Promise<void>;
  predictionModelPause(id: string): Promise<void>;
  predictionModelRemove(id: string): Promise<void>;
  predictionModelResume(): Promise<void>;
  predictionModelStart(id: string): Promise<string>;
  predictionModelStatus(): Promise<LocalLibrary>;
  predictionModelStop(): Promise<void>;
  predictionSpending(): Promise<PredictionSpending>;
  prepareSettings(): Promise<string>;
  presets(): Promise<Preset[]>;
  presetsWithKeys(): Promise<string[]>;
  quit(): Promise<void>;
  rememberSize(): Promise<void>;
  rememberZoom(percent: number): Promise<void>;
  removeProvider(name: string): Promise<void>;
  setAgent(name: string, definition: AgentDefinition | null): Promise<void>;
  setApprove(level: Approve): Promise<void>;
  setConnection(connection: Connection): Promise<void>;
  setDefaultAgent(name: string): Promise<void>;
  setEmbedding(settings: Embedding): Promise<void>;
  setOnSave(steps: OnSave): Promise<void>;
  setPrediction(settings: Prediction, key: string | null): Promise<void>;
  setProvider(changed: Provider, key: string | null): Promise<void>;
  setRouting(routing: Routing): Promise<void>;
  setTheme(theme: Theme): Promise<void>;
  setTraceWrites(on: boolean): Promise<void>;
  setWeb(change: WebChange): Promise<void>;
  settings(): Promise<Settings>;
  showTheme(theme: Theme): Promise<void>;
  start(): Promise<Start>;
  testConnection(connection: Connection): Promise<ModelFacts>;
  testSearch(): Promise<number>;
  tracingProblem(): Promise<string>;
  uninstallAgent(name: string): Promise<void>;
  webSetup(): Promise<WebSetup>;
  zoomView(percent: number): Promise<boolean>;
}
