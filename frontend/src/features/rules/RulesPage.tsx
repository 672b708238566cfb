import { useCheckout } from "../../state/checkout";
import "./rules.css";
import { ScrollText } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type Guide, type GuideKind } from "../../api";
import { coalesce } from "../../state/coalesce";
import { closeDialog } from "../../state/overlays";
import { useSession } from "../../state/session";
import { openFile } from "../../state/tabs";
import { onFilesChanged } from "../../state/tree";
import { Empty, Loading, Notice } from "../../ui/Status";

const sections: [title: string, kinds: GuideKind[]][] = [
  ["Rules", ["always", "globs", "nested", "described", "manual"]],
  ["Skills", ["skill"]],
  ["Commands", ["command"]],
  ["Subagents", ["subagent"]],
  ["Hooks and permissions", ["settings"]],
  ["Files that Bottega does not read", ["unread"]],
];

export function RulesPage() {
  const hasFolder = useSession((session) => session.folder !== undefined);
  if (hasFolder) return <Guides />;
  return <Empty icon={ScrollText} title="No folder is open" hint="Open one to see its rules, skills and commands." />;
}

function Guides() {
  const guides = useGuides();
  if (guides === undefined) return <Loading />;
  if (typeof guides === "string") return <Notice tone="error">{guides}</Notice>;
  if (guides.length === 0) {
    const hint = "Put instructions for the agent in AGENTS.md or CLAUDE.md, or add rules under .cursor/rules.";
    return <Empty icon={ScrollText} title="No rules yet" hint={hint} />;
  }
  return (
    <div className="rules-page">
      {sections.map(([title, kinds]) => {
        const listed = kinds.flatMap((kind) => guides.filter((guide) => guide.kind === kind));
        return (
          listed.length > 0 && (
            <section key={title} aria-label={title}>
              <h3>{title}</h3>
              <div className="card">
                {listed.map((guide) => (
                  <GuideRow key={guide.path} guide={guide} />
                ))}
              </div>
            </section>
          )
        );
      })}
    </div>
  );
}

/** The guides as they are on disk now, or why they cannot be listed. */
function useGuides(): Guide[] | string | undefined {
  const checkout = useCheckout();
  const [guides, setGuides] = useState<Guide[] | string>();
  useEffect(() => {
    const load = coalesce(async () => setGuides(await checkout.api.guides().catch(explain)));
    load();
    const stop = onFilesChanged(checkout, load);
    // The home folder is not watched, and is edited in some other window.
    window.addEventListener("focus", load);
    return () => {
      stop();
      window.removeEventListener("focus", load);
    };
  }, []);
  return guides;
}

function whenUsed({ kind, name, path, folder, globs, unlisted, broken }: Guide): string {
  if (broken) return "Not used";
  const within = folder ? ` in ${folder}` : "";
  const matching = `With ${globs?.join(", ")}${within}`;
  const chosen = globs ? matching : `When the agent finds it relevant${within}`;
  const called = folder ? `@${path}` : `/${name}`;
  return {
    always: "Always",
    globs: matching,
    nested: `With files${within}`,
    described: chosen,
    manual: `By @${folder ? path : name}`,
    skill: unlisted ? `By ${called}` : `${chosen}, or by ${called}`,
    command: `By /${name}`,
    subagent: "When the agent delegates to it",
    settings: "While the agent works",
    unread: "Not used",
  }[kind];
}

function GuideRow({ guide }: { guide: Guide }) {
  const checkout = useCheckout();
  const { name, path, description, personal, faults, skipped } = guide;
  const open = (line?: number) => () => {
    closeDialog();
    openFile(checkout, path, line);
  };
  return (
    <div className="guide">
      <div className="row">
        {guide.kind === "unread" ? (
          <span className="clip">{name}</span>
        ) : (
          <button type="button" className="file-link clip" title={path} onClick={open()}>
            {name}
          </button>
        )}
        {personal && <span className="pill">yours</span>}
        <span className="grow clip dim guide-use" title={whenUsed(guide)}>
          {whenUsed(guide)}
        </span>
      </div>
      {description && (
        <p className="dim clip" title={description}>
          {description}
        </p>
      )}
      {faults?.map(({ line, message }) => (
        <p key={`${line}${message}`} className="removed">
          <button type="button" className="file-link" onClick={open(line)}>
            {line ? `${path}, line ${line}` : path}
          </button>
          : {message}
        </p>
      ))}
      {skipped?.map(({ line, message }) => (
        <p key={`${line}${message}`} className="dim">
          Skipped{line ? ` on line ${line}` : ""}: {message}.
        </p>
      ))}
    </div>
  );
}
