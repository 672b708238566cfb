import { Folder, FolderOpen, FolderX, X } from "lucide-react";
import icon from "../../../build/appicon.svg";
import { AgentList } from "../features/hosted/AgentList";
import { ModelSetup } from "../features/settings/ModelSetup";
import { showError } from "../state/overlays";
import { forgetFolder, openFolder, useSession } from "../state/session";
import { Button, IconButton } from "../ui/Button";
import { Notice } from "../ui/Status";
import { runCommand } from "./commands";

export default function Welcome() {
  const { recent, problem, version } = useSession();
  return (
    <main className="welcome">
      <header className="row">
        <img src={icon} alt="" width={64} height={64} />
        <div>
          <h1>
            Bottega <small className="dim">{version}</small>
          </h1>
          <p className="dim">Ask for a change, watch the agent work, and keep only the hunks you want.</p>
        </div>
      </header>
      <section aria-label="Folders">
        <h2>Open a folder</h2>
        <Button look="primary" shortcut="Mod+O" onClick={() => runCommand("open-folder")}>
          <FolderOpen /> Open Folder
        </Button>
        {problem && <Notice tone="error">{problem}</Notice>}
        <div>
          <h3 className="list-heading">Recent</h3>
          {recent.length === 0 && <p className="dim welcome-hint">Folders that you open are listed here.</p>}
          {recent.map(({ path, name, problem: openError }) => (
            <div key={path} className="row recent">
              <button
                type="button"
                className="list-row clip"
                title={openError ?? path}
                onClick={() => openFolder(path).catch(showError)}
              >
                {openError ? <FolderX className="removed" /> : <Folder className="dim" />}
                {name}
                <span className="dim clip">{path}</span>
              </button>
              <IconButton
                icon={X}
                label={`Remove ${name} from the list`}
                onClick={() => forgetFolder(path).catch(showError)}
              />
            </div>
          ))}
        </div>
      </section>
      <section aria-label="Model" className="welcome-model">
        <h2>Connect a model</h2>
        <ModelSetup />
      </section>
      <section aria-label="Agents">
        <h2>Use an agent instead of a model</h2>
        <AgentList />
      </section>
    </main>
  );
}
