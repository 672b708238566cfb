import { lazyPopup } from "./lazy";

/** A modal dialog. The element marked data-autofocus gets the focus. */
export const Dialog = lazyPopup(() => import("./DialogFrame"));
