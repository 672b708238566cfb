import { type Checkout, useCheckout } from "../../state/checkout";
import "./inspector.css";
import { CircleAlert, Download, ScanSearch } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type ModelCall } from "../../api";
import { useChats } from "../../state/chats";
import { showError, toast } from "../../state/overlays";
import { loadSpending, useSpending } from "../../state/spending";
import { useTabs } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { narrowBelow } from "../../ui/narrow";
import { Empty, Loading } from "../../ui/Status";
import { CallList } from "./CallList";
import { CallView } from "./CallView";
import { describeTally } from "./describe";

const markNarrow = narrowBelow(560);

export default function InspectorPane() {
  const chat = useChats((chats) => chats.active);
  const requested = useTabs((tabs) => tabs.inspector);
  return <Inspector key={`${chat} ${requested?.turn}`} chat={chat} turn={requested?.turn} />;
}

function Inspector({ chat, turn }: { chat: string; turn?: number }) {
  const checkout = useCheckout();
  const tally = useSpending(({ spending }) => spending?.chat);
  const calls = useCalls(chat);
  // Until the user chooses a call, the latest is shown.
  const [chosen, setChosen] = useState<number>();
  if (typeof calls === "string") {
    return (
      <Empty icon={CircleAlert} title="Cannot load the calls" hint={calls}>
        <Button onClick={() => loadSpending(checkout, chat)}>Try again</Button>
      </Empty>
    );
  }
  if (!calls || !tally) return <Loading />;
  const shown = chosen ?? (calls.findLast((call) => call.turn === turn) ?? calls.at(-1))?.id;
  if (shown === undefined) {
    const hint = "Send a message. Every request to a model then shows here, exactly as it was sent.";
    return <Empty icon={ScanSearch} title="No calls yet" hint={hint} />;
  }
  return (
    <section className="pane inspector" aria-label="Inspector">
      <div className="bar">
        <h2>Inspector</h2>
        <span className="grow clip dim">{[count(tally.calls, "call"), ...describeTally(tally)].join(" · ")}</span>
        <Button onClick={() => exportCalls(checkout, chat).catch(showError)}>
          <Download /> Export
        </Button>
      </div>
      <div ref={markNarrow} className="inspector-columns">
        <CallList calls={calls} shown={shown} onChoose={setChosen} />
        <CallView chat={chat} id={shown} />
      </div>
    </section>
  );
}

/** The chat's calls, or why they cannot be read. */
function useCalls(chat: string): ModelCall[] | string | undefined {
  const checkout = useCheckout();
  const { spending, error } = useSpending();
  const [calls, setCalls] = useState<ModelCall[] | string>();
  useEffect(() => {
    if (!spending) return;
    let current = true;
    checkout.api
      .modelCalls(chat)
      .catch(explain)
      .then((loaded) => current && setCalls(loaded));
    return () => {
      current = false;
    };
  }, [chat, spending]);
  return error ?? calls;
}

async function exportCalls(checkout: Checkout, chat: string) {
  const path = await checkout.api.chooseTraceFile(chat);
  if (!path) return;
  await checkout.api.exportTrace(chat, path);
  toast({ text: `Exported to ${path}` });
}
