import {readFile, rm} from 'node:fs/promises';
import {join} from 'node:path';
import * as esbuild from 'esbuild';
import {bundles, root} from './paths.mjs';

const svelte = {
  name: 'svelte',
  setup(bundler) {
    bundler.onLoad({filter: /\.svelte$/}, async ({path}) => {
      const {compile} = await import('svelte/compiler');
      return {contents: compile(await readFile(path, 'utf8'), {filename: path, css: 'injected'}).js.code};
    });
  },
};

// Makes a production bundle of each app. Only a dynamic import splits one into chunks.
export async function build(apps) {
  await rm(bundles, {recursive: true, force: true});
  for (const app of apps) {
    await esbuild.build({
      absWorkingDir: root,
      entryPoints: {main: `apps/${app}.js`},
      outdir: join(bundles, app),
      bundle: true,
      minify: true,
      splitting: true,
      format: 'esm',
      conditions: ['production', 'module'],
      alias: {vue: 'vue/dist/vue.esm-bundler.js'},
      define: {
        'process.env.NODE_ENV': '"production"',
        __VUE_OPTIONS_API__: 'true',
        __VUE_PROD_DEVTOOLS__: 'false',
        __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
      },
      plugins: [svelte],
      logLevel: 'error',
    });
  }
}
