import { useEffect } from "react";
import { create } from "zustand";
import { api, explain, type ModelOffers } from "../../api";

/** By provider. The last answers show at once, while the providers are asked again. */
const useKnownOffers = create<Record<string, ModelOffers | undefined>>(() => ({}));

/** Each provider is queried separately, so that a slow one does not delay the others. */
export function useOffers(providers: string[]) {
  const names = providers.join(",");
  useEffect(() => {
    for (const name of names.split(",").filter(Boolean)) {
      api
        .modelOffers(name)
        .catch((error): ModelOffers => ({ problem: explain(error) }))
        .then((offers) => useKnownOffers.setState({ [name]: offers }));
    }
  }, [names]);
  return useKnownOffers();
}
