import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The server puts a new nonce in its place for each page.
  html: { cspNonce: "ASSAY_NONCE" },
  // These browsers have light-dark(), which must stay as it is written.
  build: {
    target: ["chrome123", "firefox120", "safari17.5"],
    reportCompressedSize: false,
    // A test holds the first view to its compressed size.
    chunkSizeWarningLimit: 600,
    modulePreload: { polyfill: false },
    license: { fileName: "assets/licenses.md" },
  },
});
