import { CircleAlert, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { api, explain, type ModelCall } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError, toast } from "../../state/overlays";
import { IconButton, Segments } from "../../ui/Button";
import { Empty, Loading, Notice } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import { RequestView, ResponseView } from "./Bodies";
import { callFacts } from "./describe";
import { Facts } from "./Facts";
import { Parts } from "./Parts";

type Page = "overview" | "request" | "response";

export function CallView({ chat, id }: { chat: string; id: number }) {
  const checkout = useCheckout();
  const [page, setPage] = useState<Page>("overview");
  // The last call stays on screen while the next one loads.
  const [call, setCall] = useState<ModelCall | string>();
  useEffect(() => {
    let current = true;
    checkout.api
      .modelCall(chat, id)
      .catch(explain)
      .then((loaded) => current && setCall(loaded));
    return () => {
      current = false;
    };
  }, [chat, id]);
  if (call === undefined) return <Loading />;
  if (typeof call === "string") return <Empty icon={CircleAlert} title="Cannot load this call" hint={call} />;

  const copy = () =>
    api
      .copy(page === "request" ? JSON.stringify(call.request) : (call.response ?? ""))
      .then(() => toast({ text: `Copied the ${page}.` }), showError);
  return (
    <div className="pane call-view">
      <div className="bar">
        <Segments
          value={page}
          options={[
            ["overview", "Overview"],
            ["request", "Request"],
            ["response", "Response"],
          ]}
          onChange={setPage}
        />
        <span className="grow" />
        {page !== "overview" && <IconButton icon={Copy} label={`Copy the ${page}`} onClick={copy} />}
      </div>
      <div ref={scrollable} key={`${call.id} ${page}`} className="call-page">
        {page !== "request" && call.error && <Notice tone="error">{call.error}</Notice>}
        {page === "overview" && (
          <>
            <h3 className="selectable">
              Call {call.id} to {call.model}
            </h3>
            <Facts facts={callFacts(call)} />
            <Parts parts={call.parts ?? []} />
          </>
        )}
        {page === "request" && <RequestView call={call} />}
        {page === "response" && <ResponseView call={call} />}
      </div>
    </div>
  );
}
