// The likely bugs that a model has found in a checkout.
import type { Finding } from "../api";
import { useChats } from "./chatStores";
import type { Checkout } from "./checkout";
import { showError, toast } from "./overlays";
import { setMode } from "./steering";
import { checkoutStore, loader } from "./stores";

export const useFindings = checkoutStore<{ findings: Finding[]; searching: boolean }>(() => ({
  findings: [],
  searching: false,
}));

const refreshFindings = loader(async (checkout) => {
  const findings = await checkout.api.findings();
  if (JSON.stringify(findings) !== JSON.stringify(useFindings.get(checkout).findings))
    useFindings.set(checkout, { findings });
});

export function followFindings(checkout: Checkout) {
  const refresh = () => refreshFindings(checkout).catch(showError);
  checkout.onEvent("findings_changed", refresh);
  checkout.onEvent("files_changed", ({ paths }) => {
    const touches = ({ path }: Finding) => paths?.some((changed) => `${path}/`.startsWith(`${changed}/`)) ?? true;
    if (useFindings.get(checkout).findings.some(touches)) refresh();
  });
  checkout.onReload(refresh);
  // The command line may have searched meanwhile.
  checkout.onFocus(refresh);
}

/** Examines the pending changes, or the branch since a base. The chat shows the progress, and can stop it. */
export async function findBugs(checkout: Checkout, chat: string, base = "") {
  if (useFindings.get(checkout).searching) return;
  useFindings.set(checkout, { searching: true });
  await checkout.inOrder("choices");
  await checkout.api.findBugs(chat, base).catch(showError);
  useFindings.set(checkout, { searching: false });
}

export async function dismissFinding(checkout: Checkout, { id, title }: Finding) {
  await checkout.api.closeFinding(id, "dismissed");
  const run = () => checkout.api.reopenFinding(id).catch(showError);
  toast({ text: `Dismissed “${title}”`, action: { label: "Undo", run } });
}

/** Sends a finding to the open chat's agent. The draft stays as it is. */
export async function fixFinding(checkout: Checkout, { id, path, line, code, title, body }: Finding) {
  const chat = useChats.get(checkout).active;
  if (["ask", "plan"].includes(await checkout.api.mode(chat))) await setMode(checkout, chat, "agent");
  await checkout.api.send(chat, {
    text: "Fix this bug, or tell me why it is not one.",
    comments: [{ path, start_line: line, end_line: line, code, text: `${title}\n${body}` }],
  });
  await checkout.api.closeFinding(id, "sent");
}
