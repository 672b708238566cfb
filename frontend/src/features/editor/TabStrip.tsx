import { AppWindow, Columns3, GitBranch, GitCompareArrows, ScanSearch } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { useCheckout } from "../../state/checkout";
import { useIsCandidate, useIsComparing } from "../../state/comparisons";
import { closePreview } from "../../state/preview";
import {
  closeFile,
  closeGitDiff,
  closeInspector,
  editFile,
  hasPreview,
  isInspecting,
  isPreviewing,
  isShowingApp,
  isShowingGit,
  setPreviewing,
  showAppTab,
  showCompare,
  showGitDiff,
  showInspector,
  showReview,
  useTabs,
} from "../../state/tabs";
import { Segments } from "../../ui/Button";
import { splitPath } from "../../ui/format";
import { Tab } from "../../ui/Tab";
import { PendingBadge } from "../review/ChangeList";
import { CloseDialog } from "./CloseDialog";

export function TabStrip() {
  const checkout = useCheckout();
  const [files, active, unsaved, inspector, gitDiff] = useTabs(
    useShallow((tabs) => [tabs.files, tabs.active, tabs.unsaved, tabs.inspector, tabs.gitDiff] as const),
  );
  const inspecting = useTabs(isInspecting);
  const showingGit = useTabs(isShowingGit);
  const [isCandidate, comparing] = [useIsCandidate(), useIsComparing()];
  const hasApp = useTabs((tabs) => tabs.app !== undefined);
  const showingApp = useTabs(isShowingApp);
  if (files.length === 0 && !inspector && !gitDiff && !hasApp && !isCandidate) return null;
  const names = files.map((path) => splitPath(path)[1]);
  return (
    <div className="bar">
      <div className="tabs grow" onWheel={(wheel) => wheel.currentTarget.scrollBy(wheel.deltaY, 0)}>
        {isCandidate && (
          <Tab selected={comparing} onSelect={() => showCompare(checkout)}>
            <Columns3 /> Compare
          </Tab>
        )}
        <Tab
          selected={active === null && !inspecting && !showingGit && !showingApp && !comparing}
          onSelect={() => showReview(checkout)}
        >
          <GitCompareArrows /> Review <PendingBadge />
        </Tab>
        {hasApp && (
          <Tab
            selected={showingApp}
            onSelect={() => showAppTab(checkout)}
            close={{ label: "Close the preview", run: () => closePreview(checkout) }}
          >
            <AppWindow /> Preview
          </Tab>
        )}
        {inspector && (
          <Tab
            selected={inspecting}
            onSelect={() => showInspector(checkout, inspector.turn)}
            close={{ label: "Close the inspector", run: () => closeInspector(checkout) }}
          >
            <ScanSearch /> Inspector
          </Tab>
        )}
        {gitDiff && (
          <Tab
            selected={showingGit}
            onSelect={() => showGitDiff(checkout, gitDiff.title)}
            close={{ label: "Close the diff", run: () => closeGitDiff(checkout) }}
          >
            <GitBranch /> <span className="clip">{gitDiff.title}</span>
          </Tab>
        )}
        {files.map((path) => {
          const [folder, name] = splitPath(path);
          const close = { label: `Close ${name}`, run: () => closeFile(checkout, path) };
          return (
            <Tab
              key={path}
              selected={path === active}
              title={path}
              file={path}
              onSelect={() => editFile(checkout, path)}
              close={close}
            >
              <span className="clip">{name}</span>
              {names.indexOf(name) !== names.lastIndexOf(name) && <span className="dim clip">{folder}</span>}
              {unsaved.includes(path) && <span className="unsaved-mark" role="img" aria-label="Unsaved" />}
            </Tab>
          );
        })}
      </div>
      {active && hasPreview(active) && <PreviewChoice path={active} />}
      <CloseDialog />
    </div>
  );
}

function PreviewChoice({ path }: { path: string }) {
  const checkout = useCheckout();
  const previewing = useTabs((tabs) => isPreviewing(tabs, path));
  return (
    <Segments
      value={previewing ? "preview" : "source"}
      options={[
        ["source", "Source"],
        ["preview", "Preview"],
      ]}
      onChange={(choice) => setPreviewing(checkout, path, choice === "preview")}
    />
  );
}
