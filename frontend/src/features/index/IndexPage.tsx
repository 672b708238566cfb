import { useCheckout } from "../../state/checkout";
import "./index.css";
import { useEffect } from "react";
import { type Embedding, explain, type IndexStatus } from "../../api";
import { showError } from "../../state/overlays";
import { rebuildIndex, refreshIndex, useSearchIndex } from "../../state/searchIndex";
import { useSession } from "../../state/session";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { Loading, Notice } from "../../ui/Status";
import { Checkbox, useStored } from "../settings/fields";
import { activity } from "./describe";
import { EmbeddingForm } from "./EmbeddingForm";

export default function IndexPage() {
  const checkout = useCheckout();
  const folder = useSession((session) => session.folder?.name);
  const status = useSearchIndex((index) => index.status);
  const { stored: settings, problem, reload } = useStored(checkout.api.embedding);
  useEffect(() => {
    if (folder) refreshIndex(checkout).catch(showError);
  }, [folder]);
  if (problem) return <Notice tone="error">{problem}</Notice>;
  if (!settings) return <Loading />;

  const save = async (changed: Partial<Embedding>) => {
    await checkout.api.setEmbedding({ ...(await checkout.api.embedding()), ...changed });
    await reload();
    if (folder) await refreshIndex(checkout);
  };
  return (
    <div className="index-page">
      <Checkbox
        label="Index the codebase"
        hint="The index lets you and the agent find code by what it does. Files matched by .gitignore, .cursorignore or .cursorindexingignore are excluded."
        checked={!settings.off}
        onChange={() => save({ off: !settings.off }).catch(showError)}
      />
      {!settings.off && (
        <>
          {folder ? (
            status && <State folder={folder} status={status} />
          ) : (
            <p className="dim">Open a folder to see its index.</p>
          )}
          <EmbeddingForm settings={settings} save={save} />
        </>
      )}
    </div>
  );
}

function State({ folder, status }: { folder: string; status: IndexStatus }) {
  const checkout = useCheckout();
  const { state, done, total, files, passages, bytes, model, spare, problem } = status;
  const busy = activity(status);
  return (
    <section aria-label="This folder's index">
      <div className="row">
        <h3 className="clip">{folder}</h3>
        <span className="pill" role="status">
          {busy ?? (state === "off" ? "Not indexed" : "Up to date")}
        </span>
        <span className="grow" />
        <Button disabled={state === "off"} onClick={() => rebuildIndex(checkout).catch(showError)}>
          Rebuild
        </Button>
      </div>
      {busy && total > 0 && <progress aria-label={busy} value={done} max={total} />}
      {state !== "off" && (
        <p className="dim selectable">
          {count(files, "file")}, {count(passages, "passage")}, {Math.max(bytes / 1e6, 0.1).toFixed(1)} MB.{" "}
          {model ? `Search uses keywords and meaning, with ${model}.` : "Search uses keywords only."}
          {spare && " This is a fallback, because the default model is unavailable."}
        </p>
      )}
      {problem && <Notice tone="error">{explain(problem)}</Notice>}
    </section>
  );
}
