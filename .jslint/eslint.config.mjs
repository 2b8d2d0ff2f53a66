import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: {globals: globals.browser},
    linterOptions: {reportUnusedDisableDirectives: 'error'},
    rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error'},
  },
  {
    // These may run under Node.js. Any other file runs in a page.
    files: ['**/*.{mjs,cjs}', '**/*{.test,_test,.spec}.js', '**/testdata/**/*.js'],
    languageOptions: {globals: globals.node},
  },
  {
    // ESLint does not see that a tag uses a name, so tsc looks for the unused ones.
    files: ['**/*.jsx'],
    languageOptions: {parserOptions: {ecmaFeatures: {jsx: true}}},
    rules: {'no-unused-vars': 'off'},
  },
];
