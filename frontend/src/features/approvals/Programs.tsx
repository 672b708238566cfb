import type { Trust } from "../../api";
import { Notice } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import { revealHidden } from "./revealHidden";

/** What a folder's own files would start. */
export function Programs({ trust: { programs, changes, problems } }: { trust: Trust }) {
  const distinct = new Map(programs?.map((program) => [JSON.stringify(program), program]));
  return (
    <>
      {[...new Set(changes)].map((change) => (
        <Notice key={change}>{revealHidden(change)}</Notice>
      ))}
      {programs && (
        <ul ref={scrollable} className="programs selectable">
          {[...distinct].map(([key, { source, name, command }]) => (
            <li key={key}>
              <span className="dim">
                {source} · {revealHidden(name)}
              </span>
              <pre>{revealHidden(command)}</pre>
            </li>
          ))}
        </ul>
      )}
      {problems?.map((problem) => (
        <Notice key={problem} tone="error">
          {problem}
        </Notice>
      ))}
    </>
  );
}
