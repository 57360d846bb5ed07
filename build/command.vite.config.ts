// The command line as one script, since V8 can keep that compiled: see electron/cli/start.ts.
import { defineConfig } from 'vite';

const escaped = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;

export default defineConfig({
  // A script in ASCII alone is read in a fraction of the time.
  plugins: [
    {
      name: 'ascii',
      generateBundle(_options, files) {
        for (const file of Object.values(files))
          if (file.type === 'chunk') file.code = file.code.replace(/[\x80-\uffff]/g, escaped);
      },
    },
  ],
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
