import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The server puts a new nonce in its place for each page.
  html: { cspNonce: "ASSAY_NONCE" },
  build: { reportCompressedSize: false, modulePreload: { polyfill: false }, license: { fileName: "assets/licenses.md" } },
});
