import { type EditorState, Facet } from "@codemirror/state";
import { type Checkout, noCheckout } from "../../state/checkout";

/** The checkout whose file an editor shows. */
export const owner = Facet.define<Checkout, Checkout>({ combine: ([checkout]) => checkout ?? noCheckout });

export const checkoutOf = ({ state }: { state: EditorState }) => state.facet(owner);
