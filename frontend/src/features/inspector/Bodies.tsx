import { type ReactNode, useMemo, useState } from "react";
import type { ModelCall } from "../../api";
import { Button, Segments } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { count } from "../../ui/format";
import { type Entry, splitRequest, textOf } from "./request";

const maxShown = 100_000;
const page = 60;

const pretty = (json: unknown) => JSON.stringify(json, null, 2);

export function RequestView({ call: { request, change } }: { call: ModelCall }) {
  const { setup, entries } = useMemo(() => splitRequest(request), [request]);
  const [form, setForm] = useState<"text" | "json">("text");
  const [first, setFirst] = useState(Math.max(0, entries.length - page));
  const instructions = textOf(setup.system ?? setup.instructions);
  const isNew = (n: number) => change !== undefined && n >= change.kept;
  const show = ({ text, json }: Entry) => (form === "text" && text ? text : pretty(json));
  return (
    <>
      <div className="row">
        <span className="grow dim">{count(entries.length, "message")}</span>
        <Segments
          value={form}
          options={[
            ["text", "Text"],
            ["json", "JSON"],
          ]}
          onChange={setForm}
        />
      </div>
      <Block label="setup" preview={Object.keys(setup).join(", ")} mark={change?.setup && "changed"}>
        <Text text={pretty(setup)} />
      </Block>
      {instructions && (
        <Block label={setup.system ? "system" : "instructions"} preview={instructions}>
          <Text text={instructions} />
        </Block>
      )}
      {first > 0 && (
        <Button look="quiet" onClick={() => setFirst(Math.max(0, first - page))}>
          Show earlier messages
        </Button>
      )}
      {entries.map(
        (entry, n) =>
          n >= first && (
            <Block
              key={n}
              label={entry.label}
              preview={entry.text}
              mark={isNew(n) && "new"}
              open={n === entries.length - 1}
            >
              <Text text={show(entry)} />
            </Block>
          ),
      )}
    </>
  );
}

export function ResponseView({ call: { reply = {}, response = "" } }: { call: ModelCall }) {
  const pieces = [
    ["reasoning", reply.reasoning],
    ["text", reply.text],
    ...(reply.calls ?? []).map((call) => [call.name, call.arguments]),
  ];
  return (
    <>
      {pieces.map(
        ([label = "", text], n) =>
          text && (
            <Block key={n} label={label} preview={text} open>
              <Text text={text} />
            </Block>
          ),
      )}
      <Block label="raw response" preview={response}>
        <Text text={response || "No response was received."} />
      </Block>
    </>
  );
}

interface BlockProps {
  label: string;
  preview: string;
  mark?: string | false;
  open?: boolean;
  children: ReactNode;
}

function Block({ label, preview, mark, open, children }: BlockProps) {
  const heading = (
    <>
      <span className="block-label">{label}</span>
      <span className="grow clip dim">{preview.slice(0, 200)}</span>
      {mark && <span className="pill accent">{mark}</span>}
    </>
  );
  return (
    <Fold className="body-block" heading={heading} startsOpen={open}>
      {children}
    </Fold>
  );
}

function Text({ text }: { text: string }) {
  return (
    <pre className="selectable">
      {text.slice(0, maxShown)}
      {text.length > maxShown && (
        <span className="dim">{`\n… and ${count(text.length - maxShown, "character")} more. Copy or export to get all of it.`}</span>
      )}
    </pre>
  );
}
