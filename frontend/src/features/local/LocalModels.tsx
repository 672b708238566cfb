import "./local.css";
import { RefreshCw } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { api, explain, type LocalLibrary, type LocalServer } from "../../api";
import { showError } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { Notice, Spinner } from "../../ui/Status";
import { LibraryRow } from "./LibraryRow";
import { ServerRows } from "./ServerRows";

const pollMs = 500;
const llamaPage = "https://github.com/ggml-org/llama.cpp";

/** Models that need no key: those of servers on this computer, and those that Bottega can run itself. */
export function LocalModels() {
  const [servers, search] = useServers();
  const { library, error } = useLibrary();
  const ours = library?.models?.map((model) => model.base_url) ?? [];
  const others = servers?.filter((server) => !ours.includes(server.base_url));
  return (
    <div className="local">
      <div className="row local-heading">
        <h3 className="grow">On this computer</h3>
        {servers ? <IconButton icon={RefreshCw} label="Look for servers again" onClick={search} /> : <Spinner />}
      </div>
      {others?.map((server) => (
        <ServerRows key={server.base_url} server={server} />
      ))}
      {error && <Notice tone="error">{error}</Notice>}
      {library?.installed && (
        <ul className="local-list" aria-label="Open models">
          {library.models?.map((model) => (
            <LibraryRow key={model.id} model={model} folder={library.folder} />
          ))}
        </ul>
      )}
      {library && !library.installed && (
        <div className="row">
          <span className="grow dim">
            {others?.length === 0 && "No model server is running here. "}
            With llama.cpp installed, Bottega can download an open model and run it.
          </span>
          <Button onClick={() => api.openLink(llamaPage).catch(showError)}>Get llama.cpp</Button>
        </div>
      )}
    </div>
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
function useLibrary() {
  const [state, setState] = useState<{ library?: LocalLibrary; error?: string }>({});
  useEffect(() => {
    let shown = true;
    (async () => {
      while (shown) {
        setState(
          await api.localModelStatus().then(
            (library) => ({ library }),
            (failure) => ({ error: explain(failure) }),
          ),
        );
        await new Promise((resolve) => setTimeout(resolve, pollMs));
      }
    })();
    return () => {
      shown = false;
    };
  }, []);
  return state;
}
