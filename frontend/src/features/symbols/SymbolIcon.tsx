import { Box, Braces, Hash, type LucideIcon, Package, SquareFunction, Tag, Variable } from "lucide-react";

const icons: Record<string, [LucideIcon, colour: string]> = {
  function: [SquareFunction, "function"],
  method: [SquareFunction, "function"],
  class: [Box, "type"],
  interface: [Box, "type"],
  enum: [Box, "type"],
  type: [Box, "type"],
  constant: [Hash, "number"],
  variable: [Variable, "dim"],
  property: [Tag, "dim"],
  namespace: [Package, "dim"],
};

export function SymbolIcon({ kind }: { kind: string }) {
  const [Icon, colour] = icons[kind] ?? [Braces, "dim"];
  return <Icon aria-label={kind} style={{ color: `var(--${colour})` }} />;
}
