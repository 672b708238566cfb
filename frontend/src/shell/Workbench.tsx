import { FolderX } from "lucide-react";
import { useLayoutEffect } from "react";
import { explain } from "../api";
import { ChatPane } from "../features/chat/ChatPane";
import { TabStrip } from "../features/editor/TabStrip";
import { ReviewPane } from "../features/review/ReviewPane";
import { SettingsProblems } from "../features/settings/SettingsProblems";
import { useCheckout } from "../state/checkout";
import { useIsCandidate } from "../state/comparisons";
import { useLayout } from "../state/layout";
import { showError } from "../state/overlays";
import { refreshFolder, useSession } from "../state/session";
import { pageOf, useTabs } from "../state/tabs";
import { Boundary, InlineBoundary } from "../ui/Boundary";
import { Button } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Splitter } from "../ui/Splitter";
import { useWindowHeight, useWindowWidth } from "../ui/useWindowSize";
import { StatusBar, TopBar } from "./Bars";
import { runCommand } from "./commands";
import { Panel } from "./Panel";
import { keepFocus } from "./panes";
import { Sidebar } from "./Sidebar";
import { Stage } from "./Stage";
import { Toasts } from "./Toasts";

const InspectorPane = lazy(() => import("../features/inspector/InspectorPane"));
const ComparePane = lazy(() => import("../features/compare/ComparePane"));
const GitDiffPane = lazy(() => import("../features/git/GitDiffPane"));
const PreviewPane = lazy(() => import("../features/preview/PreviewPane"));

const share = (whole: number, part: number, min: number, max: number) =>
  Math.min(max, Math.max(min, Math.round(whole * part)));

export function Workbench() {
  const { serial } = useCheckout();
  const width = useWindowWidth();
  const {
    sidebar,
    chat,
    sidebarWidth = share(width, 0.18, 256, 300),
    chatWidth = share(width, 0.29, 350, 640),
  } = useLayout();
  useLayoutEffect(keepFocus, []);
  return (
    <>
      <InlineBoundary what="The top bar">
        <TopBar />
        <FolderProblem />
        <SettingsProblems />
      </InlineBoundary>
      <div className="columns">
        {sidebar && (
          <>
            <nav className="pane side" aria-label="Sidebar" data-pane="sidebar" style={{ flexBasis: sidebarWidth }}>
              <Boundary>
                <Sidebar />
              </Boundary>
            </nav>
            <Splitter
              label="Sidebar width"
              pane="left"
              size={sidebarWidth}
              min={170}
              max={520}
              onResize={(size) => useLayout.setState({ sidebarWidth: size })}
            />
          </>
        )}
        <Middle key={serial} />
        {chat && (
          <Splitter
            label="Chat width"
            pane="right"
            size={chatWidth}
            min={300}
            max={1100}
            onResize={(size) => useLayout.setState({ chatWidth: size })}
          />
        )}
        <aside
          className="pane side chat-side"
          aria-label="Chat"
          data-pane="chat"
          hidden={!chat}
          style={{ flexBasis: chatWidth }}
        >
          <Boundary>
            <ChatPane />
          </Boundary>
        </aside>
      </div>
      <InlineBoundary what="The status bar">
        <StatusBar key={serial} />
      </InlineBoundary>
    </>
  );
}

const pages = {
  Inspector: InspectorPane,
  Diff: GitDiffPane,
  Preview: PreviewPane,
  Compare: ComparePane,
  Review: ReviewPane,
};

function Middle() {
  const height = useWindowHeight();
  const { terminal, terminalHeight = share(height, 0.34, 180, 460) } = useLayout();
  const isCandidate = useIsCandidate();
  const page = useTabs((tabs) => pageOf(tabs, isCandidate));
  const Page = pages[page];
  return (
    <main className="pane middle" data-pane="middle">
      <InlineBoundary what="The tab bar">
        <TabStrip />
      </InlineBoundary>
      <Stage page={<Page />} name={page} />
      <Toasts />
      {terminal && (
        <>
          <Splitter
            label="Terminal height"
            pane="below"
            size={terminalHeight}
            min={100}
            max={height - 200}
            onResize={(size) => useLayout.setState({ terminalHeight: size })}
          />
          <InlineBoundary what="The panel">
            <Panel height={terminalHeight} />
          </InlineBoundary>
        </>
      )}
    </main>
  );
}

function FolderProblem() {
  const checkout = useCheckout();
  const problem = useSession((session) => session.folder?.problem);
  if (!problem) return null;
  return (
    <div className="bar folder-problem" role="alert">
      <FolderX className="removed" />
      <span className="grow clip">{explain(problem)}</span>
      <Button onClick={() => refreshFolder(checkout).catch(showError)}>Refresh</Button>
      <Button onClick={() => runCommand("open-folder-here")}>Open Folder</Button>
    </div>
  );
}
