// The two sets of models that Bottega runs itself, each with a server of its own.
import type { Settings } from "../../api";
import { changePrediction } from "../../state/prediction";
import { choose } from "./choice";

export interface Library {
  /** What the names of its calls start with. */
  service: "localModel" | "predictionModel";
  choose(base_url: string, model: string): Promise<void>;
  chosen(settings: Settings): { base_url?: string; model?: string };
}

export const chatLibrary: Library = {
  service: "localModel",
  choose: (base_url, model) => choose(base_url, model, "llamacpp"),
  chosen: (settings) => settings,
};

export const predictionLibrary: Library = {
  service: "predictionModel",
  choose: (base_url, model) =>
    changePrediction({ format: /sweep/i.test(model) ? "sweep" : "llamacpp", base_url, model }),
  chosen: ({ prediction }) => (prediction?.format ? prediction : {}),
};
