import { Bot, Files, GitBranch, GitCompareArrows, Search } from "lucide-react";
import { Explorer } from "../features/explorer/Explorer";
import { ChangeList, PendingBadge } from "../features/review/ChangeList";
import { useCheckout } from "../state/checkout";
import { type Layout, useLayout } from "../state/layout";
import { Boundary } from "../ui/Boundary";
import { lazy } from "../ui/lazy";
import { narrowBelow } from "../ui/narrow";

const tabs = {
  agents: { label: "Agents", Icon: Bot, Pane: lazy(() => import("../features/agents/AgentList")) },
  files: { label: "Files", Icon: Files, Pane: Explorer },
  changes: { label: "Changes", Icon: GitCompareArrows, Pane: Changes },
  search: { label: "Search", Icon: Search, Pane: lazy(() => import("../features/search/SearchPane")) },
  git: { label: "Git", Icon: GitBranch, Pane: lazy(() => import("../features/git/GitPane")) },
};

const markNarrow = narrowBelow(244);

export function Sidebar() {
  const { serial } = useCheckout();
  const current = useLayout((layout) => layout.sidebarTab);
  const { Pane } = tabs[current];
  return (
    <>
      <div ref={markNarrow} className="sidebar-tabs segments">
        {Object.entries(tabs).map(([tab, { label, Icon }]) => (
          <button
            key={tab}
            type="button"
            title={label}
            aria-pressed={tab === current}
            onClick={() => useLayout.setState({ sidebarTab: tab as Layout["sidebarTab"] })}
          >
            <Icon />
            <span className="tab-name">{label}</span>
            {tab === "changes" && <PendingBadge />}
          </button>
        ))}
      </div>
      <Boundary key={current === "agents" ? current : `${current} ${serial}`}>
        <Pane />
      </Boundary>
    </>
  );
}

function Changes() {
  return (
    <div className="pane sidebar-lists">
      <ChangeList />
    </div>
  );
}
