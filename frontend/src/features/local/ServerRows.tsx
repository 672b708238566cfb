import type { LocalServer } from "../../api";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { choose, InUse, useChosen } from "./choice";

/** A server that was found running, with its models. */
export function ServerRows({ server }: { server: LocalServer }) {
  return (
    <ul className="local-list scrolls" aria-label={server.name}>
      <li className="row local-server">
        <strong>{server.name}</strong>
        <span className="grow clip dim selectable">{server.base_url}</span>
      </li>
      {server.models?.map((model) => (
        <ServedModel key={model} server={server} model={model} />
      ))}
      {!server.models && (
        <li className="dim">
          {server.needs_key
            ? "This server requires an API key. Add it as a provider with this address."
            : "This server has no chat model. Load one on the server, then refresh."}
        </li>
      )}
    </ul>
  );
}

function ServedModel({ server: { base_url, preset }, model }: { server: LocalServer; model: string }) {
  const chosen = useChosen(base_url, model);
  return (
    <li className="row" aria-label={model}>
      <span className="grow clip" title={model}>
        {model}
      </span>
      {chosen ? <InUse /> : <Button onClick={() => choose(base_url, model, preset).catch(showError)}>Use</Button>}
    </li>
  );
}
