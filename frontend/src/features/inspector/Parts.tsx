import type { PartGroup, RequestPart } from "../../api";
import { percent } from "../../ui/amounts";
import { Fold } from "../../ui/Fold";

const titles: [PartGroup, string][] = [
  ["prompt", "System prompt"],
  ["tools", "Tools"],
  ["context", "Workspace"],
  ["history", "History"],
];

const sum = (parts: RequestPart[]) => parts.reduce((total, part) => total + part.tokens, 0);

/** A request's tokens, by part. */
export function Parts({ parts }: { parts: RequestPart[] }) {
  const total = sum(parts);
  const groups = titles
    .map(([group, title]) => ({ group, title, members: parts.filter((part) => part.group === group) }))
    .filter(({ members }) => members.length > 0);
  const figures = (tokens: number) => (
    <>
      <span>{tokens.toLocaleString("en")}</span>
      <span className="dim part-share">{percent(tokens, total)}</span>
    </>
  );
  return (
    <section className="parts" aria-label="Tokens by part">
      <h3>
        Tokens by part <span className="dim">estimated</span>
      </h3>
      <div className="parts-bar">
        {groups.map(({ group, members }) => (
          <span key={group} className={`swatch ${group}`} style={{ flexGrow: sum(members) }} />
        ))}
      </div>
      {groups.map(({ group, title, members }) => (
        <Fold
          key={group}
          className="part-group"
          startsOpen={group === "history"}
          heading={
            <>
              <span className={`swatch ${group}`} />
              <span className="grow">{title}</span>
              {figures(sum(members))}
            </>
          }
        >
          {members.map(({ name, tokens }) => (
            <div key={name} className="row dim part">
              <span className="grow clip">{name}</span>
              {figures(tokens)}
            </div>
          ))}
        </Fold>
      ))}
    </section>
  );
}
