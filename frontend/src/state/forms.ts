// What has been typed into the settings forms and not yet saved.
import { create } from "zustand";
import { ask, type SettingsPage } from "./overlays";

/** A page, and a name for one of its forms. */
export type FormName = `${SettingsPage}/${string}`;

/** Flat and never undefined, so that an emptied field can be distinguished from an untouched one. */
export type Fields = Record<string, string | boolean>;

/** The changed fields of each form. The others follow the settings, so saving leaves an edit of the file alone. */
export const useForms = create<Partial<Record<FormName, Fields>>>(() => ({}));

function setEdits(name: FormName, edits: Fields, without: Partial<Fields>) {
  const left = Object.entries(edits).filter(([field, value]) => value !== without[field]);
  const { [name]: _, ...others } = useForms.getState();
  useForms.setState(left.length > 0 ? { ...others, [name]: Object.fromEntries(left) } : others, true);
}

/** A form's fields, with the ways to change them. Each field must have its stored value, if only an empty one. */
export function formDraft<T extends Fields>(name: FormName, stored: T) {
  const current = () => useForms.getState()[name] ?? {};
  const edits = current();
  return {
    fields: { ...stored, ...edits } as T,
    edits: edits as Partial<T>,
    edit: (change: Partial<T>) => setEdits(name, { ...current(), ...change } as Fields, stored),
    /** What was typed while the form was being saved stays. */
    saved: () => setEdits(name, current(), edits),
    discard: () => setEdits(name, {}, {}),
  };
}

export function useFormDraft<T extends Fields>(name: FormName, stored: T) {
  useForms((forms) => forms[name]);
  return formDraft(name, stored);
}

export const hasDraft = (name: FormName) => name in useForms.getState();

/** The rest of the name of each form that has a draft, and whose name starts so. */
export function draftsUnder(start: FormName): string[] {
  const names = Object.keys(useForms.getState());
  return names.filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
}

/** Asks before discarding the drafts, if there are any. */
export async function mayDiscardForms(): Promise<boolean> {
  const items = Object.keys(useForms.getState()).map((name) => name.replace("/", ": "));
  const question = { title: "Discard your changes?", text: "These settings have not been saved.", confirm: "Discard" };
  if (items.length > 0 && !(await ask({ ...question, items }))) return false;
  useForms.setState({}, true);
  return true;
}
