import { useCheckout } from "../../state/checkout";
import "./git.css";
import { CircleAlert, CircleCheck } from "lucide-react";
import { useMemo, useState } from "react";
import type { GitArea, GitChanges, GitCommit } from "../../api";
import { useGit } from "../../state/git";
import { areaTitles, filesOf, listedChanges, showBranch, useGitDiff } from "../../state/gitDiff";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { Empty, Loading } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import DiffList from "../review/DiffList";
import { FindBugs, FindingsStrip } from "../review/Findings";
import { SideBySide } from "../review/SideBySide";
import { useDiffKeys } from "../review/useDiffKeys";
import { act } from "./actions";
import { BaseMenu } from "./BaseMenu";
import { keysFor, newSource, step, useActions } from "./source";

const titles = { ...areaTitles, branch: "Changes since" };

const whenEmpty: Record<GitArea, [title: string, hint: string]> = {
  unstaged: ["No unstaged changes", "Your changes appear here until you stage them."],
  staged: ["Nothing is staged", "Stage a file or a hunk to include it in the next commit."],
  conflicts: ["No conflicts", "Commit from the Git tab when you are ready."],
  commit: ["An empty commit", "This commit changes no files."],
  branch: ["No changes on this branch", "No files have changed since this branch was created from its base."],
};

export default function GitDiffPane() {
  const checkout = useCheckout();
  const state = useGitDiff();
  const git = useGit();
  const { area, commit, base, branch } = state;
  const listing = git.error ?? listedChanges(checkout, state, git);
  const total = typeof listing === "object" ? listing.total : 0;
  const actions = useActions();
  const keys = useDiffKeys("git-diff", (by) => step(checkout, by), keysFor(checkout, actions));
  return (
    <section className="pane review" aria-label="Git diff" tabIndex={-1} {...keys}>
      <div className="bar review-bar">
        <h2 className="clip selectable">{area === "commit" ? commit?.message.split("\n")[0] : titles[area]}</h2>
        {area === "branch" && <BaseMenu base={branch?.base ?? base} onChange={(name) => showBranch(checkout, name)} />}
        <span className="grow clip dim">
          {[branch?.commits && count(branch.commits, "commit"), total && count(total, "file")]
            .filter(Boolean)
            .join(" · ")}
        </span>
        {total > 0 && <SideBySide />}
        {total > 0 && branch && <FindBugs base={branch.base} />}
        {total > 0 &&
          area !== "conflicts" &&
          actions.map(({ verb, label }) => (
            <Button key={verb} onClick={() => act(checkout, verb)}>
              {label} all
            </Button>
          ))}
      </div>
      {commit && <About commit={commit} />}
      {branch && <FindingsStrip files={(typeof listing === "object" && listing.files) || []} />}
      <Body key={commit?.id ?? base ?? area} area={area} listing={listing} />
    </section>
  );
}

function About({ commit: { id, author, time_ms, message } }: { commit: GitCommit }) {
  const body = message.split("\n").slice(1).join("\n").trim();
  return (
    <div ref={scrollable} className="commit-about selectable">
      <p className="dim">
        {author} · {new Date(time_ms).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" })} ·{" "}
        <code>{id}</code>
      </p>
      {body && <p>{body}</p>}
    </div>
  );
}

function Body({ area, listing }: { area: GitArea; listing?: GitChanges | string }) {
  const checkout = useCheckout();
  const [source] = useState(() => ({ ...newSource(checkout), showsFindings: area === "branch" }));
  const diffs = useGitDiff((state) => state.diffs);
  const files = useMemo(() => filesOf((typeof listing === "object" && listing.files) || [], diffs), [listing, diffs]);
  if (listing === undefined) return <Loading />;
  if (typeof listing === "string") return <Empty icon={CircleAlert} title="Cannot list the changes" hint={listing} />;
  if (files.length === 0) return <Empty icon={CircleCheck} title={whenEmpty[area][0]} hint={whenEmpty[area][1]} />;
  return <DiffList files={files} source={source} />;
}
