import {writeFileSync} from 'node:fs';
import {stripVTControlCharacters} from 'node:util';

// The answer to a dialog is part of the click that opened it, as in a sequence.
const isStep = ({category, title}) => category === 'expect' || (category === 'pw:api' && title !== 'Accept dialog');

// A Playwright reporter that numbers a twin's calls as seqtest numbers steps: the first page load is 0.
export default class StepReporter {
  results = {};

  constructor({file}) {
    this.file = file;
  }

  onTestEnd(test, result) {
    const calls = result.steps.filter(isStep);
    this.results[test.title] = {
      status: result.status,
      steps: calls.length - 1,
      failedStep: Math.max(0, calls.findIndex((call) => call.error)),
      error: stripVTControlCharacters(result.errors.map((error) => error.message).join('\n')),
    };
  }

  onEnd() {
    writeFileSync(this.file, JSON.stringify(this.results, null, 2));
  }
}
