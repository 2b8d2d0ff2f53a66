import {save} from '../shared/app.js';

// Returns what is wrong with the code, or an empty string.
export async function validate(code) {
  if (!/^[A-Z]{4}\d\d$/.test(code)) return 'Unknown voucher';
  return (await save()).error ?? '';
}
