import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

const policy = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "frame-src 'none'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

// Builds only: the development server needs inline scripts and a socket.
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy }, injectTo: "head-prepend" },
  ],
};

// public/.gitkeep is copied into dist/, so that Go can embed that folder before the first build.
export default defineConfig({
  plugins: [react(), contentSecurityPolicy],
  build: {
    target: "safari16",
    // One sheet, so that no style depends on which views have been loaded, or in what order.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // One character past Latin-1 would make WebKit hold and read a whole script at two bytes a character.
    rolldownOptions: { output: { charset: "ascii" } },
  },
  // No test is timed: this only ends one that hangs.
  test: { testTimeout: 120_000 },
});
