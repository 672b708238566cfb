import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import ProblemsPane from "./ProblemsPane";

const state = vi.hoisted(() => ({
  languages: { trusted: true, servers: [{ name: "gopls", state: "running", wanted: true }] },
  problems: {},
}));

vi.mock("../../state/checkout", () => ({ useCheckout: () => ({}) }));
vi.mock("../../state/layout", () => ({ useFocusRequest: () => {} }));
vi.mock("../../state/overlays", () => ({}));
vi.mock("../../state/problems", () => ({
  useProblems: (pick = (all) => all) => pick(state),
  wantedServers: ({ servers }) => servers,
  awaitingTrust: () => [],
}));
vi.mock("./PlaceList", () => ({}));
vi.mock("../../ui/keys", () => ({ ariaShortcut: () => undefined }));

test("an empty list means no problems only once every server has reported", () => {
  const page = () => renderToStaticMarkup(<ProblemsPane switcher={null} />);
  state.problems = { total: 0, checking: ["gopls"] };
  expect(page()).toContain("Checking with gopls");
  expect(page()).not.toContain("No problems");
  state.problems = { total: 0 };
  expect(page()).toContain("No problems found");
});
