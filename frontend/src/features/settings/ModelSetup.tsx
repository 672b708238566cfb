import "./settings.css";
import { draftsUnder } from "../../state/forms";
import { Fold } from "../../ui/Fold";
import { LocalModels } from "../local/LocalModels";
import { Chains } from "./Chains";
import { ConnectionForm } from "./ConnectionForm";
import { Profiles } from "./Profiles";
import { Providers } from "./Providers";

export function ModelSetup() {
  return (
    <div className="model-setup">
      <ConnectionForm />
      <LocalModels />
      <Fold
        className="model-more"
        startsOpen={draftsUnder("models/").some((name) => !name.startsWith("connection "))}
        heading={<h3>Chains, providers and profiles</h3>}
      >
        <Chains />
        <Providers />
        <Profiles />
      </Fold>
    </div>
  );
}
