import { useCheckout } from "../../state/checkout";
import "./pages.css";
import {
  ArrowRightToLine,
  Bot,
  Braces,
  Cpu,
  Dot,
  FileBraces,
  FolderGit2,
  Globe,
  Palette,
  Plug,
  ScanSearch,
  ScrollText,
  ShieldCheck,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { draftsUnder, mayDiscardForms, useForms } from "../../state/forms";
import { resetZoom, useZoom, zoomBy } from "../../state/frame";
import { closeDialog, openSettings, type SettingsPage, showError, useOverlays } from "../../state/overlays";
import { setTheme, useSettings } from "../../state/settings";
import { openSettingsFile } from "../../state/settingsFile";
import { Boundary } from "../../ui/Boundary";
import { Button, IconButton, Segments } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { lazy } from "../../ui/lazy";
import { scrollable } from "../../ui/scrollable";
import { ApprovalsPage } from "../approvals/ApprovalsPage";
import { RulesPage } from "../rules/RulesPage";
import { ModelSetup } from "./ModelSetup";

const pages = {
  models: { label: "Models", Icon: Cpu, Page: ModelSetup },
  agents: { label: "Agents", Icon: Bot, Page: lazy(() => import("../hosted/AgentsPage")) },
  approvals: { label: "Approvals", Icon: ShieldCheck, Page: ApprovalsPage },
  rules: { label: "Rules", Icon: ScrollText, Page: RulesPage },
  mcp: { label: "MCP", Icon: Plug, Page: lazy(() => import("../mcp/McpPage")) },
  web: { label: "Web", Icon: Globe, Page: lazy(() => import("../web/WebPage")) },
  index: { label: "Index", Icon: ScanSearch, Page: lazy(() => import("../index/IndexPage")) },
  tab: { label: "Tab", Icon: ArrowRightToLine, Page: lazy(() => import("../prediction/PredictionPage")) },
  languages: { label: "Languages", Icon: Braces, Page: lazy(() => import("../problems/LanguagesPage")) },
  worktrees: { label: "Worktrees", Icon: FolderGit2, Page: lazy(() => import("../worktrees/WorktreesPage")) },
  appearance: { label: "Appearance", Icon: Palette, Page: Appearance },
};

export default function SettingsDialog() {
  const checkout = useCheckout();
  const current = useOverlays((overlays) => overlays.settingsPage ?? "models");
  const { Page } = pages[current];
  useForms();
  return (
    <Dialog title="Settings" wide onClose={async () => (await mayDiscardForms()) && closeDialog()}>
      <div className="settings-pages">
        <nav aria-label="Pages">
          {Object.entries(pages).map(([page, { label, Icon }]) => (
            <button
              key={page}
              type="button"
              className="list-row"
              aria-current={page === current}
              onClick={() => openSettings(page as SettingsPage)}
            >
              <Icon className="dim" />
              {label}
              {draftsUnder(`${page as SettingsPage}/`).length > 0 && (
                <Dot className="accent" role="img" aria-label="Not saved" style={{ strokeWidth: 10 }} />
              )}
            </button>
          ))}
          <button type="button" className="list-row" onClick={() => openSettingsFile(checkout).catch(showError)}>
            <FileBraces className="dim" />
            Open the file
          </button>
        </nav>
        <div ref={scrollable} key={current} className="grow settings-page">
          <Boundary>
            <Page />
          </Boundary>
        </div>
      </div>
    </Dialog>
  );
}

function Appearance() {
  const theme = useSettings((settings) => settings.theme);
  const zoom = useZoom();
  return (
    <div className="appearance">
      <div className="row">
        <span className="grow">Theme</span>
        <Segments
          value={theme}
          options={[
            ["system", "System"],
            ["dark", "Dark"],
            ["light", "Light"],
          ]}
          onChange={(chosen) => setTheme(chosen).catch(showError)}
        />
      </div>
      <div className="row">
        <span className="grow">Zoom</span>
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          data-repeats
          shortcut="Mod+-"
          onClick={() => zoomBy(-1).catch(showError)}
        />
        <Button look="quiet" title="Reset zoom" onClick={() => resetZoom().catch(showError)}>
          {zoom}%
        </Button>
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          data-repeats
          shortcut="Mod+="
          onClick={() => zoomBy(1).catch(showError)}
        />
      </div>
    </div>
  );
}
