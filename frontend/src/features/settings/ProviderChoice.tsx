import { KeyRound } from "lucide-react";
import type { Preset, Provider } from "../../api";

/** A place to connect to: a preset, a provider of the user's, or an address yet to be typed. */
export interface Target {
  id: string;
  name: string;
  baseURL: string;
  preset?: Preset;
  stored?: Provider;
}

/** A stored provider replaces the preset that it was made from. */
export function targetsOf(presets: Preset[], providers: Provider[]): Target[] {
  const known = presets.map((preset): Target => {
    const stored =
      providers.find(({ base_url }) => base_url === preset.base_url) ??
      providers.find((provider) => (provider.preset ?? provider.name) === preset.id);
    return { id: preset.id, name: preset.name, baseURL: stored?.base_url ?? preset.base_url, preset, stored };
  });
  const own = providers
    .filter((provider) => !known.some(({ stored }) => stored === provider))
    .map((stored) => ({ id: `@${stored.name}`, name: stored.name, baseURL: stored.base_url, stored }));
  return [...known, ...own, { id: "other", name: "Other", baseURL: "" }];
}

interface Props {
  targets: Target[];
  chosen?: Target;
  /** The presets whose keys are in the environment. */
  withKeys: string[];
  onChange: (target: Target) => void;
}

export function ProviderChoice({ targets, chosen, withKeys, onChange }: Props) {
  return (
    <fieldset className="provider-choice" aria-label="Provider">
      {targets.map((target) => (
        <button
          key={target.id}
          type="button"
          className="button"
          aria-pressed={target.id === chosen?.id}
          title={withKeys.includes(target.id) ? `A key is in ${target.preset?.key_variable}` : undefined}
          onClick={() => target.id !== chosen?.id && onChange(target)}
        >
          <span className="clip">{target.name}</span>
          {withKeys.includes(target.id) && <KeyRound className="added" />}
        </button>
      ))}
    </fieldset>
  );
}
