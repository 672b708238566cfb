import { useCheckout } from "../../state/checkout";
import "./picker.css";
import { Command } from "cmdk";
import { Check } from "lucide-react";
import { Popover } from "radix-ui";
import { type RefObject, useEffect, useRef, useState } from "react";
import type { ChatModels, HostedAgent, ModelChoice, ModelOffer, ModelOffers } from "../../api";
import { chooseModel, setPicking } from "../../state/chatModel";
import { chooseAgent, isReady, refreshHostedAgents, useAgentStart, useHostedAgents } from "../../state/hosted";
import { focusOn } from "../../state/layout";
import { openDialog, openSettings } from "../../state/overlays";
import { useSettings } from "../../state/settings";
import { Button, Segments } from "../../ui/Button";
import { AgentModels, Agents, agentModels, matchingAgents } from "./AgentGroups";
import { describeOffer, matching } from "./offers";
import { useOffers } from "./useOffers";

/** A gateway lists hundreds of models, and the search finds the rest. */
const maxRows = 60;

const keyOf = ({ provider, model }: ModelChoice) => `${model}@${provider}`;

interface Props {
  chat: string;
  models: ChatModels;
  anchor: RefObject<HTMLElement | null>;
}

export default function ModelPicker({ chat, models: { choice, chain = [], providers = [], hosted }, anchor }: Props) {
  const checkout = useCheckout();
  const [query, setQuery] = useState("");
  const offers = useOffers(providers);
  const input = useRef<HTMLInputElement>(null);
  const [current, ...fallbacks] = chain;
  const offer = current && offers[current.provider]?.models?.find(({ model }) => model === current.model);
  // The model in use comes first, so that Enter alone changes nothing.
  const groups = [...providers].sort((a, b) => Number(b === current?.provider) - Number(a === current?.provider));
  const typed = query.trim();
  useEffect(() => void refreshHostedAgents(), []);
  const defaultAgent = useSettings((settings) => settings.default_agent);
  const starting = useAgentStart(({ busy }) => busy);
  const known = useHostedAgents((state) => state.agents);
  const agents = matchingAgents(known ?? [], query).filter(({ name }) => name !== choice.agent);
  const ownModels = hosted ? agentModels(hosted, choice.model, query).slice(0, maxRows) : [];
  const efforts: [string, string][] | undefined = hosted
    ? hosted.offer.efforts?.filter(({ id }) => id !== "default").map(({ id }) => [id, id])
    : offer?.efforts?.map((effort) => [effort, effort]);
  const nothingMatches =
    agents.length + ownModels.length === 0 &&
    providers.every((name) => offers[name] && !matching(offers[name].models ?? [], name, query).length);
  // A name may be a part of a listed one, as gpt-4o is of gpt-4o-mini.
  const unlisted = providers.every(
    (name) => offers[name] && !offers[name].models?.some(({ model }) => model === typed),
  );

  function close() {
    setPicking(checkout, false);
    focusOn("composer");
  }

  function pick(provider: string, { model, efforts }: ModelOffer) {
    chooseModel(checkout, chat, { provider, model, effort: efforts?.find((effort) => effort === choice.effort) });
    close();
  }

  function showSettings(page: "models" | "agents") {
    setPicking(checkout, false);
    openSettings(page);
  }

  function pickAgent(agent: HostedAgent) {
    if (!isReady(agent)) return showSettings("agents");
    chooseAgent(checkout, chat, agent.name);
    close();
  }

  function pickAgentModel(model: string) {
    chooseModel(checkout, chat, { ...choice, model });
    close();
  }

  return (
    <Popover.Root open onOpenChange={() => setPicking(checkout, false)}>
      <Popover.Anchor virtualRef={{ current: anchor.current?.closest(".composer") ?? document.body }} />
      <Popover.Portal>
        <Popover.Content
          className="menu picker model-picker"
          aria-label="Choose this chat's model"
          side="top"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onEscapeKeyDown={close}
          onCloseAutoFocus={(focus) => focus.preventDefault()}
          // The button closes the picker itself.
          onInteractOutside={(press) => anchor.current?.contains(press.target as Node) && press.preventDefault()}
        >
          <Command label="Search models" shouldFilter={false} vimBindings={false} loop>
            <Command.Input ref={input} placeholder="Search models and agents" value={query} onValueChange={setQuery} />
            <Command.List label="Models" onMouseDown={(press) => press.preventDefault()}>
              {hosted && (
                <AgentModels title={hosted.title} models={ownModels} chosen={choice.model} pick={pickAgentModel} />
              )}
              {groups.map((name) => (
                <Group key={name} {...{ name, query, current, pick }} offers={offers[name]} />
              ))}
              <Agents agents={agents} pick={pickAgent} />
              {unlisted &&
                /^[^\s,]+$/.test(typed) &&
                providers.map((name) => (
                  <Command.Item
                    key={name}
                    value={`typed ${name}`}
                    className="list-row"
                    onSelect={() => pick(name, { model: typed })}
                  >
                    <span className="clip">
                      Use “{typed}” at {name}
                    </span>
                  </Command.Item>
                ))}
            </Command.List>
          </Command>
          <div className="model-picker-notes" role="status">
            {nothingMatches && typed && <p>No matching models.</p>}
            {hosted && starting && !hosted.offer.models && <p>Asking {hosted.title} for its models…</p>}
            {providers.map((name) =>
              !offers[name] ? (
                <p key={name}>Asking {name} for its models…</p>
              ) : (
                offers[name].problem && <p key={name}>{`${name} did not list its models. ${offers[name].problem}`}</p>
              ),
            )}
          </div>
          <div className="model-picker-foot">
            {efforts && (
              <div className="row model-effort">
                <span className="dim">Effort</span>
                <Segments
                  value={choice.effort ?? ""}
                  options={[["", offer?.effort ? `default (${offer.effort})` : "default"], ...efforts]}
                  onChange={(effort) => {
                    chooseModel(checkout, chat, { ...choice, effort });
                    input.current?.focus();
                  }}
                />
              </div>
            )}
            <div className="row">
              <span className="grow clip dim" title={fallbacks.map(keyOf).join(" → ")}>
                {fallbacks.length > 0 && `Falls back to ${fallbacks.map(({ model }) => model).join(", ")}`}
              </span>
              {(choice.model || (choice.agent && choice.agent !== defaultAgent)) && (
                <Button
                  look="quiet"
                  title="Use the default model from Settings"
                  onClick={() => {
                    chooseModel(checkout, chat, { provider: "", model: "" });
                    close();
                  }}
                >
                  Reset
                </Button>
              )}
              <Button look="quiet" onClick={() => showSettings("agents")}>
                Agents…
              </Button>
              <Button look="quiet" onClick={() => showSettings("models")}>
                {providers.length > 0 ? "Providers…" : "Connect a model…"}
              </Button>
            </div>
            <Button
              look="quiet"
              className="run-several"
              onClick={() => {
                setPicking(checkout, false);
                openDialog("compare");
              }}
            >
              Run several and compare
            </Button>
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface GroupProps {
  name: string;
  query: string;
  offers?: ModelOffers;
  current?: ModelChoice;
  pick: (provider: string, offer: ModelOffer) => void;
}

function Group({ name, query, offers, current, pick }: GroupProps) {
  const listed = offers?.models ?? [];
  const isCurrent = ({ model }: ModelOffer) => current?.provider === name && current.model === model;
  const first = current?.provider === name ? [listed.find(isCurrent) ?? { model: current.model }] : [];
  const rows = matching([...first, ...listed.filter((offer) => !isCurrent(offer))], name, query);
  if (rows.length === 0) return null;
  const heading = rows.length > maxRows ? `${name}: ${maxRows} of ${rows.length}; search for the rest` : name;
  return (
    <Command.Group heading={heading} value={name}>
      {rows.slice(0, maxRows).map((offer) => (
        <Command.Item
          key={offer.model}
          value={keyOf({ provider: name, model: offer.model })}
          className="list-row"
          title={offer.model}
          onSelect={() => pick(name, offer)}
        >
          <span className="clip">{offer.model}</span>
          {isCurrent(offer) && <Check className="accent" aria-label="In use" />}
          <span className="dim model-facts">{describeOffer(offer)}</span>
        </Command.Item>
      ))}
    </Command.Group>
  );
}
