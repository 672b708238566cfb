import { ExternalLink, Trash2 } from "lucide-react";
import { api, explain, type LocalModel } from "../../api";
import { ask, showError } from "../../state/overlays";
import { useSettings } from "../../state/settings";
import { Button, IconButton } from "../../ui/Button";
import { Notice, Spinner } from "../../ui/Status";
import { InUse } from "./choice";
import type { Library } from "./libraries";

/** In the hub's decimal units, so that the figure is the one on the model's page. */
function weight(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

function caption({ state, summary, size, received = 0 }: LocalModel): string | undefined {
  const progress = `${weight(received)} of ${weight(size)}`;
  if (state === "downloading") return progress;
  if (state === "starting") return "Loading into memory…";
  if (state === "running") return "Running";
  return received > 0 ? `Paused at ${progress}` : summary;
}

/** A model that Bottega downloads and runs itself. */
export function LibraryRow({ library, model, folder }: { library: Library; model: LocalModel; folder: string }) {
  const { page, state, received = 0 } = model;
  const removable = page && (state === "ready" || (state === "absent" && received > 0));

  async function remove() {
    const text = `This frees ${weight(received || model.size)} in ${folder}. You can download it again.`;
    if (await ask({ title: `Delete ${model.name}?`, text, confirm: "Delete" }))
      await api[`${library.service}Remove`](model.id);
  }

  return (
    <li aria-label={model.name}>
      <div className="row">
        <div className="grow">
          <div className="row">
            <span className="clip">{model.name}</span>
            <span className="dim local-size">{weight(model.size)}</span>
          </div>
          <small className="dim">{caption(model)}</small>
        </div>
        {page && state === "absent" && !removable && (
          <IconButton
            icon={ExternalLink}
            label="Model page and licence"
            onClick={() => api.openLink(page).catch(showError)}
          />
        )}
        {removable && (
          <IconButton icon={Trash2} label="Delete the download" onClick={() => remove().catch(showError)} />
        )}
        <Actions library={library} model={model} />
      </div>
      {(state === "downloading" || received > 0) && <progress className={state} value={received} max={model.size} />}
      {model.problem && <Notice tone="error">{explain(model.problem)}</Notice>}
      {model.log && (
        <pre className="local-log selectable" ref={showEnd}>
          {model.log}
        </pre>
      )}
    </li>
  );
}

function showEnd(log: HTMLElement | null) {
  log?.scrollTo(0, log.scrollHeight);
}

function Actions({ library, model: { id, state, received, base_url } }: { library: Library; model: LocalModel }) {
  const { service, choose } = library;
  const inUse = library.chosen(useSettings());
  const chosen = inUse.base_url === base_url && inUse.model === id;

  async function startAndChoose() {
    // A failure shows in the row, with the server's log.
    const address = await api[`${service}Start`](id).catch(() => undefined);
    if (address) await choose(address, id);
  }

  // One button with changing actions, so that it keeps the keyboard focus.
  const jobs: Record<LocalModel["state"], [label: string, run: () => Promise<void>]> = {
    absent: [received ? "Resume" : "Download", () => api[`${service}Download`](id)],
    downloading: ["Pause", () => api[`${service}Pause`](id)],
    ready: ["Start", startAndChoose],
    starting: ["Stop", () => api[`${service}Stop`]()],
    running: ["Stop", () => api[`${service}Stop`]()],
  };
  const [label, run] = jobs[state];
  return (
    <>
      {state === "starting" && <Spinner />}
      {base_url && (chosen ? <InUse /> : <Button onClick={() => choose(base_url, id).catch(showError)}>Use</Button>)}
      <Button look={state === "ready" ? "primary" : undefined} onClick={() => run().catch(showError)}>
        {label}
      </Button>
    </>
  );
}
