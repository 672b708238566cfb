import { describe, expect, it, vi } from "vitest";

const pages = import.meta.glob<string>("../../../../docs/shortcuts.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

// Loading it opens the folder and the fonts, and there is no window here.
vi.mock("../../state/opening", () => ({}));

async function commandsOn(platform: string) {
  vi.resetModules();
  vi.stubGlobal("navigator", { platform });
  const [{ commands }, { viewTakesKeys }] = await Promise.all([import("."), import("./command")]);
  return { commands, heard: commands.filter(({ shortcut, when }) => shortcut && when !== viewTakesKeys) };
}

const repeated = (values: string[]) => values.filter((value, n) => values.indexOf(value) !== n);

describe.each([
  ["Linux", "Ctrl"],
  ["MacIntel", "Cmd"],
])("on %s", { timeout: 120_000 }, (platform, mod) => {
  const keysOf = (shortcut = "") => shortcut.replace("Mod", mod).split("+").sort().join("+");

  it("no two commands share an id, a title or a key", async () => {
    const { commands, heard } = await commandsOn(platform);
    expect(repeated(commands.map(({ id }) => id))).toEqual([]);
    expect(repeated(commands.map(({ title }) => title))).toEqual([]);
    // The chat has this key while it has the focus, and the editor while it has.
    expect(repeated(heard.map(({ shortcut }) => keysOf(shortcut)))).toEqual([keysOf("Mod+.")]);
  });

  it("no key of the whole window hides one of a view", async () => {
    const { commands, heard } = await commandsOn(platform);
    const hidden = commands.filter(
      (own) =>
        own.shortcut &&
        !heard.includes(own) &&
        heard.some(
          ({ shortcut, when, yieldsToShell }) =>
            !when && keysOf(shortcut) === keysOf(own.shortcut) && !(yieldsToShell && own.title.startsWith("Terminal")),
        ),
    );
    expect(hidden.map(({ title }) => title)).toEqual([]);
  });
});

it("the manual lists each shortcut of the window", { timeout: 120_000 }, async () => {
  const { heard } = await commandsOn("Linux");
  const listed = Object.values(pages)
    .join("\n")
    .replaceAll("`` ` ``", "`")
    .split(/[\s|]+/)
    .map((word) => word.replace(/†?[,;]?$/, (end) => (word.endsWith("+,") ? end : "")));
  const keys = heard.map(({ shortcut = "" }) => shortcut.replace("Mod", "Ctrl"));
  expect(keys.filter((key) => !listed.includes(key))).toEqual([]);
});
