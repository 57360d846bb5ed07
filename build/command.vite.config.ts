// The command line as one script, since V8 can keep that compiled: see electron/cli/start.ts.
import { defineConfig } from 'vite';

export default defineConfig({
  ssr: { noExternal: true, external: ['better-sqlite3', 'pdfkit'] },
  build: {
    ssr: 'electron/cli/cli.ts',
    target: 'node20',
    outDir: 'out/main',
    emptyOutDir: false,
    license: { fileName: 'LICENCES-command.md' },
    rollupOptions: {
      output: { format: 'cjs', entryFileNames: 'command.cjs', codeSplitting: false, dynamicImportInCjs: false },
    },
  },
});
