import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    // Where the program looks for its page.
    outDir: "../build/release/share/esker/studio",
    emptyOutDir: true,
    license: { fileName: "licences.md" },
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
