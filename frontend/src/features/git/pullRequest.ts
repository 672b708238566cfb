// A pull request's text, which is a draft of its branch, and its submission to the hosting service.
import { api, type PullRequest, type PullRequestPlan, type PullRequestText } from "../../api";
import { useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { setDraft, useDrafts } from "../../state/drafts";
import { showError, toast } from "../../state/overlays";
import { pushBranch } from "./sync";

const keyOf = (branch: string) => `pull request ${branch}`;

function parse(stored?: string): PullRequestText | undefined {
  if (stored === undefined) return undefined;
  const [title = "", ...body] = stored.split("\n");
  return { title, body: body.join("\n") };
}

export const storedText = (checkout: Checkout, branch: string) => parse(useDrafts.get(checkout).texts[keyOf(branch)]);
export const useStoredText = (branch: string) => parse(useDrafts(({ texts }) => texts[keyOf(branch)]));

export function storeText(checkout: Checkout, branch: string, { title, body }: PullRequestText) {
  setDraft(checkout, keyOf(branch), `${title}\n${body}`);
}

/** Asks the model. What is typed meanwhile stays, and the draft is then only offered. */
export async function draftText(checkout: Checkout, { branch, base }: PullRequestPlan, signal: AbortSignal) {
  const before = storedText(checkout, branch);
  const chat = useChats.get(checkout).active;
  const drafted = await checkout.apiWith({ signal }).gitDraftPullRequest(chat, base, before ?? { title: "", body: "" });
  if (signal.aborted) return undefined;
  const now = storedText(checkout, branch);
  if (JSON.stringify(now) !== JSON.stringify(before)) return { label: "Use the model's draft", text: drafted };
  storeText(checkout, branch, drafted);
  return before && { label: "Undo the draft", text: before };
}

export const openPullRequest = ({ url }: PullRequest) => api.openLink(url).catch(showError);

/** Pushes any missing commits, never by force, and reports whether it completed. */
export async function propose(checkout: Checkout, plan: PullRequestPlan, text: PullRequestText, asDraft: boolean) {
  const { branch, base } = plan;
  const chat = useChats.get(checkout).active;
  const { tip, ahead, branch: current } = await checkout.api.gitTracking();
  if (current !== branch) throw new Error(`the current branch is no longer ${branch}`);
  if ((!tip || ahead) && !(await pushBranch(checkout, branch))) return false;
  if (!plan.tool) {
    // The text stays, since nothing says whether the form was sent.
    const { url, lacks_body } = await checkout.api.gitPullRequestPage(base, text);
    await api.openLink(url);
    const copy = { label: "Copy", run: () => api.copy(text.body).catch(showError) };
    if (lacks_body)
      toast({
        text: "The description did not fit in the link. Copy it and paste it in the browser.",
        stays: true,
        action: copy,
      });
    return true;
  }
  const created = await checkout.api.gitCreatePullRequest(chat, base, text, asDraft);
  setDraft(checkout, keyOf(branch), "");
  toast({
    text: `Created pull request ${created.number}.`,
    action: { label: "Open", run: () => openPullRequest(created) },
  });
  return true;
}
