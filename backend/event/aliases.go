package event

import (
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/sourcecontrol/gitapi"
)

// Settings and requests belong to the packages that act on them. Callers of the engine know them by these names.
//
//nolint:revive // each is described where it is declared
type (
	Embedding      = setting.Embedding
	McpDefinition  = setting.McpDefinition
	McpAuth        = setting.McpAuth
	API            = setting.API
	EditFormat     = setting.EditFormat
	Preset         = setting.Preset
	Provider       = setting.Provider
	ProviderChange = setting.ProviderChange
	Profile        = setting.Profile
	Prices         = setting.Prices
	ModelFacts     = setting.ModelFacts
	Routing        = setting.Routing
	Approve        = setting.Approve
	Theme          = setting.Theme
	KeyPlace       = setting.KeyPlace
	Settings       = setting.Settings
	SettingsFault  = setting.SettingsFault
	Frame          = setting.Frame
	Connection     = setting.Connection
	SearchService  = setting.SearchService
	WebSettings    = setting.WebSettings
	WebSetup       = setting.WebSetup
	WebChange      = setting.WebChange

	FileStatus    = reviewapi.FileStatus
	ContentKind   = reviewapi.ContentKind
	Review        = reviewapi.Review
	PendingFile   = reviewapi.PendingFile
	Source        = reviewapi.Source
	Scope         = reviewapi.Scope
	FileDiff      = reviewapi.FileDiff
	LineChange    = reviewapi.LineChange
	Hunk          = reviewapi.Hunk
	CellChange    = reviewapi.CellChange
	Target        = reviewapi.Target
	RefusalReason = reviewapi.RefusalReason
	Conflict      = reviewapi.Conflict
	Refusal       = reviewapi.Refusal
	Decided       = reviewapi.Decided
	RestorePlan   = reviewapi.RestorePlan
	RestoreFile   = reviewapi.RestoreFile

	Document     = editorapi.Document
	TextStyle    = editorapi.TextStyle
	Saving       = editorapi.Saving
	Saved        = editorapi.Saved
	Unsaved      = editorapi.Unsaved
	UnsavedPatch = editorapi.UnsavedPatch
	Merged       = editorapi.Merged
	Committed    = editorapi.Committed
	InlineEdit   = editorapi.InlineEdit
	InlineRound  = editorapi.InlineRound

	IndexState    = searchapi.IndexState
	IndexStatus   = searchapi.IndexStatus
	Passage       = searchapi.Passage
	Passages      = searchapi.Passages
	FileMatch     = searchapi.FileMatch
	TextQuery     = searchapi.TextQuery
	TextResults   = searchapi.TextResults
	FoundFile     = searchapi.FoundFile
	TextMatch     = searchapi.TextMatch
	ReplaceTarget = searchapi.ReplaceTarget
	Replaced      = searchapi.Replaced

	GitArea    = gitapi.GitArea
	GitStatus  = gitapi.GitStatus
	GitChanges = gitapi.GitChanges
	GitChange  = gitapi.GitChange
	GitCommit  = gitapi.GitCommit
	GitBranch  = gitapi.GitBranch

	PullRequest = gitapi.PullRequest

	Position       = lspapi.Position
	TextRange      = lspapi.TextRange
	TextChange     = lspapi.TextChange
	Severity       = lspapi.Severity
	Problem        = lspapi.Problem
	Problems       = lspapi.Problems
	BufferProblems = lspapi.BufferProblems
	Completions    = lspapi.Completions
	Completion     = lspapi.Completion
	Location       = lspapi.Location
	Locations      = lspapi.Locations
	LanguageState  = lspapi.LanguageState
	LanguageServer = lspapi.LanguageServer
	Languages      = lspapi.Languages
)

// The values of those types.
const (
	NoEmbeddingModel = setting.NoEmbeddingModel
	ChatAPI          = setting.ChatAPI
	ResponsesAPI     = setting.ResponsesAPI
	MessagesAPI      = setting.MessagesAPI
	PatchEdits       = setting.PatchEdits
	ReplaceEdits     = setting.ReplaceEdits
	ApproveAsk       = setting.ApproveAsk
	ApproveAuto      = setting.ApproveAuto
	ApproveAll       = setting.ApproveAll
	SystemTheme      = setting.SystemTheme
	DarkTheme        = setting.DarkTheme
	LightTheme       = setting.LightTheme
	NoKey            = setting.NoKey
	KeyInKeychain    = setting.KeyInKeychain
	KeyInFile        = setting.KeyInFile
	KeyEnvironment   = setting.KeyEnvironment
	SearxngSearch    = setting.SearxngSearch
	BraveSearch      = setting.BraveSearch
	TavilySearch     = setting.TavilySearch
	ModelSearch      = setting.ModelSearch
	ImagesAPI        = setting.ImagesAPI

	FileAdded       = reviewapi.FileAdded
	FileModified    = reviewapi.FileModified
	FileDeleted     = reviewapi.FileDeleted
	TextContent     = reviewapi.TextContent
	NotebookContent = reviewapi.NotebookContent
	ImageContent    = reviewapi.ImageContent
	BinaryContent   = reviewapi.BinaryContent
	LinkContent     = reviewapi.LinkContent
	LargeContent    = reviewapi.LargeContent
	RefusedStale    = reviewapi.RefusedStale
	RefusedConflict = reviewapi.RefusedConflict
	RefusedFailed   = reviewapi.RefusedFailed
	EditConflict    = reviewapi.EditConflict
	UnknownConflict = reviewapi.UnknownConflict
	OtherConflict   = reviewapi.OtherConflict

	IndexOff         = searchapi.IndexOff
	IndexWaiting     = searchapi.IndexWaiting
	IndexDownloading = searchapi.IndexDownloading
	IndexBuilding    = searchapi.IndexBuilding
	IndexReady       = searchapi.IndexReady

	GitStaged    = gitapi.GitStaged
	GitUnstaged  = gitapi.GitUnstaged
	GitConflicts = gitapi.GitConflicts
	GitCommitted = gitapi.GitCommitted

	ErrorSeverity    = lspapi.ErrorSeverity
	WarningSeverity  = lspapi.WarningSeverity
	InfoSeverity     = lspapi.InfoSeverity
	HintSeverity     = lspapi.HintSeverity
	LanguageOff      = lspapi.LanguageOff
	LanguageMissing  = lspapi.LanguageMissing
	LanguageIdle     = lspapi.LanguageIdle
	LanguageStarting = lspapi.LanguageStarting
	LanguageRunning  = lspapi.LanguageRunning
	LanguageFailed   = lspapi.LanguageFailed
)
