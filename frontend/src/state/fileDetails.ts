// What the status bar says of the active file. It changes with every key, so it has a store to itself.
import { checkoutStore } from "./stores";

export const useFileDetails = checkoutStore<{ details: string[] }>(() => ({ details: [] }));
