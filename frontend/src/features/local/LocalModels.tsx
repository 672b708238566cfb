import "./local.css";
import { RefreshCw } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { api, explain, type LocalLibrary, type LocalServer } from "../../api";
import { openSettings, showError } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { Notice, Spinner } from "../../ui/Status";
import { LibraryRow } from "./LibraryRow";
import { chatLibrary, type Library } from "./libraries";
import { ServerRows } from "./ServerRows";

const pollMs = 500;
const llamaPage = "https://github.com/ggml-org/llama.cpp";

/** Models that need no key: those of servers on this computer, and those that Bottega can run itself. */
export function LocalModels() {
  const [servers, search] = useServers();
  const { status, error } = useLibrary(chatLibrary);
  const ours = status?.models?.map((model) => model.base_url) ?? [];
  const others = servers?.filter((server) => !ours.includes(server.base_url));
  return (
    <div className="local">
      <div className="row local-heading">
        <h3 className="grow">On this computer</h3>
        {servers ? <IconButton icon={RefreshCw} label="Refresh servers" onClick={search} /> : <Spinner />}
      </div>
      {others?.map((server) => (
        <ServerRows key={server.base_url} server={server} />
      ))}
      <LibraryList library={chatLibrary} status={status} error={error} noServers={others?.length === 0} />
      {status?.installed && (
        <div className="row">
          <span className="grow dim">A small model can also suggest code as you type.</span>
          <Button onClick={() => openSettings("tab")}>Set up Tab</Button>
        </div>
      )}
    </div>
  );
}

interface ListProps {
  library: Library;
  status?: LocalLibrary;
  error?: string;
  noServers?: boolean;
}

export function LibraryList({ library, status, error, noServers }: ListProps) {
  return (
    <>
      {error && <Notice tone="error">{error}</Notice>}
      {status?.installed && (
        <ul className="local-list" aria-label="Open models">
          {status.models?.map((model) => (
            <LibraryRow key={model.id} library={library} model={model} folder={status.folder} />
          ))}
        </ul>
      )}
      {status && !status.installed && (
        <div className="row">
          <span className="grow dim">
            {noServers && "No model server is running here. "}
            With llama.cpp installed, Bottega can download an open model and run it.
          </span>
          <Button onClick={() => api.openLink(llamaPage).catch(showError)}>Get llama.cpp</Button>
        </div>
      )}
    </>
  );
}

function useServers() {
  const [servers, setServers] = useState<LocalServer[]>();
  const search = useCallback(() => {
    setServers(undefined);
    api.localServers().then(setServers, (error) => {
      setServers([]);
      showError(error);
    });
  }, []);
  useEffect(search, [search]);
  return [servers, search] as const;
}

/** Polls, because events belong to an open folder, and a model is set up before there is one. */
export function useLibrary({ service }: Library) {
  const [state, setState] = useState<{ status?: LocalLibrary; error?: string }>({});
  useEffect(() => {
    let shown = true;
    (async () => {
      while (shown) {
        setState(
          await api[`${service}Status`]().then(
            (status) => ({ status }),
            (failure) => ({ error: explain(failure) }),
          ),
        );
        await new Promise((resolve) => setTimeout(resolve, pollMs));
      }
    })();
    return () => {
      shown = false;
    };
  }, [service]);
  return state;
}
