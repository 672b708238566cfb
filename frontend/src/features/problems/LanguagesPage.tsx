import { useCheckout } from "../../state/checkout";
import "./problems.css";
import { Braces, RotateCw, ScrollText } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type LanguageServer } from "../../api";
import { showError } from "../../state/overlays";
import { loadLanguages, trustLanguages, useProblems } from "../../state/problems";
import { useSession } from "../../state/session";
import { Button, IconButton } from "../../ui/Button";
import { Empty, Loading, Notice } from "../../ui/Status";
import { OnSave } from "./OnSave";
import { trustMeaning } from "./TrustOffer";

export default function LanguagesPage() {
  const checkout = useCheckout();
  const folder = useSession((session) => session.folder?.name);
  const { languages, failure } = useProblems();
  useEffect(() => {
    if (folder) loadLanguages(checkout); // one may have been installed meanwhile
  }, [folder]);
  if (!folder) return <Empty icon={Braces} title="No folder is open" hint="Open one to see its language servers." />;
  if (failure) return <Notice tone="error">{failure}</Notice>;
  if (!languages) return <Loading />;
  const { trusted, servers = [], problem } = languages;
  return (
    <div className="languages-page">
      <div className="row">
        <h3 className="clip">Language servers in {folder}</h3>
        <span className={trusted ? "pill" : "pill accent"}>{trusted ? "trusted" : "off"}</span>
        <span className="grow" />
        <Button onClick={() => trustLanguages(checkout, !trusted)}>{trusted ? "Turn off" : "Trust and turn on"}</Button>
      </div>
      <p className="dim">
        {trusted
          ? "A server starts when a file in its language is opened or edited, and stops after ten idle minutes."
          : trustMeaning(servers.every(({ sandboxed }) => sandboxed))}
      </p>
      {problem && <Notice tone="error">{problem}</Notice>}
      <OnSave />
      <ul>
        {servers.map((server) => (
          <Server key={server.name} server={server} trusted={trusted} />
        ))}
      </ul>
      <p className="dim">
        Add or change servers under <code>language_servers</code> in the settings file.
      </p>
    </div>
  );
}

const states = {
  off: "turned off",
  missing: "not found",
  idle: "installed",
  starting: "starting",
  running: "running",
  failed: "failed",
};

function Server({ server, trusted }: { server: LanguageServer; trusted: boolean }) {
  const checkout = useCheckout();
  const { name, extensions, state, command, roots, sandboxed, problem, install } = server;
  const [logShown, showLog] = useState(false);
  const restart = () => checkout.api.languageRestart(name).then(() => loadLanguages(checkout), showError);
  const nested = roots?.filter((root) => root !== ".");
  return (
    <li aria-label={name}>
      <div className="row">
        <span>{name}</span>
        <span className={state === "failed" ? "pill removed" : "pill"}>{states[state]}</span>
        {roots && sandboxed && <span className="pill">sandboxed</span>}
        <span className="grow clip dim">{extensions?.join(" ")}</span>
        <IconButton
          icon={ScrollText}
          label={`Log of ${name}`}
          aria-pressed={logShown}
          onClick={() => showLog(!logShown)}
        />
        <IconButton
          icon={RotateCw}
          label={state === "missing" ? `Look for ${name} again` : `Restart ${name}`}
          disabled={state === "off" || (state !== "missing" && (!trusted || state === "idle"))}
          onClick={restart}
        />
      </div>
      {command && (
        <code className="dim selectable">
          {command}
          {nested?.length ? ` in ${nested.join(", ")}` : ""}
        </code>
      )}
      {problem && problem !== `${name} is not installed` && <Notice tone="error">{problem}</Notice>}
      {state === "missing" && install && (
        <p className="dim selectable">
          To install it: <code>{install}</code>
        </p>
      )}
      {logShown && <Log key={state} name={name} />}
    </li>
  );
}

function Log({ name }: { name: string }) {
  const checkout = useCheckout();
  const [text, setText] = useState("Loading…");
  useEffect(() => {
    checkout.api.languageLog(name).then(
      (log) => setText(log.trimEnd() || "No output."),
      (error) => setText(explain(error)),
    );
  }, [name]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="server-log" aria-label={`Output of ${name}`} tabIndex={0}>
      <pre className="selectable">{text}</pre>
    </section>
  );
}
