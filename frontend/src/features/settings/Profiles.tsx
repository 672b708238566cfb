import { TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { api, explain, type ModelFacts, type Provider } from "../../api";
import { hasDraft } from "../../state/forms";
import { useSettings } from "../../state/settings";
import { tokens } from "../../ui/amounts";
import { Fold } from "../../ui/Fold";
import { Notice, Spinner } from "../../ui/Status";
import { usePresets } from "./PresetChoice";
import { ProfileForm, profileForm } from "./ProfileForm";

/** What is known of each model in the chains, with the user's overrides. */
export function Profiles() {
  const settings = useSettings();
  const presets = usePresets();
  const [models, setModels] = useState<ModelFacts[] | string>();
  useEffect(() => {
    let current = !settings.problem;
    api
      .modelFacts()
      .catch(explain)
      .then((loaded) => current && setModels(loaded));
    return () => {
      current = false;
    };
  }, [settings]);

  // A chain may name a preset that is not listed.
  const providerOf = (name: string): Provider =>
    settings.providers?.find((provider) => provider.name === name) ?? {
      name,
      base_url: presets.find(({ id }) => id === name)?.base_url ?? "",
    };

  if (settings.problem) return null;
  return (
    <div className="model-group">
      <div className="row">
        <h3 className="grow">Profiles</h3>
        {models === undefined && <Spinner />}
      </div>
      {typeof models === "string" && <Notice tone="error">{models}</Notice>}
      {models?.length === 0 && <p className="dim">Each model in a chain is listed here.</p>}
      {Array.isArray(models) && models.length > 0 && (
        <div className="model-rows">
          {models.map((facts) => (
            <Fold
              key={profileForm(facts)}
              startsOpen={hasDraft(profileForm(facts))}
              className="model-row"
              heading={<Heading facts={facts} />}
            >
              <ProfileForm facts={facts} provider={providerOf(facts.provider)} />
            </Fold>
          ))}
        </div>
      )}
    </div>
  );
}

function Heading({ facts: { model, provider, profile, warning } }: { facts: ModelFacts }) {
  const { window = 0, prices } = profile;
  return (
    <>
      <span className="model-row-name clip">{model}</span>
      <span className="grow clip dim">{provider}</span>
      {warning && <TriangleAlert className="accent" aria-label="Warning" />}
      <span className="dim model-row-facts">
        {tokens(window)}
        {prices && ` · $${prices.input} / $${prices.output}`}
      </span>
    </>
  );
}
