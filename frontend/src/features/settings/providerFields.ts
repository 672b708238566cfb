// A provider as the fields of its form, and back.
import type { API, Provider } from "../../api";
import { fromLines, toLines } from "./lines";

export function fieldsOf(provider?: Provider) {
  return {
    name: provider?.name ?? "",
    base_url: provider?.base_url ?? "",
    api: (provider?.api ?? "") as API | "",
    preset: provider?.preset ?? "",
    headers: toLines(provider?.headers, ": "),
  };
}

/** Keeps what the form does not show, and what the user has not touched. */
export function edited(provider: Provider | undefined, edits: Partial<ReturnType<typeof fieldsOf>>): Provider {
  const { name, base_url, api, preset } = { ...fieldsOf(provider), ...edits };
  const headers = edits.headers === undefined ? provider?.headers : fromLines(edits.headers, ":", "Name: value");
  return { ...provider, name, base_url, api: api || undefined, preset, headers };
}
